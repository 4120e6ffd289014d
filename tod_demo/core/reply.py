"""A reply, and the numbers that made it."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Cell:
    """A table cell as typed. `row` counts from 0."""

    row: int
    column: str
    value: str


@dataclass(frozen=True)
class ScoredSnippet:
    """An FAQ entry that was considered. `score` is its probability among the candidates."""

    id: str
    question: str
    answer: str
    score: float
    entity: str = ""


@dataclass(frozen=True)
class Token:
    """A piece of a reply, with the space before it: the tokens' texts, joined, are the reply.

    `cell` is set if the piece was copied from the table.
    """

    text: str
    cell: Cell | None = None


@dataclass(frozen=True)
class Grid:
    """Labelled probabilities: `values[i][j]` belongs to `labels[i]` and to table row or column `targets[j]`."""

    labels: tuple[str, ...]
    targets: tuple[int, ...]
    values: tuple[tuple[float, ...], ...]

    def __post_init__(self) -> None:
        if [len(line) for line in self.values] != [len(self.targets)] * len(self.labels):
            raise ValueError("A grid needs one value for each label and target.")


@dataclass(frozen=True)
class Trace:
    """What the figures draw, taken from the pass that made the reply and never renormalised.

    `rows` has a line for each step of retrieval (a hop, or a constraint); the last line decided the reply. Of a
    large table it holds only the most probable rows, so a line may sum to less than 1.
    `columns` has a line for each of `tokens`: the attention over the table's columns at that token.
    `understood` says in plain words what the system took the turn to mean, if it can tell.
    """

    tokens: tuple[Token, ...] = ()
    rows: Grid | None = None
    columns: Grid | None = None
    understood: str = ""


@dataclass(frozen=True)
class Reply:
    text: str
    source: Literal["table", "faq", "none"] = "none"
    snippets: tuple[ScoredSnippet, ...] = ()
    trace: Trace = field(default_factory=Trace)

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The cells that the reply states, in order of first mention."""
        return tuple(dict.fromkeys(token.cell for token in self.trace.tokens if token.cell))
