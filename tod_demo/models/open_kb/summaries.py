"""Sentences about many rows at once: counts, totals and the values of a column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tod_demo.models.open_kb.arithmetic import Uncountable, total
from tod_demo.models.open_kb.headers import Form, plural
from tod_demo.models.open_kb.listing import MOST_ITEMS, cut, spelt
from tod_demo.models.open_kb.phrases import Phrase, Phrases, joined
from tod_demo.models.open_kb.retrieve import Result


@dataclass(frozen=True)
class Answer:
    """`shown` are the rows that it names. If not `found`, it says that the table has no answer."""

    phrase: Phrase
    shown: tuple[int, ...] = ()
    asks_back: bool = False
    found: bool = True


class Summaries:
    def __init__(self, result: Result, phrases: Phrases) -> None:
        self.result, self.query, self.rows = result, result.query, result.rows
        self.phrases, self.index = phrases, phrases.index
        given = {*self.index.name_columns, *(c.column for c in self.query.constraints if c.names == 1)}
        self.asked = [place for place in self.query.asked if place not in given]
        self.applied = [constraint for constraint, _ in result.steps if constraint]
        self.filters = [c for c in self.applied if c.column is not None and c.column not in self.index.name_columns]

    def count(self) -> Answer:
        count, (one, many) = len(self.rows), (self.phrases.thing, self.phrases.things)
        if len(self.asked) == 1 and not self.applied:
            label = self.phrases.headers[self.asked[0]].label
            count = len(self._tally(self.asked[0]))
            one, many = label, f"different {plural(label)}"
        counted = f"is 1 {one}" if count == 1 else f"are {count} {many}"
        return Answer([f"There {counted}{self.phrases.relative(self.applied, count != 1)}."])

    def total(self, average: bool) -> Answer:
        sentences: list[Phrase] = []
        for place in self.asked:
            try:
                found = total(self.index.columns[place], self.rows, average)
            except Uncountable as reason:
                return Answer([str(reason)], found=False)
            header = self.phrases.headers[place]
            label = {Form.COUNTED: f" number of {header.label}", Form.VERB: f" for “{header.label}”"}.get(header.form)
            rows = f"{spelt(found.counted)} {self.phrases.things}{self.phrases.relative(self.applied, True)}"
            kind = "average" if average else "total"
            left_out = len(self.rows) - found.counted
            sentences.append(
                [
                    f"The {kind}{label or ' ' + header.label} is {'about ' * found.rounded}",
                    *self.phrases.with_unit(found.text, place),
                    f", over the {rows}" + f" (leaving out {spelt(left_out)} without a number)" * bool(left_out) + ".",
                ]
            )
        return Answer(joined(sentences, " ", " "))

    def _tally(self, place: int) -> list[tuple[int, int]]:
        """For each value of the column, whatever its case, how many rows have it and the first; the commonest first."""
        column = self.index.columns[place]
        counts, firsts = Counter[str](), dict[str, int]()
        for code, first, count in zip(
            *np.unique(column.codes[self.rows], return_index=True, return_counts=True), strict=True
        ):
            if not column.blank[code]:
                value = column.values[code].strip().casefold()
                counts[value] += int(count)
                firsts.setdefault(value, int(self.rows[first]))
        return [(count, firsts[value]) for value, count in counts.most_common()]

    def _listed(self, rows: Sequence[int], place: int) -> Phrase:
        return cut([self.phrases.value(row, place) for row in rows[:MOST_ITEMS]], len(rows))[0]

    def commonest(self, place: int) -> Answer:
        tally, label = self._tally(place), self.phrases.headers[place].label
        if not tally or (tally[0][0] == 1 and len(tally) > 1):
            return Answer([f"No {label} comes up more than once."])
        best = [value for count, value in tally if count == tally[0][0]]
        start = (
            f"The most common {label} is " if len(best) == 1 else f"{spelt(len(best))} tie for most common {label}: "
        )
        end = f", with {tally[0][0]} {self.phrases.things}{' each' * (len(best) > 1)}."
        return Answer([start, *self._listed(best, place), end])

    def values(self, place: int) -> Answer:
        values, header = [value for _, value in self._tally(place)], self.phrases.headers[place]
        noun = plural(header.label) if header.form == Form.NOUN else f"values of “{header.label}”"
        start = f"There are {spelt(len(values))} {noun}: " if len(values) > 1 else f"The only {header.label} is "
        return Answer([start, *self._listed(values, place), "."])
