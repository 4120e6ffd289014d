"""Entity F1 and consistency, on tokens in which each entity is one token."""

from collections.abc import Collection, Iterable, Sequence, Set
from typing import NamedTuple


class Counts(NamedTuple):
    right: int
    wrong: int
    missed: int


def count(reply: Iterable[str], gold: Set[str], lexicon: Set[str]) -> Counts:
    """One turn. A wrong entity is a distinct token that is in `lexicon` and is not gold."""
    said = set(reply)
    return Counts(len(said & gold), len((said & lexicon) - gold), len(gold - said))


def micro_f1(turns: Collection[Counts]) -> float:
    """From 0 to 100, with the counts pooled."""
    right = sum(turn.right for turn in turns)
    return 200 * right / (2 * right + sum(turn.wrong + turn.missed for turn in turns)) if right else 0.0


def supporting_row(rows: Sequence[Set[str]], dialogue: Iterable[str]) -> Set[str]:
    """Qin et al.'s distant label: the row with most values in the whole dialogue, or the first of equals."""
    said = set(dialogue)
    return max(rows, key=lambda row: len(row & said), default=frozenset())


def consistent(reply: Iterable[str], row: Set[str], lexicon: Set[str]) -> bool | None:
    """Whether all of the reply's entities are in `row`. None if it has fewer than two."""
    said = lexicon & set(reply)
    return said <= row if len(said) > 1 else None
