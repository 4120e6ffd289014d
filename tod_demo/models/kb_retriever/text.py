"""Words, and the table values among them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

Words = tuple[str, ...]

_WORD = re.compile(r"\d+(?:[:.]\d+)+[^\W_]*|[^\W_]+(?:(?<=n)'t\b)?|'(?:s|m|re|ll|ve|d)\b|[^\w\s]", re.IGNORECASE)
_FILLERS = frozenset({"the", "a", "an", "and", "or", "of", "my", "to", "at", "in", "on", "'s"})


def typed_words(text: str) -> Words:
    return tuple(_WORD.findall(unicodedata.normalize("NFC", text).replace("’", "'")))


def fold(word: str) -> str:
    """Without case or accents."""
    if word.isascii():
        return word.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(c))


def words(text: str) -> Words:
    return tuple(map(fold, typed_words(text)))


def content(phrase: Iterable[str]) -> frozenset[str]:
    """The words that are neither punctuation nor fillers."""
    return frozenset(word for word in phrase if word[:1].isalnum() and word not in _FILLERS)


def stems(phrase: Iterable[str]) -> frozenset[str]:
    """Content words cut to four letters, so that "raining" meets "rain". Numbers and codes stay whole."""
    return frozenset(word[:4] if word.isalpha() else word for word in content(phrase))


class Phrases:
    """A set of table values that can be found in a sentence."""

    def __init__(self, values: Iterable[Words]) -> None:
        self.values = {value for value in values if content(value)}
        self.lengths = sorted({len(value) for value in self.values}, reverse=True)

    def split(self, sentence: Sequence[str]) -> Iterator[Words]:
        """The sentence in pieces: the longest value that starts at each place, or else one word."""
        start = 0
        while start < len(sentence):
            spans = (tuple(sentence[start : start + length]) for length in self.lengths)
            piece = next((span for span in spans if span in self.values), (sentence[start],))
            yield piece
            start += len(piece)

    def find(self, sentence: Sequence[str]) -> list[Words]:
        return [piece for piece in self.split(sentence) if piece in self.values]
