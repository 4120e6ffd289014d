"""A table's columns, indexed once. After an edit, only the column that changed is indexed again."""

import re
from collections import deque
from collections.abc import Sequence
from functools import cached_property
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from tod_demo.core import Table
from tod_demo.models.open_kb.column import Column, Kind, Mask
from tod_demo.models.open_kb.words import terms, unjoin

LARGE = 2000  # rows
_NAME_HEADER = re.compile(r"(full |display )?name|title|item|product|(?!first|last|user|nick|file)\w+ (name|title)")
_NAME_PARTS = (re.compile(r"(first|given|fore) ?name|first"), re.compile(r"(last|family|sur) ?name|last"))


class Index:
    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.size = len(columns[0].codes)

    def cell(self, row: int, column: int) -> str:
        return self.columns[column].values[int(self.columns[column].codes[row])]

    @cached_property
    def body(self) -> Mask:
        """The rows that stand for things: not empty ones, and not a spreadsheet's line of totals."""
        empty: Mask = np.logical_and.reduce([column.blank[column.codes] for column in self.columns])
        first = self.columns[0]
        totals = (first.spelt("total") | first.spelt("totals") | first.spelt("grandtotal"))[first.codes]
        return ~(empty | totals) if totals.sum() == 1 else ~empty

    def _headed(self, pattern: re.Pattern[str]) -> list[int]:
        headers = (" ".join(terms(unjoin(column.name))) for column in self.columns)
        return [place for place, header in enumerate(headers) if pattern.fullmatch(header)]

    @cached_property
    def name_columns(self) -> tuple[int, ...]:
        """The column that a row is called by; two for a first and a last name."""
        first, last = map(self._headed, _NAME_PARTS)
        if first and last:
            return first[0], last[0]
        wordy = [
            place
            for place, column in enumerate(self.columns)
            if column.kind == Kind.TEXT and sum(value[:1].isdigit() for value in column.sample) < len(column.sample) / 2
        ]
        distinct = [place for place in wordy if self.columns[place].distinctness > 0.8]
        distinct.sort(key=lambda place: (-self.columns[place].distinctness, "type" in self.columns[place].name_words))
        named = [place for place in self._headed(_NAME_HEADER) if self.columns[place].distinctness > 0.6]
        most_distinct = max(range(len(self.columns)), key=lambda place: self.columns[place].distinctness)
        if 0 in distinct:
            return (0,)
        if self.columns[0].kind != Kind.TEXT and self.columns[0].distinctness == 1:
            is_number = self.columns[0].kind == Kind.NUMBER  # nobody calls a row "17" if it has a name
            return ((named or [1] * (is_number and 1 in distinct) or [0])[0],)
        return ((named or ([0] if 0 in wordy else distinct) or [most_distinct])[0],)

    @cached_property
    def label_columns(self) -> tuple[int, ...]:
        """The name, and the first column too if that is an id or a part of the name."""
        first = self.columns[0]
        is_id = first.kind != Kind.TEXT and first.distinctness == 1
        return (*self.name_columns, 0) if is_id and 0 not in self.name_columns else self.name_columns


_indexes: WeakKeyDictionary[Table, Index] = WeakKeyDictionary()
_columns: WeakValueDictionary[tuple[str, tuple[str, ...]], Column] = WeakValueDictionary()
_latest_large: deque[Index] = deque(maxlen=2)  # an edit replaces its table, whose columns must outlive it


def index_of(table: Table) -> Index:
    """The index of `table`, which lives as long as the table does."""
    if (index := _indexes.get(table)) is None:
        columns = []
        for place, name in enumerate(table.columns):
            content = (name, tuple([row[place] for row in table.rows]))
            if (column := _columns.get(content)) is None:
                column = _columns[content] = Column(*content)
            columns.append(column)
        index = _indexes[table] = Index(columns)
        if index.size > LARGE:
            _latest_large.append(index)
    return index
