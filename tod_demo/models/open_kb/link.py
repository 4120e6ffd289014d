"""Which words of a message point at which columns. The parser reads these links beside the words."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from tod_demo.models.open_kb.column import Column
from tod_demo.models.open_kb.numbers import read_amount
from tod_demo.models.open_kb.words import FUNCTION_WORDS, Word, key, stem

LONGEST_VALUE = 10  # words
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*(?:k\b)?")
_ADJECTIVE = re.compile(r"(.{4,}?)(?:ian|an|n|ese|ish|ist)s?")  # Italian, Japanese, violinists


class Link(IntEnum):
    WHOLE = 0  # part of a run of words that is a whole cell
    WORD = auto()  # a word of some cell
    NEAR = auto()  # another form of such a word, or a misspelling
    RANGE = auto()  # a number of about the column's size
    HEADER = auto()


def other_forms(word: str, column: Column) -> list[str]:
    """The column's words that share a root with `word`: "engineers" finds "engineering"."""
    if len(word) < 3 or not word.isalpha():
        return []
    root = stem(word)
    forms = [other for other in column.starting(root[:-1] if len(root) > 3 else root) if stem(other) == root]
    if not forms and (adjective := _ADJECTIVE.fullmatch(word)):
        forms = [adjective[1] + end for end in ("", "a", "e", "y", "o", "ia") if adjective[1] + end in column.words]
    return forms


def misspellings(word: str, column: Column) -> list[str]:
    """The column's nearest words that start with the same letter: one slip away, or two in a long word."""
    if len(word) < 3 or not word.isalpha():
        return []
    slips = 2 if len(word) >= 8 else 1
    found = process.extract(word, column.starting(word[0]), scorer=OSA.distance, score_cutoff=slips, limit=20)
    return [other for other, distance, _ in found if distance == found[0][1] and len(other) > 3]


def _names(word: str, column: Column) -> bool:
    """Whether `word` is in the column's header, but for its ending or, if long, one slip."""
    slips = (OSA.distance(word, other) for other in column.name_words if len(other) > 5 and other[0] == word[0])
    return stem(word) in column.name_stems or min(slips, default=2) < 2


def link(message: str, words: Sequence[Word], columns: Sequence[Column]) -> NDArray[np.bool_]:
    """Shape (words, columns, kinds of link)."""
    links = np.zeros((len(words), len(columns), len(Link)), bool)
    places = [place for place, word in enumerate(words) if word.text.isalnum()]
    texts = [words[place].text for place in places]
    runs = [
        (places[start], places[end - 1] + 1, key(texts[start:end]))
        for start in range(len(places))
        for end in range(start + 1, min(start + LONGEST_VALUE, len(places)) + 1)
    ]
    amounts = [
        ([at for at, word in enumerate(words) if found.start() <= word.start < found.end()], amount.value)
        for found in _NUMBER.finditer(message)
        if (amount := read_amount(found[0]))
    ]
    for number, column in enumerate(columns):
        for start, end, run in runs:
            if run in column.keys:
                links[start:end, number, Link.WHOLE] = True
        for place, text in zip(places, texts, strict=True):
            if text in FUNCTION_WORDS:
                continue
            links[place, number, Link.HEADER] = _names(text, column)
            if text in column.words:
                links[place, number, Link.WORD] = True
            elif len(text) > 3 and (other_forms(text, column) or misspellings(text, column)):
                links[place, number, Link.NEAR] = True
        low, high = column.sample_range
        margin = (high - low) / 4
        for covered, value in amounts:
            links[covered, number, Link.RANGE] = high >= low and low - margin <= value <= high + margin
    return links
