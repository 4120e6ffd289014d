"""Take an entity's name out of a text, so that questions are compared by what they ask."""

import re
from functools import lru_cache

from tod_demo.core import Snippet
from tod_demo.models.gks.names import STRONG, Names
from tod_demo.models.gks.words import without_fillers

MAX_CHARACTERS = 600
_ARTICLE = re.compile(r"(?:\bthe\s+)+$", re.IGNORECASE)


@lru_cache(maxsize=1024)
def _only(name: str) -> Names:
    return Names([name])


def mask(text: str, name: str) -> str:
    """`text` with "it" for each clear mention of `name`."""
    for mention in reversed(_only(name).find(text) if name else ()):
        if mention.strength >= STRONG:
            text = f"{_ARTICLE.sub('', text[: mention.start])}it{text[mention.end :]}"
    return text


def masked_question(message: str, name: str) -> str:
    """The end of a long message is kept, since that is where people put the question."""
    return mask(without_fillers(message)[-MAX_CHARACTERS:], name)


@lru_cache(maxsize=8192)
def _masked_entry(question: str, answer: str, name: str) -> tuple[str, str]:
    title = mask(question, name)
    return title, f"{title} {mask(answer, name)}"


def masked_entry(snippet: Snippet) -> tuple[str, str]:
    """An entry's question, and its question followed by its answer."""
    return _masked_entry(snippet.question[:MAX_CHARACTERS], snippet.answer[:MAX_CHARACTERS], snippet.entity)
