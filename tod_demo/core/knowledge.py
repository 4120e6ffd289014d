"""What a system answers from: a table, an FAQ, or both. All are immutable, and every cell is text."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from tod_demo.core.errors import InputError


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns and rows of text. It hashes by identity, so an index can be cached for its lifetime."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def __post_init__(self) -> None:
        for position, name in enumerate(self.columns, 1):
            if not name.strip():
                raise InputError(f"Column {position} has no name.")
        for name, count in Counter(name.strip().casefold() for name in self.columns).items():
            if count > 1:
                raise InputError(f'{count} columns are named "{name}". Give each its own name.')
        for position, row in enumerate(self.rows, 1):
            if len(row) != len(self.columns):
                raise InputError(f"Row {position} has {len(row)} cells for {len(self.columns)} columns.")

    @cached_property
    def version(self) -> str:
        """A digest of the content."""
        return _digest([self.columns, self.rows])


@dataclass(frozen=True)
class Snippet:
    """One FAQ entry. With no `entity` it is true of all entities (of its `domain`, if it has one)."""

    id: str
    question: str
    answer: str
    entity: str = ""
    domain: str = ""


@dataclass(frozen=True, eq=False)
class Faq:
    """FAQ entries in file order. It hashes by identity, as `Table` does."""

    snippets: tuple[Snippet, ...]

    @cached_property
    def version(self) -> str:
        """A digest of the content."""
        return _digest([(s.id, s.question, s.answer, s.entity, s.domain) for s in self.snippets])


@dataclass(frozen=True)
class Knowledge:
    table: Table | None = None
    faq: Faq | None = None

    @property
    def version(self) -> str:
        """A digest of the table and the FAQ together."""
        return _digest([part and part.version for part in (self.table, self.faq)])
