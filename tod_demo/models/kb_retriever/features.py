"""What exact matching says about a dialogue and a table: which cells are mentioned, by whom and how lately."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tod_demo.models.kb_retriever.domains import Domain
from tod_demo.models.kb_retriever.text import Phrases, Words, stems

Row = tuple[Words, ...]
Floats = NDArray[np.float32]

CELL_FEATURES = 20
SPEAKERS = 4  # the user now, the system just before, the user earlier, the system earlier
MAX_UTTERANCES = 15
MAX_WORDS = 100
_FADE = 0.8  # what is left of a mention after each exchange
DAY_NAMED_BY = {"today": "monday", "tonight": "monday", "now": "monday", "tomorrow": "tuesday"}


@dataclass(frozen=True)
class Scene:
    """A turn as the network reads it: M words of history, and R rows of the domain's C columns."""

    words: Words
    speakers: tuple[int, ...]  # [M]
    marks: Floats  # [M, C]: the word is part of a value of that column
    rows: Sequence[Row]
    features: Floats  # [R, C, CELL_FEATURES]

    @cached_property
    def user_words(self) -> frozenset[str]:
        return frozenset(word for word, speaker in zip(self.words, self.speakers, strict=True) if speaker % 2 == 0)


def measure(cell: Words) -> float:
    """The first number in a cell; infinite if it has none."""
    number = re.search(r"\d+(?:\.\d+)?", " ".join(cell))
    return float(number[0]) if number else math.inf


def describe(domain: Domain, history: Sequence[Words], rows: Sequence[Row]) -> Scene:
    """An empty table is read as one blank row."""
    rows = rows or [((),) * len(domain.columns)]
    history = history[-MAX_UTTERANCES:]
    columns = [set(column) for column in zip(*rows, strict=True)]
    phrases = Phrases(cell for column in columns for cell in column)
    read = []
    for position, utterance in enumerate(history):
        age = len(history) - 1 - position
        for piece in phrases.split((*utterance, "<end>")):
            mark = [piece in column for column in columns]
            read += [(word, min(age, 2 + age % 2), mark) for word in piece]
    said, speakers, marks = zip(*read[-MAX_WORDS:], strict=True)
    features = [*_mentions(history[::-1], rows, phrases), *_headers(domain, history[::-1]), *_standing(domain, rows)]
    stacked = np.stack(np.broadcast_arrays(*features), axis=-1).astype(np.float32)
    return Scene(said, speakers, np.array(marks, np.float32), rows, stacked)


def _by_speaker(values: Floats) -> list[Floats]:
    """[utterances, newest first; ...] to a summary for each of SPEAKERS, in which older mentions count for less."""
    faded = np.array([value * _FADE ** max(age // 2 - 1, 0) for age, value in enumerate(values)])
    return [part.max(axis=0, initial=0) for part in (faded[:1], faded[1:2], faded[2::2], faded[3::2])]


def _mentions(newest_first: Sequence[Words], rows: Sequence[Row], phrases: Phrases) -> list[Floats]:
    """Each [R, C] or [C]: whole and partial mentions, the latest in each column, and whether any row has one."""
    cell_stems = {cell: stems(cell) for row in rows for cell in row}
    order = np.zeros((len(newest_first), len(rows), len(rows[0])), np.float32)
    partial = np.zeros_like(order)
    for age, utterance in enumerate(newest_first):
        found, heard = phrases.find(utterance), stems(utterance)
        shares = {cell: len(own & heard) / len(own) if own else 0 for cell, own in cell_stems.items()}
        order[age] = [[1 / (1 + found.index(cell)) if cell in found else 0 for cell in row] for row in rows]
        partial[age] = [[shares[cell] for cell in row] for row in rows]
    whole = np.sign(order)
    lately = (whole / np.arange(1, len(whole) + 1, dtype=np.float32)[:, None, None]).max(axis=0)
    now, before, earlier, _ = _by_speaker(partial)
    return [
        *_by_speaker(whole),
        now,
        before,
        earlier,
        (now > 0) & (now == now.max(axis=0)),
        (lately > 0) & (lately == lately.max(axis=0)),
        _by_speaker(order)[1],
        now.max(axis=0),
        earlier.max(axis=0),
    ]


def _headers(domain: Domain, newest_first: Sequence[Words]) -> list[Floats]:
    """Each [C]: the first word of the column's name was said. InCar's today is always a Monday."""
    heard = [stems(DAY_NAMED_BY.get(word, word) for word in utterance) for utterance in newest_first]
    heads = [stems(name.split()[:1]) for name in domain.columns]
    return _by_speaker(np.array([[head <= said for head in heads] for said in heard], np.float32))


def _standing(domain: Domain, rows: Sequence[Row]) -> list[Floats]:
    """Each [R, C] or [R, 1]: blank; shared with another row; the nearest row with this value; rank by distance."""
    numbers: dict[Words, int] = {(): 0}
    values = np.array([[numbers.setdefault(cell, len(numbers)) for cell in row] for row in rows])
    alike = values[:, None] == values[None]
    column = domain.columns.index(domain.measure) if domain.measure else None
    measures = np.array([0 if column is None else measure(row[column]) for row in rows])
    beaten = (measures[:, None] > measures[None])[..., None]
    return [values == 0, alike.sum(axis=1) > 1, ~(alike & beaten).any(axis=1), beaten.mean(axis=1)]
