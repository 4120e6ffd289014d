"""Natural text back to the tokens of InCar and CamRest, in which an entity is one token with underscores."""

import re
from functools import lru_cache

_TOKEN = re.compile(r"[^\W_]+?(?=n't\b)|n't\b|'(?:s|m|re|ll|ve|d)\b|[^\W_]+|[^\w\s]")


def _split(text: str, corpus: str) -> tuple[str, ...]:
    text = text.lower().replace("’", "'")
    return tuple(_TOKEN.findall(text.replace("'", " ") if corpus == "incar" else text))


@lru_cache(maxsize=8)
def _by_words(lexicon: frozenset[str], corpus: str) -> dict[tuple[str, ...], str]:
    return {_split(entity, corpus): entity for entity in sorted(lexicon)}


def tokenise(text: str, lexicon: frozenset[str], corpus: str) -> list[str]:
    """Lower-case tokens, with the longest entity of `lexicon` joined at each place.

    InCar's files have no apostrophes or full stops ("it s"); CamRest's keep both ("do n't .").
    """
    words, entities = _split(text, corpus), _by_words(lexicon, corpus)
    longest = max(map(len, entities), default=1)
    tokens, start = [], 0
    while start < len(words):
        ends = range(min(start + longest, len(words)), start, -1)
        end = next((end for end in ends if words[start:end] in entities), start + 1)
        tokens.append(entities.get(words[start:end], words[start]))
        start = end
    return [token for token in tokens if token != "." or corpus != "incar"]
