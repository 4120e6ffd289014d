"""One column, indexed by its distinct values: their words, their kind and their order."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from datetime import date
from enum import IntEnum, auto
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tod_demo.models.open_kb import moments, numbers
from tod_demo.models.open_kb.moments import Span
from tod_demo.models.open_kb.words import fold, spaced, spelt_out, squash, stem, terms, unjoin

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

SAMPLE_SIZE = 60
_BLANKS = frozenset({"", "-", "–", "—", "?", "n/a", "tbc", "tbd", "tba", "unknown", "null", "nan"})
_YES = frozenset({"yes", "y", "true", "1", "✓", "✔", "x", "allowed", "available", "included"})
_NO = frozenset({"no", "n", "false", "0", "✗", "✘", "none", "not allowed", "unavailable"})


_STREET = re.compile(r"\d+[a-z]? ([^\W\d]{2,}) [^\W\d]")
_SCALES = (
    "low|medium mid moderate normal|high|critical urgent",
    "cheap budget $ £ €|moderate mid $$ ££ €€|expensive $$$ £££ €€€|luxury $$$$ ££££ €€€€",
    "easy beginner|medium moderate intermediate|hard difficult advanced|expert",
    "xs|s small|m medium|l large|xl|xxl",
)
_RANKS = [{word: rank for rank, words in enumerate(scale.split("|")) for word in words.split()} for scale in _SCALES]


class Kind(IntEnum):
    TEXT = 0
    CODE = auto()
    NUMBER = auto()
    YEAR = auto()
    DATE = auto()
    TIME = auto()
    WEEKDAY = auto()
    FLAG = auto()


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _BLANKS


def read_flag(cell: str) -> bool | None:
    """What a cell such as "Yes", "FALSE" or "yes (on a lead)" answers."""
    word = re.split(r"(?<!\d)(?: ?[,(;:]| - )", cell.strip().lower())[0].strip()
    return True if word in _YES else False if word in _NO else None


class Column:
    """`values` are the distinct cells, sorted, so nothing here depends on the order of rows. `codes[row]` is a place
    in `values`; a mask over `values` becomes one over rows as `mask[codes]`.
    """

    def __init__(self, name: str, cells: tuple[str, ...]) -> None:
        self.name = name
        self.name_words = frozenset(terms(f"{unjoin(name)} {spelt_out(name)}"))
        self.name_stems = frozenset(map(stem, self.name_words))
        self.values = sorted(set(cells))
        places = {value: place for place, value in enumerate(self.values)}
        self.codes = np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))
        self.blank = np.fromiter(map(is_blank, self.values), bool, len(self.values))
        filled = np.flatnonzero(~self.blank)
        self.sample = [self.values[place] for place in filled[:: len(filled) // SAMPLE_SIZE + 1]]
        self.distinctness = len(filled) / max(1, int((~self.blank)[self.codes].sum()))
        self.kind = self._kind()

        # A line of words for each value: searching one string is quick to prepare, and small.
        self._text = spaced(" " + " \n ".join(value.replace("\n", " ") for value in self.values) + " ")
        self._line_ends = np.cumsum([len(line) + 1 for line in self._text.split("\n")])
        self._keys = f"\n{squash(self._text)}\n"
        self.words = frozenset(self._text.split())
        self.keys = frozenset(self._keys.split("\n")) - {""}

    def _kind(self) -> Kind:
        def mostly(read: Callable[[str], object], share: float = 0.7) -> bool:
            return sum(read(value) is not None for value in self.sample) >= share * len(self.sample) > 0

        if mostly(read_flag, 0.6) and (len(self.sample) > 1 or self.sample != ["1"]) and not self._has_other_digits():
            return Kind.FLAG
        if mostly(moments.read_time):
            return Kind.TIME
        if mostly(moments.read_weekday):
            return Kind.WEEKDAY
        if mostly(lambda value: moments.read_date(value, day_first=False)):
            return Kind.DATE
        if mostly(re.compile(r"(1[5-9]|20)\d\d").fullmatch, 0.9):
            return Kind.YEAR
        if mostly(numbers.read_amount) and not self._holds_addresses():
            return Kind.NUMBER
        return Kind.CODE if mostly(re.compile(r"\S*[\d@]\S*( \S*\d\S*)*").fullmatch) else Kind.TEXT

    def _holds_addresses(self) -> bool:
        """ "5 Mill Road" starts like "5 per night", but the words after an address's number keep changing."""
        streets = {found[1].lower() for value in self.sample if (found := _STREET.match(value))}
        return len(streets - numbers.UNITS.keys() - {"per", "each", "for"}) >= len(self.sample) / 2

    def _has_other_digits(self) -> bool:
        return any(value.isdigit() and read_flag(value) is None for value in self.sample)

    def holding(self, phrase: str) -> Mask:
        """The values in which the words of `phrase` stand together."""
        mask = np.zeros(len(self.values), bool)
        found = [match.start() for match in re.finditer(re.escape(f" {phrase} "), self._text)]
        mask[np.searchsorted(self._line_ends, found, side="right")] = True
        return mask

    def spelt(self, key: str) -> Mask:
        """The values that have this `words.key`."""
        mask = np.zeros(len(self.values), bool)
        if key in self.keys:
            found = [match.start() for match in re.finditer(f"\n{re.escape(key)}(?=\n)", self._keys)]
            mask[np.searchsorted(self._key_ends, found, side="right")] = True
        return mask

    @cached_property
    def _key_ends(self) -> NDArray[np.int64]:
        return np.cumsum([len(line) + 1 for line in self._keys[1:].split("\n")])

    @cached_property
    def vocabulary(self) -> list[str]:
        """The words that may be misspelt, sorted. Digits never are."""
        return sorted(word for word in self.words if word.isalpha())

    def starting(self, prefix: str) -> list[str]:
        return self.vocabulary[bisect_left(self.vocabulary, prefix) : bisect_left(self.vocabulary, prefix + "\uffff")]

    @cached_property
    def lists_things(self) -> bool:
        return self.kind == Kind.TEXT and any(re.search(r"[,;/|&]| and ", value) for value in self.sample)

    @cached_property
    def flags(self) -> list[bool | None]:
        return [read_flag(value) for value in self.values]

    @cached_property
    def decimal_comma(self) -> bool:
        return numbers.uses_decimal_comma(self.values)

    @cached_property
    def unit(self) -> str:
        """The unit that numbers are compared in: the commonest among the cells, or else the header's."""
        amounts = (numbers.read_amount(value) for value in self.sample)
        units = Counter(amount.unit for amount in amounts if amount and amount.unit)
        if units:
            return "min" if "m" in units and units.keys() & {"min", "h"} else units.most_common(1)[0][0]
        return next((word for word in terms(unjoin(self.name))[::-1] if word in numbers.UNITS), "")

    @cached_property
    def measure(self) -> str:
        """What its numbers measure, such as "length" or "money", if the cells or the header tell."""
        if self.kind != Kind.NUMBER:
            return ""
        has_currency = any(sign in text for text in (self.name, *self.sample) for sign in "$£€")
        return "money" if has_currency else numbers.UNITS.get(self.unit, ("",))[0]

    @cached_property
    def day_first_readings(self) -> tuple[bool, ...]:
        return moments.day_first_readings(self.values) if self.kind == Kind.DATE else (False,)

    @cached_property
    def _ranks(self) -> dict[str, int]:
        """The scale of words that the column uses, such as easy, medium and hard, if any."""
        used = {value.strip().lower() for value in self.sample}
        return next((ranks for ranks in _RANKS if used and used <= ranks.keys()), {})

    @cached_property
    def _orders(self) -> dict[bool, Floats]:
        return {
            day_first: np.array([self._read(value, day_first) for value in self.values], float)
            for day_first in self.day_first_readings
        }

    def order(self, reading: int = 0) -> Floats:
        """A number for each value, NaN where it has none. `reading` -1 is the other way to read unclear dates."""
        return self._orders[self.day_first_readings[reading]]

    def _read(self, value: str, day_first: bool) -> float | None:
        match self.kind:
            case Kind.DATE:
                span = moments.read_spoken_date(value, day_first, date.min) if value[:1].isdigit() else None
                span = span or moments.read_date(value, day_first)
                return span.low if span else None
            case Kind.TIME:
                return moments.read_time(value)
            case Kind.WEEKDAY:
                return moments.read_weekday(value)
        if self._ranks:
            return self._ranks.get(value.strip().lower())
        amount = numbers.read_amount(value, self.decimal_comma, whole=self.kind == Kind.CODE)
        return amount.in_unit(self.unit) if amount else None

    def span(self, said: str, following: str = "", reading: int = 0) -> Span | None:
        """Where the user's words fall in `order`. A unit may be in `following`, the rest of the message."""
        match self.kind:
            case Kind.DATE:
                return moments.read_spoken_date(said, self.day_first_readings[reading], date.today())
            case Kind.TIME:
                return moments.read_spoken_time(said + following, np.nanmin(self.order()), np.nanmax(self.order()))
            case Kind.WEEKDAY:
                near = {"today": 0, "tonight": 0, "tomorrow": 1}.get(said.lower())
                day = moments.read_weekday(said) if near is None else (date.today().weekday() + near) % 7
                return Span(5, 6) if "weekend" in said.lower() else None if day is None else Span(day, day)
        if self.kind == Kind.YEAR and (
            decade := re.fullmatch(r"(\d\d)?(\d0)'?s", fold(said + following[:2]).strip("?. "))
        ):
            start = 100 * int(decade[1] or (19 if decade[2] > "20" else 20)) + int(decade[2])
            return Span(start, start + 9)
        if self._ranks:
            rank = self._ranks.get(said.lower())
            return None if rank is None else Span(rank, rank)
        amount = numbers.read_spoken_amount(said + following, self.decimal_comma)
        return Span(amount.in_unit(self.unit), amount.in_unit(self.unit)) if amount else None

    @cached_property
    def sample_range(self) -> tuple[float, float]:
        """The lowest and highest of the sampled numbers, for telling which column a number is about."""
        amounts = [amount.value for value in self.sample if (amount := numbers.read_amount(value))]
        return (min(amounts), max(amounts)) if amounts and self.kind in (Kind.NUMBER, Kind.YEAR) else (np.inf, -np.inf)
