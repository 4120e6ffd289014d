"""Text as comparable words, whether it was typed or transcribed from speech."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum

FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about also am an and any are as at be but by can could did do does for from had has have how i if im in
        instead is it its me mean meant my no not of oh ok okay on one or our please same so sorry that the their them
        then there they this to too us was we what when where which who why will with would yeah yes you your""",
    )
)
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|&")
_FILLER = re.compile(r"\b(?:u+h+m*|u+m+|e+r+m+|h+m+|a+h+)\b,? ?")
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLINGS = {
    **{word: str(number) for number, word in enumerate(_SMALL.split())},
    **{word: f"{number}0" for number, word in enumerate(_TENS.split(), 2)},
    **{"&": "and", "saint": "st", "street": "st", "center": "centre", "theater": "theatre", "mount": "mt"},
}


class Familiarity(IntEnum):
    """How well known a word is. The better known, the less likely it is to be a name or a slip for one."""

    UNKNOWN = 0
    RARE = 1
    COMMON = 2


@dataclass(frozen=True)
class Word:
    """`text` is folded. `marked` is a capital letter that does not merely start a sentence."""

    text: str
    start: int
    end: int
    marked: bool


def without_fillers(text: str) -> str:
    return _FILLER.sub("", text).strip() or text


def split(text: str) -> list[Word]:
    """Words without case, accents or apostrophes, and with numbers under 100 in digits."""
    words: list[Word] = []
    for found in _WORD.finditer(text):
        if _FILLER.fullmatch(found[0]):
            continue
        plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", found[0]))).casefold() or found[0]
        word = _SPELLINGS.get(plain, plain)
        previous = words[-1] if words else None
        if (
            previous
            and len(word) == 1
            and word.isdigit()
            and text[previous.start : previous.end].lower() in _TENS.split()
        ):
            words[-1] = Word(previous.text[0] + word, previous.start, found.end(), previous.marked)
            continue
        inside = previous is not None and not set(text[previous.end : found.start()]) & set(".?!\n")
        words.append(Word(word, found.start(), found.end(), inside and found[0][0].isupper() and word != "i"))
    return words


def terms(text: str) -> list[str]:
    """The words that say what a text is about."""
    return [word.text for word in split(text) if word.text not in FUNCTION_WORDS and word.text != "1"]
