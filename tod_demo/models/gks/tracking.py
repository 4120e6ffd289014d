"""Follow which entity a conversation is about, and what is being asked of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tod_demo.models.gks.index import Index, Scope
from tod_demo.models.gks.names import FIRM, KINDS, PART, WHOLE, Mention
from tod_demo.models.gks.words import split, terms

REMEMBERED_TURNS = 60
DOUBT_IN_TURNS = 10
WHICH = "Which one do you mean"
_WHEREABOUTS = r"(?i)\b(?:(?<!interested )in|near|around|close to|next to|address is|located (?:at|on))\s+(?:the\s+)?"
_OFFERED = re.compile(r"\b(?:recommend|suggest|called|named|how about)\s+(?:the\s+)?$", re.IGNORECASE)
_PROPER_NAME = re.compile(
    r"\b(?i:at|does|is|(?:what|how) about|and)\s+(?i:the\s+)?([A-Z][\w'’-]+(?: [A-Z0-9][\w'’-]*)*|\w+-\d+)"
)


@dataclass(frozen=True)
class Sighting:
    """An entity's latest mention, `age` turns before the present one."""

    scope: Scope
    age: int
    strength: float


def _rank(age: int, strength: float) -> tuple[int, float]:
    return age + DOUBT_IN_TURNS * (strength < FIRM), -strength


def _subjects(text: str, index: Index, places: set[str]) -> list[Mention]:
    """The mentions that an earlier turn is about: "a hotel in Chinatown" is not about Chinatown. Adds to `places`."""
    mentions = index.mentions(text)
    offered = [one for one in mentions if one.strength >= FIRM and _OFFERED.search(text[: one.start])]
    for mention in mentions:
        gap = r"(?:\w+ )?" if mention.strength < WHOLE else ""
        if re.search(rf"{_WHEREABOUTS}{gap}$", text[: mention.start]):
            places.update(mention.names)
    places.difference_update(name for mention in offered for name in mention.names)
    return [
        replace(one, strength=min(one.strength, PART))
        if places.issuperset(one.names) or (offered and one.start < offered[0].start)
        else one
        for one in mentions
    ]


def _heard(mentions: Sequence[Mention], seen: dict[str, tuple[int, float]]) -> dict[str, float]:
    """The entities that one turn names. A doubtful mention counts if it recalls an entity, or none is known yet."""
    heard: dict[str, float] = {}
    for mention in mentions:
        recalled = sorted((name for name in mention.names if name in seen), key=lambda name: seen[name][0])
        latest = [name for name in recalled if seen[name][0] == seen[recalled[0]][0]]
        if mention.strength >= FIRM or (mention.strength >= PART - 0.1 and (recalled or not seen)):
            for name in latest or mention.names:
                heard[name] = max(mention.strength, heard.get(name, 0))
    return heard


def track(history: Sequence[str], index: Index) -> list[Sighting]:
    """The entities named so far, the likeliest to be meant first: the latest, and of those the most clearly named."""
    seen: dict[str, tuple[int, float]] = {}
    places: set[str] = set()
    for age, text in reversed(list(enumerate(history[: -REMEMBERED_TURNS - 1 : -1]))):
        if age % 2 and (text in index.answers or text.startswith(WHICH)):
            continue  # the names in an entry or in a list of choices do not change the subject
        if age % 2 == 0 and len(index.domains) == 1 and stranger(text, index):
            seen.clear()
        asked = not age or (age % 2 == 0 and history[-age] in index.answers)  # "Can I smoke in X?" is about X
        for name, strength in _heard(index.mentions(text) if asked else _subjects(text, index, places), seen).items():
            seen[name] = min((age, strength), seen.get(name, (age, strength)), key=lambda when: _rank(*when))
    sightings = [Sighting(scope, *seen[name]) for name in seen for scope in index.scopes_of[name]]
    return sorted(sightings, key=lambda one: _rank(one.age, one.strength))


def _firm(text: str, index: Index) -> list[Mention]:
    return [mention for mention in index.mentions(text) if mention.strength >= FIRM]


def stranger(message: str, index: Index) -> str:
    """The name that `message` asks about, if it is none that the FAQ knows: "Does the Ritz allow dogs?"."""
    if not index.scopes_of or _firm(message, index):
        return ""
    if sibling := next((mention for mention in index.mentions(message) if not mention.names), None):
        return message[sibling.start : sibling.end]
    if not re.search(r"\?|\b(?:what|how) about\b", message, re.IGNORECASE):
        return ""
    for found in _PROPER_NAME.finditer(message):
        words = [word.text for word in split(found[1])]
        named = any(mention.start < found.end() and found.start(1) < mention.end for mention in index.mentions(message))
        if not named and not all(word in KINDS or index.knows(word) for word in words):
            return found[1]
    return ""


def question(history: Sequence[str], index: Index, entity: str = "") -> str:
    """What is being asked, with shortened names in full. A turn that is only a name repeats the question before it."""
    for age, message in enumerate(history[: -REMEMBERED_TURNS - 1 : -2]):
        rest = message
        for mention in reversed(_firm(message, index)):
            message = message[: mention.start] + ("it" if age else mention.names[0]) + message[mention.end :]
            rest = rest[: mention.start] + rest[mention.end :]
        if set(terms(rest)) - set(terms(entity)) - KINDS or (not age and set(terms(message)) <= KINDS):
            return message
    return history[-1]
