"""An FAQ arranged for look-up: by entity, by domain and by word. Nothing is embedded until a question needs it."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tod_demo.core import Faq, Snippet
from tod_demo.models.gks.names import SHORT, Names
from tod_demo.models.gks.words import Familiarity, split, terms

EMBEDDED_WHOLE = 400
FOUND_BY_WORDS = 64
STEM_LETTERS = 5
TOPIC_ENTITIES = 3


@dataclass(frozen=True)
class Scope:
    """What a question is about: an entity of a domain or, with no `entity`, the domain at large."""

    domain: str = ""
    entity: str = ""


def _stems(text: str) -> set[str]:
    return {term.removesuffix("s")[:STEM_LETTERS] for term in terms(text)}


def _key(name: str) -> str:
    return "".join(word.text for word in split(name) if word.text != "the") or name


def _topics(faq: Faq) -> set[str]:
    """Words that several entities' questions use, other than as their own name: "halal" is no short name then."""
    asked: dict[str, set[str]] = defaultdict(set)
    for snippet in faq.snippets:
        asked[snippet.entity.lower()].update(re.findall(r"\b[a-z]+", snippet.question))
    users = Counter(word for name, words in asked.items() for word in words if word not in name)
    return {word for word, count in users.items() if count >= TOPIC_ENTITIES}


class Index:
    """Spellings of a name that differ in case, accents or "the" are one entity. With none, domains are pooled."""

    def __init__(self, faq: Faq, familiarity: Callable[[str], Familiarity]) -> None:
        self.snippets = faq.snippets
        self._spelling: dict[str, str] = {}
        names = dict.fromkeys(snippet.entity for snippet in faq.snippets)
        spelt = {name: self._spelling.setdefault(_key(name), name) for name in names if name}
        self._entries: dict[Scope, list[Snippet]] = defaultdict(list)
        for snippet in faq.snippets:
            self._entries[Scope(snippet.domain if spelt else "", spelt.get(snippet.entity, ""))].append(snippet)
        self.scopes_of: dict[str, list[Scope]] = defaultdict(list)
        for scope in self._entries:
            if scope.entity:
                self.scopes_of[scope.entity].append(scope)
        self.domains = list(dict.fromkeys(scope.domain for scope in self._entries if scope != Scope())) or [""]
        self.general = Scope(self.domains[0] if len(self.domains) == 1 else "")
        self.answers = frozenset(snippet.answer for snippet in faq.snippets)
        topics = _topics(faq) if spelt else set()
        known = Names(self.scopes_of, lambda word: Familiarity.COMMON if word in topics else familiarity(word))
        self.mentions = lru_cache(maxsize=256)(known.find)

    def resolve(self, name: str) -> list[Scope]:
        """The scopes of the entity that goes by all of `name`, with no slip in it."""
        if known := self._spelling.get(_key(name)):
            return self.scopes_of[known]
        for mention in self.mentions(name):
            whole = _key(name[mention.start : mention.end]) == _key(name)
            if whole and len(mention.names) == 1 and mention.strength == SHORT:
                return self.scopes_of[mention.names[0]]
        return []

    def entries(self, scope: Scope) -> list[Snippet]:
        """The scope's own entries, then those that hold for its whole domain, then those that hold for all."""
        return [
            s for wider in dict.fromkeys((scope, Scope(scope.domain), Scope())) for s in self._entries.get(wider, ())
        ]

    @cached_property
    def _postings(self) -> dict[str, list[Snippet]]:
        postings = defaultdict(list)
        for snippet in self.snippets:
            for stem in _stems(f"{snippet.question} {snippet.answer}"):
                postings[stem].append(snippet)
        return dict(postings)

    def knows(self, word: str) -> bool:
        return _stems(word) <= self._postings.keys()

    def using(self, word: str) -> list[Snippet]:
        return [snippet for stem in _stems(word) for snippet in self._postings.get(stem, ())]

    def narrowed(self, question: str, entries: Sequence[Snippet]) -> Sequence[Snippet]:
        """`entries` or, if they are too many to embed at once, those that share the rarest words with `question`."""
        if len(entries) <= EMBEDDED_WHOLE:
            return entries
        weights: Counter[int] = Counter()
        for stem in sorted(_stems(question) & self._postings.keys()):
            weight = round(100 * math.log1p(len(self.snippets) / len(self._postings[stem])))
            for snippet in self._postings[stem]:
                weights[id(snippet)] += weight
        return heapq.nlargest(FOUND_BY_WORDS, entries, key=lambda s: (weights[id(s)], -len(s.question)))
