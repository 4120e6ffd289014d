"""Words as the index and the parser see them: without case or accents, and split where letters meet digits."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import snowballstemmer

_WORD = re.compile(r"['’]s\b|[^\W\d_]+|\d+|\S", re.IGNORECASE)
_ACCENTS = re.compile("[\u0300-\u036f]")
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "ð": "d", "’": "'"})
_BREAKS = re.compile(r"(?:'s\b|[^\w\n]|_)+|(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)")
_LOOSE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")

ABBREVIATIONS = {"qty": "quantity", "dept": "department", "ext": "extension", "amt": "amount", "avg": "average"}
ABBREVIATIONS |= {"no": "number", "num": "number", "nr": "number", "#": "number", "tel": "phone", "addr": "address"}
ABBREVIATIONS |= {
    "desc": "description",
    "dob": "date of birth",
    "min": "minimum",
    "max": "maximum",
    "temp": "temperature",
}
ABBREVIATIONS |= {"reg": "registration", "loc": "location", "mfr": "manufacturer", "len": "length", "ht": "height"}
FUNCTION_WORDS = frozenset({"a", "an", "and", "at", "by", "for", "in", "is", "of", "on", "or", "the", "to", "with"})


@dataclass(frozen=True)
class Word:
    """A word or a punctuation mark of a message, folded, with its place."""

    text: str
    start: int
    end: int


def fold(text: str) -> str:
    text = text.casefold()
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).translate(_STROKES)


def split(message: str) -> list[Word]:
    return [Word(fold(match[0]), *match.span()) for match in _WORD.finditer(message)]


def spaced(text: str) -> str:
    """The searchable words of `text` with spaces between them. Line breaks stay, so a whole column is one call."""
    return _BREAKS.sub(" ", fold(text))


def terms(text: str) -> list[str]:
    return spaced(text).split()


def squash(spaced_text: str) -> str:
    """A spelling that "db-03", "DB03" and "db 03" share. "1.5" and "15" stay apart."""
    return _LOOSE_SPACE.sub("", spaced_text)


def key(words: Sequence[str]) -> str:
    return squash(" ".join(words))


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))  # a stemmer is not safe to share between threads


def unjoin(header: str) -> str:
    """A header with spaces where it had underscores or camel case."""
    return " ".join(_CAMEL.sub(" ", header).replace("_", " ").split())


def spelt_out(header: str) -> str:
    """A header with its common abbreviations in full. "Min" may be minutes, and "No" an answer, so those stay."""
    words = ((word, word.lower().rstrip(".")) for word in unjoin(header).split())
    return " ".join(word if short in ("min", "max", "no") else ABBREVIATIONS.get(short, word) for word, short in words)
