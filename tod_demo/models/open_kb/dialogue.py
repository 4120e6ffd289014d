"""What carries over from earlier turns: the rows in focus, and the last question."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tod_demo.core.plan import Context, Operation, Relation
from tod_demo.models.open_kb.index import Index
from tod_demo.models.open_kb.phrases import text_of
from tod_demo.models.open_kb.query import Constraint, Query
from tod_demo.models.open_kb.retrieve import Result, Rows
from tod_demo.models.open_kb.summaries import Answer
from tod_demo.models.open_kb.words import terms

SMALL_TALK = (Operation.GREET, Operation.THANK, Operation.LEAVE, Operation.AGREE, Operation.DECLINE, Operation.HELP)
SURE_OF_COLUMN = 0.7
_ABOUT_ONE = (Operation.ONE, Operation.DESCRIBE, Operation.CHECK, Operation.MISSING, Operation.ACT)
_SIDES = {Relation.BELOW: -1, Relation.AT_MOST: -1, Relation.ABOVE: 1, Relation.AT_LEAST: 1}


@dataclass(frozen=True, eq=False)
class State:
    """`last` is the latest question that the table answered, `said` the rows named for it so far, in order."""

    focus: Rows = field(default_factory=lambda: np.empty(0, np.intp))
    last: Result | None = None
    said: tuple[int, ...] = ()
    asked_back: bool = False


def among(rows: Sequence[int] | Rows, index: Index) -> Constraint:
    mask = np.zeros(index.size, bool)
    mask[np.asarray(rows, np.intp)] = True
    return Constraint(None, Relation.IS, mask, names=1, first=mask)


def _replaces(new: Constraint, old: Constraint) -> bool:
    if new.column != old.column or new.relation == old.relation == Relation.NOT:
        return False
    return _SIDES.get(new.relation, 0) * _SIDES.get(old.relation, 0) >= 0


def _meet(constraints: Sequence[Constraint]) -> bool:
    return bool(np.logical_and.reduce([constraint.rows for constraint in constraints]).any())


def _again(query: Query, state: State, last: Query, index: Index) -> Query:
    """The last question, with what `query` changes."""
    new, old = query.constraints, last.constraints
    operation = (
        last.operation if query.operation in (Operation.ONE, Operation.LIST, Operation.DESCRIBE) else query.operation
    )
    merged = replace(last, operation=operation)
    if asked := tuple(place for place in query.asked if place not in index.name_columns):
        merged = replace(merged, asked=asked, asked_attention=query.asked_attention)
        if last.operation in (Operation.CHECK, Operation.DESCRIBE, Operation.MISSING, Operation.COUNT):
            merged, old = (
                replace(merged, operation=Operation.ONE),
                tuple(c for c in old if c.names or not any(o.names for o in old)),
            )
    changes_nothing = not (new or asked or query.extreme) and operation == last.operation
    if ranked := query.extreme or (last.extreme if changes_nothing else None):
        place, highest = ranked
        if last.extreme and query.extreme_attention[place] < SURE_OF_COLUMN:  # "and the least?"
            place = last.extreme[0]
        if (place, highest) == last.extreme and not new and query.nth is None:  # the same again cannot be meant
            highest = not highest
        merged = replace(merged, extreme=(place, highest), extreme_attention=query.extreme_attention, nth=query.nth)
        merged = replace(merged, asked=tuple(place for place in merged.asked if place != (last.extreme or (None,))[0]))
        old = tuple(c for c in old if not c.names or c.rows.sum() > 1)
    if state.asked_back and new and len(state.focus) and _meet([*new, among(state.focus, index)]):
        return replace(merged, constraints=(*old, *(replace(c, narrows=True) for c in new)))

    kept = [c for c in old if not any(_replaces(other, c) for other in new)]
    if any(c.names for c in new):  # another row: what picked the earlier one no longer applies
        kept = [c for c in kept if not c.names and not c.narrows]
        if operation == Operation.CHECK:
            merged = merged if kept or last.extreme else replace(merged, asked=())
        elif not any(c.names and c.column is not None for c in old) and operation in (Operation.ONE, Operation.LIST):
            picked_by = [c.column for c in kept if c.column is not None] + list((last.extreme or ())[:1])
            asked = tuple(place for place in merged.asked if place not in index.name_columns) or tuple(picked_by)
            merged, kept = replace(merged, operation=Operation.ONE, asked=asked, extreme=None, top=None), []
        elif not _meet([*new, *kept]) and all(c.rows.sum() == 1 for c in new if c.names):
            kept = []
    elif new and len(kept) == len(old) and operation != Operation.CHECK and not _meet([*new, *kept]):
        kept = [c for c in kept if not c.names]
    constraints = sorted([*new, *kept], key=lambda constraint: not constraint.names)
    return replace(merged, constraints=tuple(constraints))


def _like_the_subject(query: Query, state: State, index: Index) -> Query | None:
    """ "Who else is in that team?": the other rows that share a cell with the one named or in focus."""
    shared = [place for place in query.asked if place not in index.name_columns]
    subject = next((c for c in query.constraints if c.names), among(state.focus, index))
    if len(shared) != 1 or subject.rows.sum() != 1 or any(c is not subject for c in query.constraints):
        return None
    column = index.columns[shared[0]]
    code = column.codes[subject.rows.argmax()]
    same = Constraint(shared[0], Relation.IS, column.codes == code, value=column.values[code])
    return replace(query, constraints=(same, Constraint(None, Relation.NOT, ~subject.rows)), asked=())


def _more(query: Query, state: State, index: Index) -> Query:
    """Rows beyond those already named: for new constraints if there are any, or else for the last question's."""
    if like := _like_the_subject(query, state, index):
        return like
    others = Constraint(None, Relation.NOT, ~among(state.said or state.focus, index).rows)
    base = query if query.constraints or not state.last else state.last.query
    kept = [c for c in base.constraints if c.column is not None or c.names]
    return replace(base, operation=Operation.MORE, constraints=(*kept, others))


def in_context(query: Query, state: State, index: Index) -> Query:
    """`query` made to stand alone."""
    last, operation = state.last and state.last.query, query.operation
    if operation == Operation.AGREE and last and any(c.suggestion is not None for c in last.constraints):
        accepted = [c if c.suggestion is None else among([c.suggestion], index) for c in last.constraints]
        return replace(last, constraints=tuple(accepted))
    if operation in SMALL_TALK:
        return query
    if operation == Operation.MORE:
        return _more(query, state, index)
    if query.nth is not None and not query.extreme and state.said:
        picked = among(state.said[query.nth :][:1], index)
        if state.asked_back and last:
            return replace(last, constraints=(picked, *(c for c in last.constraints if not c.names)))
        return replace(query, constraints=(picked, *query.constraints))
    answers_back = state.asked_back and query.constraints and not set(query.asked) - set(index.name_columns)
    if last and operation not in (Operation.MISSING, Operation.ACT):
        if query.context == Context.AGAIN or (answers_back and operation in (Operation.ONE, Operation.DESCRIBE)):
            return _again(query, state, last, index)

    tests_a_code = query.context == Context.FOCUS and operation == Operation.CHECK  # "is her code X-12?"
    named = any(c.names and (c.column in index.name_columns or not tests_a_code) for c in query.constraints)
    bare = not query.constraints and not query.extreme
    refers = query.context != Context.FRESH or (bare and operation in _ABOUT_ONE)
    if operation == Operation.ONE and len(state.focus) == 1 and not query.extreme:  # "where in Leeds is it?"
        wants_cells = set(query.asked) - set(index.label_columns)
        refers |= bool(wants_cells) and _meet([*query.constraints, among(state.focus, index)])
    if query.context == Context.FOCUS and operation == Operation.CHECK and not named and last and not len(state.focus):
        tested = tuple(c.column for c in query.constraints if c.column is not None)  # "it" was not found: ask which
        return replace(query, operation=Operation.ONE, constraints=(), asked=tested, extreme=None)
    picks_among = bool(query.extreme or (query.constraints and operation not in _ABOUT_ONE))
    if refers and not named and len(state.focus) > (picks_among and operation != Operation.CHECK):
        if len(state.focus) == 1 and query.constraints and operation == Operation.ONE and not query.extreme:
            if not _meet([*query.constraints, among(state.focus, index)]):  # say what the row has instead
                query = replace(query, operation=Operation.CHECK)
        query = replace(query, constraints=(among(state.focus, index), *query.constraints))
    return query


def after(state: State, result: Result, answer: Answer, replied: str, spoken_of: Rows) -> State:
    """The state after a turn that this system would answer with `answer`, and that got the reply `replied`.

    They differ if the table has been edited since, or if the reply came from elsewhere. The rows that the reply
    speaks of then decide.
    """
    query, own = result.query, terms(text_of(answer.phrase)) == terms(replied)
    names_a_row = result.subject or (query.constraints and len(result.rows) == 1)
    if query.operation == Operation.HELP or (own and query.operation in SMALL_TALK):
        return state
    if query.operation in SMALL_TALK or (query.operation in (Operation.MISSING, Operation.ACT) and not names_a_row):
        return replace(state, focus=spoken_of, said=tuple(spoken_of.tolist())) if len(spoken_of) and not own else state
    focus, said = result.rows, answer.shown
    if not own and len(spoken_of) and not (said and np.isin(said, spoken_of).all()):
        focus, said = spoken_of, tuple(spoken_of.tolist())
    elif not own and len(focus) != 1 and len(state.focus) == 1 and not result.subject and said:
        focus, said = state.focus, state.said
    if query.operation == Operation.MORE:
        return State(focus if len(focus) else state.focus, result, state.said + said)
    return State(focus, result, said, answer.asks_back and said == answer.shown)
