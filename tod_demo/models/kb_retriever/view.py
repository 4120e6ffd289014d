"""A user's table as a domain's network sees it, with an index that shortlists the rows of a large one."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tod_demo.core import Table
from tod_demo.corpora.incar import DAYS
from tod_demo.models.kb_retriever.domains import TODAY, Domain, locate
from tod_demo.models.kb_retriever.features import Row, measure
from tod_demo.models.kb_retriever.text import Words, content, stems, words

MAX_ROWS = 40


class View:
    """`positions` has the table's column for each of the domain's, or None where the table lacks it.

    Today is always a Monday in the corpus, so the week of a weather table is turned until that is so:
    `to_network` renames the days, and `to_user` renames them back.
    """

    def __init__(self, domain: Domain, table: Table) -> None:
        self.domain = domain
        today = _today(table) if TODAY in domain.unread else 0
        self.to_user = dict(zip(DAYS, DAYS[today:] + DAYS[:today], strict=True))
        self.to_network = {day: turned for turned, day in self.to_user.items()}
        self.names = [" ".join(self.to_user.get(word, word) for word in name.split()) for name in domain.columns]
        self.positions = locate(self.names, table.columns)
        read = {text: words(text) for text in {row[p] for row in table.rows for p in self.positions if p is not None}}
        read = {text: cell if any(map(str.isalnum, text)) else () for text, cell in read.items()}
        self.rows: list[Row] = [tuple(() if p is None else read[row[p]] for p in self.positions) for row in table.rows]
        self.values = frozenset(cell for cell in read.values() if content(cell))
        self._filled = [number for number, row in enumerate(self.rows) if any(row)]
        self._index = _Index(domain, [self.rows[n] for n in self._filled]) if len(self._filled) > MAX_ROWS else None

    def shortlist(self, history: Sequence[Words]) -> list[int]:
        """The rows for the network to read, in table order: all that are not blank, or the best matched MAX_ROWS."""
        return self._filled if self._index is None else sorted(self._filled[n] for n in self._index.best(history))


def _today(table: Table) -> int:
    (position,) = locate([TODAY], table.columns)
    days = [day[:3] for day in DAYS]
    stated = (row[position].strip().lower()[:3] for row in table.rows if position is not None)
    return next((days.index(day) for day in stated if day in days), 0)


def _terms(phrase: Words) -> set[str]:
    return {*content(phrase), *(f"{stem}*" for stem in stems(phrase))}


class _Index:
    def __init__(self, domain: Domain, rows: Sequence[Row]) -> None:
        holders: dict[Words, list[int]] = defaultdict(list)
        for number, row in enumerate(rows):
            for cell in row:
                holders[cell].append(number)
        self.rows_with: dict[str, list[int]] = defaultdict(list)
        for cell, numbers in holders.items():
            for term in _terms(cell):
                self.rows_with[term] += numbers
        column = domain.columns.index(domain.measure) if domain.measure else None
        self.measures = np.array([0 if column is None else measure(row[column]) for row in rows])

    def best(self, history: Sequence[Words]) -> set[int]:
        """Half by the last message, half by the conversation. Rare words count most; of equals, the nearest wins."""
        latest, overall = np.zeros((2, len(self.measures)))
        for age, utterance in enumerate(reversed(history)):
            for term in sorted(_terms(utterance) & self.rows_with.keys()):
                numbers = self.rows_with[term]
                overall[numbers] += math.log1p(len(overall) / len(numbers)) / (1 + age)
            if age == 0:
                latest = overall.copy()
        first = np.lexsort((self.measures, -overall, -latest))[: MAX_ROWS // 2].tolist()
        second = np.lexsort((self.measures, -overall))[:MAX_ROWS].tolist()
        return set(list(dict.fromkeys(first + second))[:MAX_ROWS])
