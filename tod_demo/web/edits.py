"""The changes that a visitor can make to a sheet. Each makes a new `Draft` that shares its unchanged rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from tod_demo.core import InputError
from tod_demo.files import limits, parse_pasted

Row = tuple[str, ...]
HEADER = -1


@dataclass(frozen=True)
class Draft:
    """A table, and the rows of it that a search left in view.

    Edits name a row by its position in view, or `HEADER`. A row stays in view when an edit stops it matching.
    """

    columns: Row
    rows: tuple[Row, ...]
    query: str = ""
    matches: tuple[int, ...] = ()

    @property
    def in_view(self) -> Sequence[int]:
        return self.matches if self.query else range(len(self.rows))

    def search(self, query: str) -> "Draft":
        """Leave in view the rows that hold every word of `query`."""
        words = query.casefold().split()
        found = [(index, "\t".join(row).casefold()) for index, row in enumerate(self.rows)] if words else []
        for word in words:
            found = [entry for entry in found if word in entry[1]]
        return replace(self, query=query if words else "", matches=tuple(index for index, _ in found))


@dataclass(frozen=True)
class Edit:
    """`paste` takes a spreadsheet's block as `text`; an insertion goes before the row or column that it names."""

    action: Literal["set", "paste", "insert_row", "delete_row", "insert_column", "delete_column"]
    row: int = 0
    column: int = 0
    text: str = ""

    def apply(self, draft: Draft) -> Draft:
        match self.action:
            case "set":
                limits.check_cells([self.text], "The edit")
                return _write(draft, self.row, self.column, [[self.text]])
            case "paste":
                return _write(draft, self.row, self.column, parse_pasted(self.text) or [[""]])
            case "insert_row":
                return _insert_rows(draft, _within(self.row, len(draft.in_view) + 1), 1)
            case "delete_row":
                return _delete_row(draft, _within(self.row, len(draft.in_view)))
            case "insert_column":
                return _insert_columns(draft, _within(self.column, len(draft.columns) + 1), 1)
            case "delete_column":
                return _delete_column(draft, _within(self.column, len(draft.columns)))


def _within(position: int, size: int) -> int:
    if not 0 <= position < size:
        raise InputError("That row or column is no longer there.")
    return position


def _splice(row: Row, start: int, removed: int, cells: Sequence[str] = ()) -> Row:
    return (*row[:start], *cells, *row[start + removed :])


def _write(draft: Draft, row: int, column: int, block: list[list[str]]) -> Draft:
    """Write `block` with its corner at the given cell, adding rows and columns where it reaches past the last."""
    _within(row - HEADER, len(draft.in_view) + 1)
    _within(column, len(draft.columns))
    width = len(block[0])
    if (missing := column + width - len(draft.columns)) > 0:
        draft = _insert_columns(draft, len(draft.columns), missing)
    if (missing := row + len(block) - len(draft.in_view)) > 0:
        draft = _insert_rows(draft, len(draft.in_view), missing)
    columns, rows, in_view = draft.columns, list(draft.rows), draft.in_view
    for position, cells in enumerate(block, row):
        if position == HEADER:
            columns = _splice(columns, column, width, [" ".join(name.split()) for name in cells])
        elif (written := _splice(rows[index := in_view[position]], column, width, cells)) != rows[index]:
            rows[index] = written
    return replace(draft, columns=columns, rows=tuple(rows))


def _insert_rows(draft: Draft, position: int, number: int) -> Draft:
    limits.check_shape(len(draft.rows) + number, len(draft.columns))
    at = draft.in_view[position] if position < len(draft.in_view) else len(draft.rows)
    rows = (*draft.rows[:at], *[("",) * len(draft.columns)] * number, *draft.rows[at:])
    later = (index + number for index in draft.matches[position:])
    matches = (*draft.matches[:position], *range(at, at + number), *later) if draft.query else ()
    return replace(draft, rows=rows, matches=matches)


def _delete_row(draft: Draft, position: int) -> Draft:
    at = draft.in_view[position]
    matches = tuple(index - (index > at) for index in draft.matches if index != at)
    return replace(draft, rows=draft.rows[:at] + draft.rows[at + 1 :], matches=matches)


def _reshape(draft: Draft, columns: Row, change: Callable[[Row], Row]) -> Draft:
    return replace(draft, columns=columns, rows=tuple(map(change, draft.rows)))


def _insert_columns(draft: Draft, at: int, number: int) -> Draft:
    limits.check_shape(len(draft.rows), len(draft.columns) + number)
    taken = {name.casefold() for name in draft.columns}
    free = (name for n in count(at + 1) if (name := f"column {n}") not in taken)
    names = [next(free) for _ in range(number)]
    return _reshape(draft, _splice(draft.columns, at, 0, names), lambda row: _splice(row, at, 0, [""] * number))


def _delete_column(draft: Draft, at: int) -> Draft:
    if len(draft.columns) == 1:
        raise InputError("The last column cannot be deleted. Rename it instead.")
    return _reshape(draft, _splice(draft.columns, at, 1), lambda row: _splice(row, at, 1))
