"""Which rows an earlier reply spoke of, going by the cells that it quotes."""

import re
from collections.abc import Iterable

import numpy as np

from tod_demo.core.plan import Relation
from tod_demo.models.open_kb.bind import compare
from tod_demo.models.open_kb.column import Column, Kind, Mask
from tod_demo.models.open_kb.index import Index
from tod_demo.models.open_kb.retrieve import Rows
from tod_demo.models.open_kb.words import key, terms

LONGEST_VALUE = 24  # words
_RESPELT = {
    Kind.TIME: re.compile(r"\b\d\d?(?::\d\d)? ?[ap]m\b", re.IGNORECASE),
    Kind.DATE: re.compile(r"\b[A-Z][a-z]{2,8} \d\d?(?:st|nd|rd|th)\b|\b\d\d?(?:st|nd|rd|th) of [A-Z][a-z]+"),
}


Span = tuple[int, int]  # of words


def _inside(span: Span, others: Iterable[Span]) -> bool:
    return any(other[0] <= span[0] and span[1] <= other[1] for other in others)


def _spans(runs: dict[Span, str], column: Column) -> set[Span]:
    """Where the text has a cell whole. "York" in "New York" is none."""
    found = {span for span, run in runs.items() if run in column.keys and column.kind != Kind.FLAG}
    return {span for span in found if not _inside(span, found - {span})}


def _quoted(text: str, keys: Iterable[str], column: Column) -> Mask:
    """The rows whose cell has one of `keys`, or is a time or date that `text` spells another way."""
    values = np.zeros(len(column.values), bool)
    for quoted in keys:
        values |= column.spelt(quoted)
    rows: Mask = (values & ~column.blank)[column.codes]
    for said in _RESPELT[column.kind].findall(text) if column.kind in _RESPELT else ():
        if moment := column.span(said):
            rows |= compare(column, Relation.IS, moment, 0)
    return rows


def rows_spoken_of(text: str, index: Index) -> Rows:
    """The rows that a reply names. Of rows with the same name, or none, those with the most cells in the reply."""
    words = terms(text)
    runs = {
        (start, end): key(words[start:end])
        for start in range(len(words))
        for end in range(start + 1, min(start + LONGEST_VALUE, len(words)) + 1)
    }
    spans, name = [_spans(runs, column) for column in index.columns], index.name_columns[0]
    others = [span for place, found in enumerate(spans) if place != name for span in found]
    # In "Ann's manager is Bob", Bob is a cell of Ann's row.
    spans[name] = {span for span in spans[name] if not _inside(span, others)} or spans[name]
    cells = [
        _quoted(text, map(runs.__getitem__, own), column) for own, column in zip(spans, index.columns, strict=True)
    ]
    score = np.asarray(np.sum(cells, axis=0, dtype=np.int16))
    named = np.logical_and.reduce([cells[place] for place in index.name_columns])
    if named.any() and index.columns[index.name_columns[0]].distinctness == 1:
        return np.flatnonzero(named)
    score = score * named if named.any() else score
    best = np.flatnonzero((score == score.max(initial=0)) & (score > 0))
    return best if named.any() or (len(best) == 1 and score[best[0]] > 1) else best[:0]
