"""Lists of rows and values, cut to a length that reads well."""

from collections.abc import Sequence

import numpy as np

from tod_demo.models.open_kb.phrases import Phrase, Phrases, joined, text_of
from tod_demo.models.open_kb.retrieve import Rows

MOST_ITEMS, MOST_WORDS = 20, 44
_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def spelt(count: int) -> str:
    return _SMALL[count] if count < len(_SMALL) else f"{count:,}"


def cut(items: Sequence[Phrase], count: int) -> tuple[Phrase, int]:
    """The first of `count` items, joined, and how many that is."""
    words = np.cumsum([len(text_of(item).split()) for item in items[:MOST_ITEMS]])
    shown = max(1, int((words <= MOST_WORDS).sum()))
    rest: list[Phrase] = [[f"{count - shown:,} more"]] if count > shown else []
    return joined([*items[:shown], *rest]), shown


def named_rows(
    phrases: Phrases, rows: Rows, columns: Sequence[int] = (), optional: Sequence[int] = ()
) -> tuple[Phrase, tuple[int, ...]]:
    """Rows by name, and which of them made the cut.

    Each comes with its cells of `columns`, with one that tells namesakes apart, and with `optional` if all still fit.
    """
    index, first = phrases.index, rows[:MOST_ITEMS].tolist()

    def distinct(places: Sequence[int]) -> int:
        return len({tuple(index.cell(row, place) for place in (*index.label_columns, *places)) for row in first})

    if distinct(columns) < len(first):
        columns = [*columns, max(range(len(index.columns)), key=lambda place: distinct([*columns, place]))]
    for places in ([*columns, *optional], columns):
        phrase, shown = cut([phrases.name(row, places, labelled=row == first[0]) for row in first], len(rows))
        if shown == len(rows):
            break
    return phrase, tuple(first[:shown])
