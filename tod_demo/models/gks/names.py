"""Find entities' names in a text: whole, shortened, misspelt or misheard."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process

from tod_demo.models.gks.words import FUNCTION_WORDS, Familiarity, Word, split

WHOLE, SHORT, STRONG, FIRM, PART, WEAK = 1.0, 0.95, 0.85, 0.79, 0.75, 0.55
MAX_WORDS = 10
MAX_SHARING = 4
MIN_FUZZY_LETTERS = 5
KINDS = frozenset(
    re.findall(
        r"\w+",
        "the and hotel hotels motel inn hostel lodge suites guest guesthouse house bed breakfast restaurant bar cafe "
        "bistro grill kitchen pizzeria museum ltd inc",
    )
)
BEFORE_A_NAME = frozenset(["about", "at", "does", "meant"])
BEFORE_A_RARE_NAME = frozenset(["and", "is", "the"])
STREETS = frozenset(["st", "road", "rd", "avenue", "ave", "boulevard", "blvd", "lane", "drive", "district", "area"])
_QUALIFIER = re.compile(r",| [-–] | \(| by | at ", re.IGNORECASE)
_SOUNDS = [
    (re.compile(letters), sound)
    for letters, sound in {
        "ph": "f",
        "c(?=[eiy])|z": "s",
        "ck|c(?!h)|q": "k",
        "[aeiouy]+": "a",
        r"(.)\1": r"\1",
    }.items()
]


@dataclass(frozen=True)
class Mention:
    """Characters `start` to `end` name one of `names`. `strength` runs from 0 to 1, the whole name exactly.

    There are no `names` for a sibling that is not in the index, such as "Plan C" beside "Plan A" and "Plan B".
    """

    names: tuple[str, ...]
    start: int
    end: int
    strength: float


def _sound(letters: str) -> str:
    for pattern, sound in _SOUNDS:
        letters = pattern.sub(sound, letters)
    return letters


def _codes(words: Iterable[str]) -> str:
    return "".join(character for word in words for character in word if character.isdigit())


def _trimmed(words: list[str]) -> list[str]:
    inner = [position for position, word in enumerate(words) if word not in KINDS]
    return words[inner[0] : inner[-1] + 1] if inner else words


def _forms(name: str, common: Callable[[str], bool]) -> Iterator[tuple[list[str], float]]:
    """The ways to say `name`, each with how surely it means that entity."""
    words = [word.text for word in split(name)][:MAX_WORDS]
    head = [word.text for word in split(_QUALIFIER.split(name)[0])][:MAX_WORDS]
    for whole, strength in ((words, WHOLE), (head, SHORT)):
        bare = whole[1:] if whole[:1] == ["the"] and whole[1:] else whole
        if whole != words and KINDS.issuperset(bare):
            continue
        if len(bare) == 1 and bare[0] in FUNCTION_WORDS:
            yield bare, WEAK
        elif len(bare) == 1 and bare != words and common(bare[0]):
            yield from ((bare, PART), (whole, STRONG if bare != whole else PART))
        else:
            yield bare, strength
    core = _trimmed(head)
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            part = words[start:end]
            telling = [word for word in part if word not in KINDS and word not in FUNCTION_WORDS and not word.isdigit()]
            coded = start == 0 and end == len(words) - 1 and (words[-1].isdigit() or len(words[-1]) == 1)
            if (len("".join(telling)) < 3 and not coded) or {part[0], part[-1]} & FUNCTION_WORDS:
                continue
            rare, leading = not all(map(common, telling)), part[:1] == core[:1]
            if _trimmed(part) == core and (rare or len(part) > 1):
                yield part, SHORT if rare and len(part) > 1 else STRONG
            elif leading and rare and len(part) > 1:
                yield part, STRONG
            else:
                yield part, PART if coded or _trimmed(part) == core or rare + leading + (len(part) > 1) >= 2 else WEAK
    if core != head:
        for kind in KINDS.intersection(head) - {"the", "and"}:
            yield from (([*core, kind], SHORT), ([kind, *core], STRONG))


class Names:
    """An index of names. Without `familiarity` every word is an everyday one, so only clear mentions are found."""

    def __init__(
        self, names: Iterable[str], familiarity: Callable[[str], Familiarity] = lambda word: Familiarity.COMMON
    ) -> None:
        self._familiarity = familiarity
        forms: dict[str, dict[str, float]] = defaultdict(dict)
        self._spelling: dict[str, list[str]] = {}
        for name in names:
            for words, strength in _forms(name, self._common):
                key = "".join(words)
                forms[key][name] = max(strength, forms[key].get(name, 0))
                self._spelling[key] = words
        self._forms: dict[str, tuple[tuple[str, ...], float]] = {}
        for key, strengths in forms.items():
            best = max(strengths.values())
            if key and (best >= SHORT or len(strengths) <= MAX_SHARING):
                owners = tuple(name for name, strength in strengths.items() if best < SHORT or strength == best)
                self._forms[key] = (owners, min(strengths[name] for name in owners))
        self._shared = {key for key, strengths in forms.items() if len(strengths) > MAX_SHARING}
        self._fuzzy = [key for key, (_, best) in self._forms.items() if best >= PART and len(key) >= MIN_FUZZY_LETTERS]

    def _common(self, word: str) -> bool:
        return self._familiarity(word) == Familiarity.COMMON

    def _likeness(self, span: list[Word], key: str) -> float:
        """How surely `span` is a slip for `key`. Numbers and lone letters are never slips, nor is an everyday word."""
        said, meant = [word.text for word in span], self._spelling[key]
        letters = "".join(said)
        if _codes(said) != _codes(meant) or any(len(meant[end]) == 1 and said[end] != meant[end] for end in (0, -1)):
            return 0
        if letters == f"{key}s":
            return 0.98
        odd = [word for word in said if word not in meant]
        homophone = _sound(letters) == _sound(key)
        if FUNCTION_WORDS.intersection(odd if not homophone else {said[0], said[-1]}.intersection(odd)):
            return 0
        if len(said) == 1 and self._familiarity(letters) >= (
            Familiarity.COMMON if span[0].marked else Familiarity.RARE
        ):
            return 0
        likeness = fuzz.ratio(letters, key) / 100
        if homophone:
            likeness = (1 + likeness) / 2
        needed = 0.88 if all(map(self._common, odd)) else 0.8 if len(odd) == len(said) else 0.76
        telling = fuzz.ratio("".join(_trimmed(said)), "".join(_trimmed(meant))) / 100
        return likeness if likeness >= needed and telling >= 0.7 else 0

    def _matches(self, words: list[Word]) -> Iterator[tuple[int, int, str, float]]:
        spans = [(i, j) for i in range(len(words)) for j in range(i + 1, min(i + MAX_WORDS, len(words)) + 1)]
        letters = ["".join(word.text for word in words[i:j]) for i, j in spans]
        for (i, j), key in zip(spans, letters, strict=True):
            if key in self._forms and (j - i == 1 or self._forms[key][1] > WEAK or len(self._spelling[key]) > 1):
                yield i, j, key, 1.0
        short = [n for n, (i, j) in enumerate(spans) if j - i <= 6 and len(letters[n]) >= MIN_FUZZY_LETTERS]
        short = [n for n in short if letters[n] not in self._shared]  # a town in many names is no slip for one
        near = process.cdist(
            [letters[n] for n in short], self._fuzzy, scorer=fuzz.ratio, score_cutoff=74, dtype=np.uint8
        )
        for row, column in zip(*np.nonzero(near), strict=True):
            (i, j), key = spans[short[row]], self._fuzzy[column]
            if letters[short[row]] != key and (likeness := self._likeness(words[i:j], key)):
                yield i, j, key, likeness

    def _in_context(self, words: list[Word], start: int, end: int, key: str) -> float:
        """A part of a name is surer with a capital, after a word that often comes before a name, or all alone."""
        strength, everyday = self._forms[key][1], all(self._common(word.text) for word in words[start:end])
        if words[start].marked:
            return PART if strength == WEAK and everyday else STRONG
        before = words[start - 1].text if start else ""
        cued = before in BEFORE_A_NAME and (strength == PART or not everyday)
        if cued or (before in BEFORE_A_RARE_NAME and not everyday) or end - start == len(words):
            return FIRM
        return WEAK if everyday and end - start == 1 else strength

    def find(self, text: str) -> list[Mention]:
        """The mentions in order. Where they overlap, the one that accounts for the most letters is kept."""
        words = split(text)
        taken: set[int] = set()
        mentions = []
        for i, j, key, likeness in sorted(self._matches(words), key=lambda match: -len(match[2]) * match[3] ** 6):
            names, strength = self._forms[key]
            if taken.intersection(range(i, j)):
                continue
            if (strength < WHOLE or likeness < 1) and j < len(words) and words[j].text in STREETS:
                continue
            if WEAK < strength < WHOLE and _code_follows(text, words, j):
                mentions.append(Mention((), words[i].start, words[j].end, 0))
                taken.update(range(i, j))
                continue
            if strength < STRONG:
                if _part_of_another_name(text, words, i, j):
                    continue
                strength = self._in_context(words, i, j, key)
            taken.update(range(i, j))
            mentions.append(Mention(names, words[i].start, words[j - 1].end, strength - (1 - likeness) * 0.7))
        return sorted(mentions, key=lambda mention: mention.start)


def _joined(text: str, first: Word, second: Word) -> bool:
    return text[first.end : second.start] in (" ", "-")


def _code_follows(text: str, words: list[Word], end: int) -> bool:
    """Whether a number or a lone capital comes right after `words[:end]`, which end in no word like "hotel"."""
    if end == len(words) or words[end - 1].text in KINDS or not _joined(text, words[end - 1], words[end]):
        return False
    return text[words[end].start].isdigit() or (words[end].marked and len(words[end].text) == 1)


def _part_of_another_name(text: str, words: list[Word], start: int, end: int) -> bool:
    """The "Jade" of "Jade Garden" is not short for "Jade Ferry"."""
    return any(
        words[outer].marked and words[outer].text not in KINDS and _joined(text, words[first], words[first + 1])
        for outer, first in ((start - 1, start - 1), (end, end - 1))
        if 0 <= outer < len(words)
    )
