"""Messages that repeat the last FAQ question with one thing changed: "what about Elm Lodge?", "and for children?"."""

import re

from tod_demo.models.gks.embedder import Embedder
from tod_demo.models.gks.index import Index
from tod_demo.models.gks.names import KINDS
from tod_demo.models.gks.words import split, terms
from tod_demo.models.open_kb.faq.evidence import topic_words
from tod_demo.models.open_kb.words import stem

MOST_TOPIC_WORDS = 3
AKIN = 0.7
"""The cosine from which two words are taken to mean the same."""
_CORRECTING = frozenset(
    re.findall(r"\w+", "actually apologies got hang ive just mine mines n oops ours pls rather thanks wait wrong")
)
_LEAD = re.compile(
    r"\W*(?:(?:and|but|ok|okay|so|sorry|no|oops|thanks)\W+)*(?:and|n|(?:what|how) about|i meant?|same for)\s+(.+?)\W*",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"\b(?:what|when|where|who|which|why|how|if|is|are|do|does|can|will|should)\b", re.IGNORECASE)
_REJECTED = re.compile(r"\bnot (?:the )?\w+(?: \w+)?(?=,|\W*$)", re.IGNORECASE)  # "not the Max, the Mini"
_NO_QUESTION = re.compile(r"\b(?:(?:what|how) about|(?:it|mine|ours) is)\b", re.IGNORECASE)


def says_only(message: str, name: str) -> bool:
    """Whether `message` has no topic but `name`."""
    rest = set(terms(message)) - {word.text + end for word in split(name) for end in ("", "s")}
    return rest <= _CORRECTING | KINDS and not _CLAUSE.search(_NO_QUESTION.sub("", message))


def lone_entity(message: str, index: Index) -> str:
    """The entity that `message` names and says nothing of. Any part of a name will do then: "mine's the small one"."""
    message = _REJECTED.sub("", message)
    mentions = index.mentions(message)
    if len(mentions) == 1 and len(mentions[0].names) == 1:
        if says_only(message, message[mentions[0].start : mentions[0].end]):
            return mentions[0].names[0]
    return ""


def lone_topic(message: str) -> str:
    """The "for children" of "and for children?"."""
    found = _LEAD.fullmatch(message)
    fits = found and not _CLAUSE.search(found[1]) and 0 < len(topic_words(found[1])) <= MOST_TOPIC_WORDS
    return found[1] if found and fits else ""


def _beyond(text: str, other: str) -> list[str]:
    known = {stem(word) for word in topic_words(other)}
    return [word for word in topic_words(text) if stem(word) not in known]


def with_topic(question: str, topic: str, embed: Embedder) -> str:
    """`question`, with `topic` in the place of the word that is most like it."""
    new, old = _beyond(topic, question), _beyond(question, topic)
    if not new or not old:
        return f"{question} {topic}"
    nearest = old[int((embed(old) @ embed([" ".join(new)])[0]).argmax())]
    word = next(word for word in split(question) if word.text == nearest)
    return f"{question[: word.start]}{' '.join(new)}{question[word.end :]}"


def takes_up(entry: str, question: str, topic: str, embed: Embedder) -> bool:
    """Whether `entry` differs from the earlier `question` by a word of the new `topic`, or by one akin to it."""
    new, offered = _beyond(topic, question), _beyond(entry, question)
    return bool(new and offered and (embed(new) @ embed(offered).T).max() >= AKIN)
