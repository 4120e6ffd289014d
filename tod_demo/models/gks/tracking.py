"""Follow which entity a conversation is about, and what is being asked of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tod_demo.models.gks.index import Index, Scope
from tod_demo.models.gks.names import FIRM, KINDS, PART, Mention
from tod_demo.models.gks.words import split, terms

REMEMBERED_TURNS = 60
WHICH = "Which one do you mean"
_WHEREABOUTS = re.compile(r"\b(?:in|near|around|close to|next to)\s+(?:the\s+)?$", re.IGNORECASE)
_PROPER_NAME = re.compile(
    r"\b(?i:at|does|is|(?:what|how) about|and)\s+(?i:the\s+)?([A-Z][\w'’-]+(?: [A-Z0-9][\w'’-]*)*|\w+-\d+)"
)


@dataclass(frozen=True)
class Sighting:
    """An entity's latest mention, `age` turns before the present one."""

    scope: Scope
    age: int
    strength: float


def _heard(text: str, age: int, index: Index, seen: dict[str, tuple[int, float]]) -> dict[str, float]:
    """The entities that one turn names. A doubtful mention counts if it recalls an entity, or none is known yet."""
    heard: dict[str, float] = {}
    for mention in index.mentions(text):
        recalled = sorted((name for name in mention.names if name in seen), key=lambda name: seen[name][0])
        latest = [name for name in recalled if seen[name][0] == seen[recalled[0]][0]]
        strength = mention.strength
        if age and _WHEREABOUTS.search(text[: mention.start]):
            strength = min(strength, PART)  # "a hotel in Chinatown" is not about Chinatown
        if strength >= FIRM or (strength >= PART - 0.1 and (recalled or not seen)):
            for name in latest or mention.names:
                heard[name] = max(strength, heard.get(name, 0))
    return heard


def track(history: Sequence[str], index: Index) -> list[Sighting]:
    """The entities named so far, the likeliest to be meant first: the latest, and of those the most clearly named."""
    seen: dict[str, tuple[int, float]] = {}
    for age, text in reversed(list(enumerate(history[: -REMEMBERED_TURNS - 1 : -1]))):
        if age % 2 and (text in index.answers or text.startswith(WHICH)):
            continue  # the names in an entry or in a list of choices do not change the subject
        if age % 2 == 0 and len(index.domains) == 1 and stranger(text, index):
            seen.clear()
        seen |= {name: (age, strength) for name, strength in _heard(text, age, index, seen).items()}
    sightings = [Sighting(scope, *seen[name]) for name in seen for scope in index.scopes_of[name]]
    return sorted(sightings, key=lambda one: (one.age + 6 * (one.strength < FIRM), -one.strength))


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
