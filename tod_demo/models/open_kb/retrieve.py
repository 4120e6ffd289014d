"""Run a query over the whole table."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tod_demo.core.plan import Operation
from tod_demo.models.open_kb.bind import unclear_dates
from tod_demo.models.open_kb.column import Mask
from tod_demo.models.open_kb.index import Index
from tod_demo.models.open_kb.query import Constraint, Query

Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Result:
    """`rows` are in the order to say them. `steps` has the rows left after each constraint, and after ranking (None).

    A yes-or-no question about some rows has `tests`: constraints that were asked about, not applied.
    """

    query: Query
    rows: Rows
    steps: tuple[tuple[Constraint | None, Mask], ...] = ()
    tests: tuple[Constraint, ...] = ()
    problem: str = ""

    @property
    def subject(self) -> Constraint | None:
        """The constraint that says which rows are meant, by name or as those just discussed."""
        return next((constraint for constraint in self.query.constraints if constraint.names), None)


def _ranked(rows: Rows, query: Query, index: Index, reading: int) -> Rows:
    """The lowest or highest rows, with any that tie."""
    assert query.extreme
    place, highest = query.extreme
    column = index.columns[place]
    order = column.order(reading)[column.codes[rows]] * (-1 if highest else 1)
    rows, order = rows[~np.isnan(order)], order[~np.isnan(order)]
    if not len(rows):
        return rows
    if query.nth is not None:
        return rows[np.isin(order, np.unique(order)[query.nth :][:1])]
    wanted = min(query.top or 1, len(rows))
    kept = order <= np.partition(order, wanted - 1)[wanted - 1]
    return np.take(rows[kept], np.argsort(order[kept], kind="stable"))


def retrieve(query: Query, index: Index) -> Result:
    result = Result(query, np.empty(0, np.intp))
    subject, applied = result.subject, query.constraints
    if query.operation == Operation.CHECK and subject:
        tests = tuple(constraint for constraint in applied if constraint is not subject)
        narrowing = [test for test in tests if test.narrows or (query.extreme and subject.names == 1)]
        applied = (subject, *narrowing)
        result = replace(result, tests=tuple(test for test in tests if test not in narrowing))
    elif query.operation == Operation.CHECK and query.extreme:  # "is the cheapest one waterproof?"
        applied, result = (), replace(result, tests=applied)
    if problem := next((constraint.problem for constraint in query.constraints if constraint.problem), ""):
        return replace(result, problem=problem)

    # "Is X the cheapest?" ranks X's rivals too, so X is left for the wording to compare with.
    if query.operation == Operation.CHECK and query.extreme and subject and subject.names == 1 and subject.rows.any():
        applied = applied[1:]
    left = np.ones(index.size, bool) if subject in applied else index.body
    steps: list[tuple[Constraint | None, Mask]] = []
    for constraint in applied:
        left = left & constraint.rows
        steps.append((constraint, left))
    rows = np.flatnonzero(left)
    if query.extreme and len(rows):
        column = index.columns[query.extreme[0]]
        ranked = _ranked(rows, query, index, 0)
        if len(column.day_first_readings) > 1 and not np.array_equal(ranked, _ranked(rows, query, index, -1)):
            return replace(result, problem=unclear_dates(column))
        if not len(ranked) and query.nth is None:
            if len(rows) > 1:
                return replace(result, problem=f"I can't rank these by “{column.name}”: it has no numbers for them.")
            ranked = rows
        rows, left = ranked, np.zeros(index.size, bool)
        left[rows] = True
        steps.append((None, left))
    return replace(result, rows=rows, steps=tuple(steps))
