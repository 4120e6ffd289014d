"""A visitor's table or FAQ while it is being edited, with its undo history."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from tod_demo.core import InputError, Table
from tod_demo.web.edits import Draft, Edit, Row

PAGE_ROWS = 50
MAX_UNDO_STEPS = 100
MAX_UNDO_BYTES = 64_000_000
MAX_TABLE_BYTES = 300_000_000
_POINTER_BYTES, _OBJECT_BYTES = 8, 56


def _weigh(rows: Sequence[Row]) -> int:
    """About how many bytes `rows` take."""
    objects = len(rows) + sum(map(len, rows))
    return objects * (_POINTER_BYTES + _OBJECT_BYTES) + sum(map(len, chain.from_iterable(rows)))


def _differing(old: Sequence[Row], new: Sequence[Row]) -> tuple[Sequence[Row], Sequence[Row]]:
    """What is left of each without the rows that they share at the start and at the end."""
    shorter = min(len(old), len(new))
    start = next((i for i in range(shorter) if old[i] is not new[i]), shorter)
    end = next((i for i in range(shorter - start) if old[~i] is not new[~i]), shorter - start)
    return old[start : len(old) - end], new[start : len(new) - end]


@dataclass(frozen=True)
class _Step:
    """A draft to go back to. It is not a `Table`, so that it keeps no system's index of that table alive."""

    draft: Draft
    page: int
    weight: int


class Sheet:
    """`table` is the same object until the content changes. `revision` goes up whenever the rows in view may have."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.revision = 0
        self._draft = Draft(table.columns, table.rows)
        self._page = 0
        self._table_weight = _weigh(table.rows)
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []

    @property
    def weight(self) -> int:
        """About how many bytes the table and its history take."""
        return self._table_weight + sum(step.weight for step in self._undo + self._redo)

    @property
    def is_empty(self) -> bool:
        return not any(map(any, self.table.rows))

    def edit(self, edit: Edit) -> None:
        self._record(edit.apply(self._draft))

    def replace(self, table: Table) -> None:
        self.search("")
        self._record(Draft(table.columns, table.rows), table)

    def undo(self) -> None:
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        self._travel(self._redo, self._undo)

    def search(self, query: str) -> None:
        self._draft, self._page = self._draft.search(query), 0
        self.revision += 1

    def turn_to(self, page: int) -> None:
        self._page = page

    def view(self) -> dict[str, Any]:
        """The page of rows that the browser shows."""
        draft, in_view = self._draft, self._draft.in_view
        self._page = max(0, min(self._page, (len(in_view) - 1) // PAGE_ROWS))
        offset = self._page * PAGE_ROWS
        return {
            "revision": self.revision,
            "columns": draft.columns,
            "rows": [{"index": index, "cells": draft.rows[index]} for index in in_view[offset : offset + PAGE_ROWS]],
            "offset": offset,
            "pageRows": PAGE_ROWS,
            "inView": len(in_view),
            "total": len(draft.rows),
            "query": draft.query,
            "canUndo": bool(self._undo),
            "canRedo": bool(self._redo),
        }

    def _record(self, draft: Draft, table: Table | None = None) -> None:
        if (draft.columns, draft.rows) == (self._draft.columns, self._draft.rows):
            return
        self._undo.append(self._move(draft, table))
        self._redo.clear()
        del self._undo[:-MAX_UNDO_STEPS]
        while len(self._undo) > 1 and sum(step.weight for step in self._undo) > MAX_UNDO_BYTES:
            del self._undo[0]

    def _travel(self, source: list[_Step], other: list[_Step]) -> None:
        if source:
            step = source.pop()
            other.append(self._move(step.draft))
            self._page = step.page

    def _move(self, draft: Draft, table: Table | None = None) -> _Step:
        """Make `draft` the current one unless it is refused, and return the way back."""
        table = table or Table(draft.columns, draft.rows)
        removed, added = map(_weigh, _differing(self._draft.rows, draft.rows))
        if self._table_weight + added - removed > MAX_TABLE_BYTES:
            raise InputError(f"That would take over {MAX_TABLE_BYTES // 10**6} MB of memory, the limit for a table.")
        lists = _POINTER_BYTES * len(self._draft.rows) + _OBJECT_BYTES * len(self._draft.matches)
        back = _Step(self._draft, self._page, removed + lists)
        self._draft, self.table = draft, table
        self._table_weight += added - removed
        self.revision += 1
        return back
