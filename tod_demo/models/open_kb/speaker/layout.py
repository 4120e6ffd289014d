"""Whether a table is of a kind that the speaker has learned, and how its columns are then read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from tod_demo.corpora.incar import DAYS
from tod_demo.models.kb_retriever.domains import TODAY
from tod_demo.models.kb_retriever.text import Words
from tod_demo.models.open_kb.words import key, terms, unjoin

CLOSE = 0.8  # the cosine between two column names that mean the same
WEEK = frozenset(range(len(DAYS)))
_FROM_TODAY = {"today": 0, "tonight": 0, "now": 0, "currently": 0, "tomorrow": 1}
_PERIODS = {"weekend": frozenset({5, 6})} | dict.fromkeys(("week", "weeks", "weekly", "days", "next", "7"), WEEK)
_TWO_DAYS = frozenset({"two", "2", "48"})


@dataclass(frozen=True)
class Style:
    """What was learned about one kind of table. `subject` names a row, and `measure` is a number to minimise.

    `spoken` are the only words that its replies may spell; `heard` are those that its users wrote; `conditions` are
    the words of its day columns. A line of `follows` is a word or kind of slot, then all that have come next.
    """

    columns: Sequence[str]
    subject: str
    measure: str | None
    spoken: Sequence[str] = ()
    heard: Sequence[str] = ()
    conditions: Sequence[str] = ()
    follows: Sequence[str] = ()
    hints: Sequence[Sequence[str]] = ()

    @cached_property
    def successors(self) -> dict[str, frozenset[str]]:
        return {before: frozenset(after) for before, *after in map(str.split, self.follows)}


@dataclass(frozen=True)
class Field:
    """Something to point at: a cell of column `place`, or, if a `heading`, the weekday in that column's name."""

    name: str
    place: int
    day: int | None = None
    heading: bool = False


@dataclass(frozen=True)
class Layout:
    """`subject` is a place in `fields`; `places` are all the table's columns that the style knows."""

    style: Style
    fields: tuple[Field, ...]
    subject: int
    places: frozenset[int]
    today: int | None

    @property
    def weekly(self) -> bool:
        return self.fields[-1].heading

    def texts(self, cells: Sequence[str]) -> list[str]:
        return [DAYS[field.day or 0] if field.heading else cells[field.place] for field in self.fields]

    def day(self, word: str) -> int | None:
        """The one day that a word stands for, in a table with columns for each day."""
        if self.today is not None and word in _FROM_TODAY:
            return (self.today + _FROM_TODAY[word]) % len(DAYS)
        return DAYS.index(word) if self.weekly and word in DAYS else None

    def days(self, said: Sequence[str]) -> frozenset[int]:
        """The days that `said` names, one by one or as a period."""
        named = frozenset(day for day in map(self.day, said) if day is not None)
        periods = [_PERIODS[word] for word in said if word in _PERIODS and self.weekly]
        if self.today is not None and _TWO_DAYS.intersection(said):
            periods.append(frozenset({self.today, (self.today + 1) % len(DAYS)}))
        return named or min(periods, key=len, default=named)

    def days_wanted(self, history: Sequence[Words]) -> frozenset[int]:
        """The days of the user's latest message that names any."""
        return next(filter(None, map(self.days, history[::-2])), frozenset())


def _spelling(name: str) -> str:
    return " ".join(terms(unjoin(name)))


def _places(style: Style, columns: Sequence[str], embed: Callable[[Sequence[str]], Tensor]) -> list[int] | None:
    """The table's column for each of the style's, if every one has a close one of its own."""
    names = [_spelling(name) for name in columns]
    closeness = torch.cosine_similarity(embed(style.columns)[:, None], embed(names)[None], dim=2)
    keys = [key(name.split()) for name in names]
    closeness += torch.tensor([[key(own.split()) == other for other in keys] for own in style.columns])
    best, places = closeness.max(1)
    return places.tolist() if best.min() >= CLOSE and len(set(places.tolist())) == len(places) else None


def lay_out(style: Style, places: Sequence[int], first_row: Sequence[str]) -> Layout:
    """Columns that differ only by a weekday share a name, so what is learned for one day holds for all."""
    fields, today = [], None
    headings: dict[str, Field] = {}
    for name, place in zip(style.columns, places, strict=True):
        first, _, rest = name.partition(" ")
        if first in DAYS:
            fields.append(Field(rest, place, DAYS.index(first)))
            headings.setdefault(first, Field("day", place, DAYS.index(first), heading=True))
        elif name == TODAY:
            stated = first_row[place].strip().lower()[:3] if first_row else ""
            today = next((number for number, day in enumerate(DAYS) if day[:3] == stated), None)
        else:
            fields.append(Field(name, place))
    subject = [field.name for field in fields].index(style.subject)
    return Layout(style, (*fields, *headings.values()), subject, frozenset(places), today)


def recognise(
    styles: Sequence[Style], columns: Sequence[str], first_row: Sequence[str], embed: Callable[[Sequence[str]], Tensor]
) -> Layout | None:
    """A table may have columns of its own too, but no more of them than known ones."""
    for style in styles:
        if len(style.columns) <= len(columns) <= 2 * len(style.columns) and (places := _places(style, columns, embed)):
            return lay_out(style, places, first_row)
    return None
