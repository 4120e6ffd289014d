"""Which rows an earlier reply spoke of, going by the cells that it quotes."""

import re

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


def _quoted(text: str, runs: dict[tuple[int, int], str], column: Column) -> Mask:
    """The rows whose cell `text` has whole, or as another spelling of the same time. "York" in "New York" is none."""
    found = [span for span, run in runs.items() if run in column.keys and column.kind != Kind.FLAG]
    values = np.zeros(len(column.values), bool)
    for span in found:
        if not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in found):
            values |= column.spelt(runs[span])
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
    cells = [_quoted(text, runs, column) for column in index.columns]
    score = np.asarray(np.sum(cells, axis=0, dtype=np.int16))
    named = np.logical_and.reduce([cells[place] for place in index.name_columns])
    if named.any() and index.columns[index.name_columns[0]].distinctness == 1:
        return np.flatnonzero(named)
    score = score * named if named.any() else score
    best = np.flatnonzero((score == score.max(initial=0)) & (score > 0))
    return best if named.any() or (len(best) == 1 and score[best[0]] > 1) else best[:0]
