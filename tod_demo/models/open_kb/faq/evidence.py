"""How well an entry fits a question, in numbers that mean the same on any subject.

Sentence similarity is highest for a look-alike: "how long can I hire a tent?" beside "How long can I hire a canoe?".
So the words that the two do not share are compared on their own, and count for more the more alike the rest is.
"""

import math
import re
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from tod_demo.models.gks.embedder import Embedder
from tod_demo.models.gks.masking import masked_entry
from tod_demo.models.gks.selection import Node
from tod_demo.models.gks.words import split, terms
from tod_demo.models.open_kb.words import stem

MOST_WORDS = 24
FIRST_WORD_RANK, LAST_WORD_RANK = 1900, 22_000  # before the first, the vocabulary holds only single characters
LIGHT_WORDS = frozenset(
    re.findall(
        r"\w+",
        """actually anything bring cant come dont get go got he hello her hi him his id ill ive just know like long make
        many may might mine mines much must n need pls really she should some something take tell thanks use want
        whats""",
    )
)


def topic_words(text: str) -> list[str]:
    return list(dict.fromkeys(word for word in terms(text) if word not in LIGHT_WORDS))[-MOST_WORDS:]


def _rarities(words: Sequence[str], embed: Embedder) -> Tensor:
    """From 0.2 for the commonest words to 1."""
    places = [max((embed.rank(word) or LAST_WORD_RANK) - FIRST_WORD_RANK, 1) for word in words]
    return torch.tensor([math.log(place / 50, 400) for place in places]).clamp(0.2, 1)


def _meaning(words: Sequence[str], embed: Embedder) -> Tensor:
    return functional.normalize(_rarities(words, embed) @ embed(words), dim=0)


def _worst_gap(words: Sequence[str], others: Sequence[str], embed: Embedder) -> float:
    """How far the least matched of `words` is from all of `others`, weighted by its rarity."""
    if not words:
        return 0.0
    nearest = (embed(words) @ embed(others).T).amax(1) if others else 0
    return float(((1 - nearest) * _rarities(words, embed)).max())


def _fit(question: str, node: Node, embed: Embedder) -> list[float]:
    title, whole = masked_entry(node.snippet)
    asked, titled = topic_words(question), topic_words(title)
    said, held = {stem(word) for word in asked}, {stem(word) for word in terms(whole)}
    new = [word for word in asked if stem(word) not in held]
    lost = [word for word in titled if stem(word) not in said]
    shared = [word for word in asked if word not in new]
    ours, theirs = ({word.text for word in split(text)} for text in (question, title))
    alike = len(ours & theirs) / max(len(ours | theirs), 1)
    asking, entry_title, entry = embed([question, title, whole])
    swap = float(_meaning(new, embed) @ _meaning(lost, embed)) if new and lost else 1.0
    covered = float(_meaning(new, embed) @ entry) if new else 0.6
    gaps = _worst_gap(new, titled, embed), _worst_gap(lost, asked, embed)
    return [
        node.logit / 4,
        4 * float(asking @ entry_title),
        4 * float(asking @ entry),
        float(_rarities(shared, embed).max()) if shared else 0.0,
        float(not new),
        float(not lost),
        swap,
        4 * covered,
        *gaps,
        *(4 * alike * value for value in (1, 1 - swap, covered, *gaps, min(gaps))),
    ]


def evidence(question: str, nodes: Sequence[Node], embed: Embedder) -> Tensor:
    """[nodes, features]. No feature compares entries, so the size of the FAQ does not matter."""
    texts = [question, *(masked_entry(node.snippet)[0] for node in nodes)]
    embed([question, *(word for text in texts for word in topic_words(text))])  # in one batch
    return torch.tensor([_fit(question, node, embed) for node in nodes])
