"""What one message asks of a table. Corpora label messages with plans, and `open-kb` predicts them."""

from dataclasses import dataclass
from enum import StrEnum, auto

from tod_demo.core.knowledge import Table


class Operation(StrEnum):
    ONE = auto()  # one row, or cells of it
    LIST = auto()
    COUNT = auto()
    SUM = auto()
    AVG = auto()
    CHECK = auto()  # yes or no
    DESCRIBE = auto()
    COMMONEST = auto()
    MORE = auto()  # "anything else?"
    MISSING = auto()  # a fact that no column holds
    ACT = auto()  # book, send, delete: something other than an answer
    GREET = auto()
    THANK = auto()
    LEAVE = auto()
    AGREE = auto()
    DECLINE = auto()
    HELP = auto()


class Context(StrEnum):
    """How a message depends on the conversation."""

    FRESH = auto()
    FOCUS = auto()  # about the rows just named: "and her office?"
    AGAIN = auto()  # the last question with something changed: "what about Kenji?"


class Relation(StrEnum):
    IS = "="
    NOT = "!"
    BELOW = "<"
    AT_MOST = "<="
    ABOVE = ">"
    AT_LEAST = ">="
    TOP = "#"  # not a constraint: how many rows are wanted
    NTH = "@"  # not a constraint: a place in the last list


@dataclass(frozen=True)
class Mention:
    """`message[start:end]` is a value that `column` is compared with. TOP and NTH have no column."""

    start: int
    end: int
    relation: Relation
    column: int | None


@dataclass(frozen=True)
class Plan:
    """`flags` are yes-or-no columns with the wanted answer; `extreme` is a column and whether its highest is wanted."""

    operation: Operation
    asked: tuple[int, ...] = ()
    mentions: tuple[Mention, ...] = ()
    flags: tuple[tuple[int, bool], ...] = ()
    extreme: tuple[int, bool] | None = None
    context: Context = Context.FRESH


@dataclass(frozen=True)
class Labelled:
    """A training example."""

    message: str
    table: Table
    plan: Plan
