"""Find the cells that the user's words stand for. Every word must be accounted for, and digits are exact."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from tod_demo.models.open_kb.column import Column, Kind, Mask
from tod_demo.models.open_kb.index import Index
from tod_demo.models.open_kb.link import misspellings, other_forms
from tod_demo.models.open_kb.words import FUNCTION_WORDS, key, stem, terms

_TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "prof"})


class Fit(IntEnum):
    """How closely words fit a cell, best first."""

    WHOLE = auto()
    PART = auto()
    FORM = auto()  # a plural or a short form
    TYPO = auto()
    DOUBTFUL = auto()  # one letter off, but a real word or name in its own right: only ever suggested


@dataclass(frozen=True, eq=False)
class Match:
    column: int
    rows: Mask
    fit: Fit
    spread: bool = False  # over several cells of a row


class Matcher:
    def __init__(self, index: Index, is_known_word: Callable[[str], bool]) -> None:
        self.index, self._is_known_word = index, is_known_word

    def _spellings(self, word: str, column: Column, fit: Fit) -> list[str]:
        if word in column.words or fit == Fit.PART:
            return [word]
        found = other_forms(word, column)
        if not found and len(word) > 2 and word.isalpha():  # "Alex", "Sept" and, the other way, "Monday" for "Mon"
            found = column.starting(word) if column.kind != Kind.CODE and fit > Fit.FORM else []
            found += [word[:3]] if column.kind in (Kind.WEEKDAY, Kind.DATE) else []
        if not found and fit >= Fit.TYPO:
            found = misspellings(word, column)
            if fit == Fit.TYPO and (self._is_known_word(word) or column.kind == Kind.CODE):
                found = [other for other in found if len(other) != len(word) or sorted(other) == sorted(word)]
                found = [other for other in found if abs(len(other) - len(word)) < 2]
        return found

    def _holding(self, word: str, column: Column, fit: Fit) -> Mask:
        values = np.zeros(len(column.values), bool)
        for spelling in self._spellings(word, column, fit)[:20]:
            if spelling in column.words:
                values |= column.holding(spelling)
        return values

    def _values(self, words: Sequence[str], column: Column, fit: Fit) -> Mask:
        if fit == Fit.WHOLE:
            whole = column.spelt(key(words))
            return whole | column.holding(" ".join(words)) if whole.any() and column.lists_things else whole
        needed = [word for word in words if word in column.words or not self._is_filler(word, column)] or words
        if fit == Fit.PART and (together := self._together(needed, column)).any():
            return together
        if any(word.isdigit() for word in needed) and column.kind != Kind.TEXT and fit > Fit.PART:
            return np.zeros(len(column.values), bool)
        values = np.ones(len(column.values), bool)
        for word in sorted(needed, key=len, reverse=True):
            values &= self._holding(word, column, fit)
            if not values.any():
                break
        return values

    @staticmethod
    def _together(words: Sequence[str], column: Column) -> Mask:
        whole = column.spelt(key(words))
        return whole if whole.any() or not column.words.issuperset(words) else column.holding(" ".join(words))

    @staticmethod
    def _is_filler(word: str, column: Column) -> bool:
        return (word in FUNCTION_WORDS and len(word) > 1) or word in _TITLES or stem(word) in column.name_stems

    def in_column(self, said: str, place: int, fits: Sequence[Fit] = tuple(Fit)) -> Match | None:
        column, words = self.index.columns[place], terms(said)
        if not words:  # a cell such as "$$"
            values = np.array([value.strip() == said for value in column.values], bool)
            return Match(place, values[column.codes], Fit.WHOLE) if values.any() else None
        for fit in fits:
            if (values := self._values(words, column, fit)).any():
                return Match(place, values[column.codes], fit)
        return None

    def _across_columns(self, said: str, place: int, fit: Fit) -> Match | None:
        """Words that one row holds in several cells, as a first and a last name, or a brand and a model."""
        words = [word for word in terms(said) if word not in FUNCTION_WORDS]
        columns = [column for column in self.index.columns if column.kind in (Kind.TEXT, Kind.CODE)]
        if len(words) < 2 or not columns:
            return None
        rows = np.ones(self.index.size, bool)
        for word in words:
            rows &= np.logical_or.reduce([self._holding(word, column, fit)[column.codes] for column in columns])
            if not rows.any():
                return None
        return Match(place, rows, fit, spread=True)

    def _candidates(self, said: str, ranked: Sequence[int]) -> Iterator[Match | None]:
        columns, (expected, *others) = self.index.columns, ranked
        # A column that shares values with the expected one, as "to" does with "from", means something else.
        others = [place for place in others if columns[place].keys.isdisjoint(columns[expected].keys)]
        if not any(character.isalpha() for character in said):
            others = [place for place in others if place in self.index.label_columns]
        yield self.in_column(said, expected, (Fit.WHOLE, Fit.PART, Fit.FORM))
        for fit in (Fit.WHOLE, Fit.PART, Fit.FORM):
            yield from (self.in_column(said, place, (fit,)) for place in others)
        yield self._across_columns(said, expected, Fit.FORM)
        yield from (self.in_column(said, place, (Fit.TYPO,)) for place in (expected, *others))
        yield self._across_columns(said, expected, Fit.TYPO)
        yield self.in_column(said, expected, (Fit.DOUBTFUL,))

    def find(self, said: str, ranked: Sequence[int]) -> Match | None:
        """The closest match, trying the columns in the order given."""
        return next(filter(None, self._candidates(said, ranked)), None)
