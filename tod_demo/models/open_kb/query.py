"""A plan bound to a table: constraints that know which rows they allow."""

from dataclasses import dataclass, replace

from tod_demo.core.plan import Context, Operation, Relation
from tod_demo.models.open_kb.column import Mask

Attention = tuple[float, ...]  # a probability for each column


@dataclass(frozen=True, eq=False)
class Constraint:
    """`rows` are the rows that meet it. `value` is the cell that the user's words, `said`, stand for, or else those.

    With no `column`, it is "the rows just discussed".
    """

    column: int | None
    relation: Relation
    rows: Mask
    said: str = ""
    value: str = ""
    attention: Attention = ()
    flag: bool | None = None  # the wanted answer of a yes-or-no column
    names: int = 0  # how many names or codes of rows the user gave
    first: Mask | None = None  # the rows of the first of those
    narrows: bool = False  # it answers "which one do you mean?"
    respelt: bool = False
    suggestion: int | None = None  # a row that may have been meant, where none fits
    problem: str = ""  # why it cannot be applied


@dataclass(frozen=True, eq=False)
class Query:
    """`nth` counts from 0; -1 is the last."""

    operation: Operation
    context: Context
    constraints: tuple[Constraint, ...]
    asked: tuple[int, ...]
    extreme: tuple[int, bool] | None
    top: int | None
    nth: int | None
    asked_attention: Attention
    extreme_attention: Attention
    nearest: int | None = None  # the column to offer, if none is surely asked for

    def beyond_table(self) -> "Query":
        """The same message, taken to ask for something that the table lacks, about the rows that it names."""
        naming = tuple(constraint for constraint in self.constraints if constraint.names and constraint.rows.any())
        return replace(
            self, operation=Operation.MISSING, constraints=naming, asked=(), extreme=None, nth=None, nearest=None
        )
