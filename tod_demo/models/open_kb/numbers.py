"""Numbers as people write them: separators, currencies, units, durations and words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_SCALES = {
    "mass": {"mg": 1e-3, "g gram grams": 1, "kg kgs kilo kilos kilogram kilograms": 1e3, "tonne tonnes": 1e6}
    | {"oz ounce ounces": 28.3495, "lb lbs": 453.592},
    "length": {"mm": 1e-3, "cm": 1e-2, "m metre metres meter meters": 1, "km kms kilometres kilometers": 1e3}
    | {"inch inches": 0.0254, "ft foot feet": 0.3048, "mi mile miles": 1609.344},
    "time": {"ms": 1e-3, "s sec secs second seconds": 1, "min mins minute minutes": 60, "h hr hrs hour hours": 3600}
    | {"day days": 86400, "wk wks week weeks": 604800, "mo month months": 2629800, "yr yrs year years": 31557600},
    "data": {"kb": 1e3, "mb": 1e6, "gb gig gigs": 1e9, "tb": 1e12},
    "volume": {"ml": 1, "cl": 10, "l litre litres liter liters": 1e3},
    "power": {"w watt watts": 1, "kw": 1e3, "mw": 1e6},
}
UNITS = {
    name: (measure, float(size))
    for measure, sizes in _SCALES.items()
    for names, size in sizes.items()
    for name in names.split()
}
_MULTIPLES = {"k": 1e3, "thousand": 1e3, "grand": 1e3, "hundred": 1e2, "million": 1e6, "bn": 1e9, "billion": 1e9}
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth"
NUMBER_WORDS = (
    {word: value for value, word in enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen".split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {word: value for value, word in enumerate(_PLACES.split(), 1)}
    | {"free": 0, "single": 1, "couple": 2, "dozen": 12, "fiver": 5, "tenner": 10}
)

_DIGITS = r"\d{1,3}(?:[ '’\u00a0\u202f]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|\.\d+"
_CURRENCY = r"(?:[a-z]{0,2}[$£€¥₹]|usd|eur|gbp|chf|kr|rs\.?)"
_AMOUNT = re.compile(
    rf"[~≈]?(?P<minus>[-−])?(?P<currency>{_CURRENCY})? ?(?P<also_minus>[-−])?(?P<digits>{_DIGITS})[ -]?(?P<rest>.*)"
)
_SUFFIX = re.compile(r"[^\d]{0,16}[23]?")
_HOURS_MINUTES = re.compile(r"(\d+) ?(?:h|hrs?|hours?) ?(?:and )?(\d+) ?(?:m|mins?|minutes?)?\b")
_COMMA_DECIMAL = re.compile(r"\d,(?:\d{1,2}|\d{4,})(?!\d)|\d\.\d{3}[.,]\d|(?<!\d)0,\d")
_POINT_DECIMAL = re.compile(r"\d\.(?:\d{1,2}|\d{4,})(?!\d)|\d,\d{3}[.,]\d|(?<!\d)0\.\d")
_LETTERS = re.compile(r"[a-z]+")


@dataclass(frozen=True)
class Amount:
    """`unit` is a key of UNITS, or empty."""

    value: float
    unit: str = ""

    def in_unit(self, unit: str) -> float:
        """The value in `unit`, or as it stands if the two do not measure the same thing."""
        measure, size = UNITS.get(unit, ("", 1))
        own_measure, own_size = UNITS.get("min" if self.unit == "m" and measure == "time" else self.unit, ("?", 1))
        return round(self.value * own_size / size, 9) if measure == own_measure else self.value


def uses_decimal_comma(texts: Iterable[str]) -> bool:
    joined = "\n".join(texts)
    return bool(_COMMA_DECIMAL.search(joined)) and not _POINT_DECIMAL.search(joined)


def read_amount(text: str, decimal_comma: bool = False, whole: bool = True) -> Amount | None:
    """The amount that `text` starts with. If `whole`, nothing but a short unit may follow it."""
    text = text.strip().lower()
    if duration := _HOURS_MINUTES.match(text):
        return Amount(60 * int(duration[1]) + int(duration[2]), "min")
    if text.startswith("(") and text.endswith(")"):  # an accountant's negative
        text = f"-{text[1:-1]}"
    match = _AMOUNT.match(text)
    if not match:
        return Amount(0) if text == "free" else None
    if whole and not _SUFFIX.fullmatch(match["rest"]):
        return None
    digits = re.sub(r"[\s'’]", "", match["digits"])
    if _COMMA_DECIMAL.search(digits) or (decimal_comma and not _POINT_DECIMAL.search(digits)):
        digits = digits.replace(".", "").replace(",", ".")
    try:
        value = float(digits.replace(",", "")) * (-1 if match["minus"] or match["also_minus"] else 1)
    except ValueError:  # a version or an address, such as 10.0.0.1
        return None
    return _with_unit(value, match["rest"], money=bool(match["currency"]))


def _with_unit(value: float, rest: str, money: bool = False) -> Amount:
    word = match[0] if (match := _LETTERS.match(rest)) else ""
    if word in _MULTIPLES or (money and word == "m"):
        return _with_unit(value * _MULTIPLES.get(word, 1e6), rest[len(word) :].strip())
    return Amount(value, word if word in UNITS and not money else "")


def read_spoken_amount(text: str, decimal_comma: bool = False) -> Amount | None:
    """The amount that a part of a message starts with, in digits or in words."""
    if amount := read_amount(text, decimal_comma, whole=False):
        return amount
    words = _LETTERS.findall(text.lower())
    if words[:1] == ["half"]:
        return _with_unit(0.5, " ".join(word for word in words[1:] if word not in ("a", "an")))
    if words[1:] and words[0] in ("a", "an"):
        words = words[1:]
    if words and (words[0] in UNITS or words[0] in _MULTIPLES) and words[0] not in NUMBER_WORDS:
        words = ["one", *words]
    if not words or words[0] not in NUMBER_WORDS:
        return None
    value, rest = NUMBER_WORDS[words[0]], words[1:]
    if value >= 20 and rest and 0 < NUMBER_WORDS.get(rest[0], 0) < 10:
        value, rest = value + NUMBER_WORDS[rest[0]], rest[1:]
    return _with_unit(value, " ".join(rest))
