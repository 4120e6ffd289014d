"""One way of writing for every system, so that spacing does not tell annotators which one replied."""

import re
import unicodedata

_JOINED = re.compile(r"(?<=[^\W_])_(?=[^\W_])")
_ADDRESS = re.compile(r"@|://|www\.")
_RULES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r" (?=[,.?!:;%)\]]+(?: |$))", ""),
        (r"(?<=[(\[$£€]) ", ""),
        (r"(?<=\w) (?=n['’]t\b)", ""),
        (r"(?<=\w) (['’]) ?(?=(?:s|m|re|ll|ve|d|t)\b)", r"\1"),
        (r"\b(it|that|there|here|what|let|he|she|who) s\b", r"\1's"),
        (r"\b(i|you|we|they|it) (m|re|ll|ve|d)\b(?![-'’])", r"\1'\2"),
        (r"\b(don|doesn|didn|isn|aren|wasn|won|can|couldn|wouldn|haven|hasn) t\b(?!-)", r"\1't"),
        (r"(?<!\S)i(?=[ '’])", "I"),
    )
]
_SENTENCE_START = re.compile(r"(?:^|(?<=[?!] )|(?<=[^\W_]{2}\. ))[^\W\d_]\S*")


def one_line(text: str) -> str:
    """With single spaces and composed accents, and without what a database cannot store: NUL, or a lone surrogate."""
    text = unicodedata.normalize("NFC", text)
    return " ".join(text.encode(errors="replace").decode().replace("\0", " ").split())


def unjoin(text: str) -> str:
    """`200_alester_ave` as three words. Web and mail addresses stay whole."""
    return re.sub(r"\S*_\S*", lambda word: word[0] if _ADDRESS.search(word[0]) else _JOINED.sub(" ", word[0]), text)


def _capitalise(found: re.Match[str]) -> str:
    word = found[0]
    return word[0].upper() + word[1:] if word.islower() and not _ADDRESS.search(word) else word


def detokenise(text: str) -> str:
    """Only spaces, underscores, apostrophes and capitals change: no word is added, dropped or corrected."""
    text = unjoin(one_line(text))
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return _SENTENCE_START.sub(_capitalise, text)
