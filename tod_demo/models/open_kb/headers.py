"""Column names as English: `weight_kg` is a weight, said in kg; "Mixed by" and "Sleeps" are things a row does."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from tod_demo.models.open_kb.column import Column, Kind
from tod_demo.models.open_kb.numbers import UNITS
from tod_demo.models.open_kb.words import ABBREVIATIONS, unjoin


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CAPITALS = _words("id sku ram cpu gpu ip url os poi isbn vat usd eur gbp chf jpy inr cad aud kb mb gb tb")
_UNIT_SIGNS = {"pct": "%", "percent": "%", "c": "°C", "f": "°F", "m2": "m²", "kmh": "km/h", "kwh": "kWh", "kw": "kW"}
_UNIT_SIGNS |= {"ul": "µl", "wh": "Wh", "mah": "mAh", "ghz": "GHz", "w": "W", "v": "V", "k": "K"}
_OTHER_UNITS = _words("usd eur gbp chf jpy inr cad aud kcal mph kph sqm sqft rpm bpm mbps hp ha ppm in $ £ € % °c °f")
_VERBS = _words(
    "accepts allows arrives begins belongs closes comes contains covers departs ends expires finishes fits flies goes "
    "has holds includes lasts leaves lives makes meets needs offers opens orbits plays renews reports requires runs "
    "sells serves sleeps speaks starts supports takes teaches uses weighs works"
)
_PAST_VERBS = _words("arrived closed departed died ended expired finished graduated joined left opened retired started")
_PARTICIPLES = _words("born bought built cast found held lent made paid sent sold sown taught won written")
_PREPOSITIONS = _words("at by for from in on since to until with")
_ADJECTIVES = _words(
    "active available compatible complete dangerous done due electric free friendly full good gluten halal hardy in "
    "indoor kosher live native new offline ok on online open organic outdoor overdue present private public rare ready "
    "remote resistant retrograde safe spicy suitable time toxic urgent vacant valid vegan vegetarian"
)
_ADJECTIVE_END = re.compile(r"\w{2,}(?:[^e]ed|ble|ive|ous|proof|less|ic|ful|ant|escent)")


class Form(Enum):
    NOUN = auto()  # "Luna's breed is X"
    PLURAL = auto()  # "Luna's vaccines are X"
    COUNTED = auto()  # "Luna has X puppies"
    VERB = auto()  # "Luna arrived on X"
    RATE = auto()  # "Luna is X per night"


@dataclass(frozen=True)
class Header:
    """`verb` is the start of a predicate: for a VERB, before the value; for a yes-or-no column, all of it."""

    label: str
    unit: str
    form: Form
    verb: str = ""


def plural(noun: str) -> str:
    if noun.endswith(("s", "x", "ch", "sh")):
        return noun if _is_plural(noun) else f"{noun}es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def _is_plural(word: str) -> bool:
    return len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is", "ics", "species", "series"))


def _is_participle(word: str) -> bool:
    return word in _PARTICIPLES or (len(word) > 4 and word.endswith("ed") and not word.endswith("eed"))


def _split_unit(column: Column) -> tuple[list[str], str]:
    name = unjoin(column.name).replace("(s)", "s").strip("?:* ") or column.name
    if column.kind != Kind.NUMBER:
        return name.split(), ""
    if bracketed := re.fullmatch(r"(.+?) ?[(\[]([^()]{1,12})[)\]]", name):
        words, unit = bracketed[1].split(), bracketed[2]
        if not re.search(r"\d[-–/]|out of|per |^/", unit):
            return words, unit
    *words, last = name.split()
    if words and (last.lower() in UNITS or last.lower() in _OTHER_UNITS or last.lower() in _UNIT_SIGNS):
        if words[-1].lower() not in ("per", "of", "a"):
            return words[:-1] if words[1:] and words[-1].lower() == "in" else words, _UNIT_SIGNS.get(last.lower(), last)
    return name.split(), ""


def _spoken(word: str, shouted: bool) -> str:
    lower = word.lower()
    if lower in _CAPITALS:
        return word.upper()
    return ABBREVIATIONS.get(
        lower.rstrip("."), word if word[1:] != lower[1:] and not (shouted and len(word) > 4) else lower
    )


def _flag_verb(words: list[str]) -> str:
    label, first, last = " ".join(words), words[0], words[-1].split("-")[-1]
    if first in _VERBS or first in ("is", "can", "was"):
        return label
    if len(words) > 1 and last in ("allowed", "permitted", "accepted", "included", "required"):
        verb = {"permitted": "permits", "included": "includes", "required": "requires"}.get(last, f"{last[:-2]}s")
        return f"{verb} {' '.join(words[:-1])}"
    if first in _PARTICIPLES and words[1:] and words[1] not in _PREPOSITIONS:
        return f"has {label}"
    is_adjective = {first, last} & (_ADJECTIVES | _PARTICIPLES) or _ADJECTIVE_END.fullmatch(last)
    return f"is {label}" if is_adjective else f"has {label}"


def read_header(column: Column) -> Header:
    typed, unit = _split_unit(column)
    words = [_spoken(word, column.name.isupper()) for word in typed]
    if words[0] == "number" and words[1:] and column.kind == Kind.NUMBER and _is_plural(words[-1]):
        words = words[2:] if words[1] == "of" else words[1:]
    label, unit = " ".join(words), unit.upper() if unit.lower() in _CAPITALS else unit
    first, last = words[0], words[-1]
    if column.kind == Kind.FLAG:
        return Header(label, unit, Form.NOUN, _flag_verb(words))
    if first == "per":
        return Header(label, unit, Form.RATE)
    action = words[1] if first in ("last", "first") and words[1:] else first
    if words.index(action) + 1 + (last in _PREPOSITIONS) >= len(words):
        if action in _VERBS or action in _PAST_VERBS:
            return Header(label, unit, Form.VERB, label)
        if _is_participle(action):
            return Header(label, unit, Form.VERB, f"was {label}")
        if action in _PREPOSITIONS or action in ("due", "available", "valid", "open", "based"):
            return Header(label, unit, Form.VERB, f"is {label}")
    if (
        column.kind == Kind.NUMBER
        and not unit
        and _is_plural(first)
        and all(value.isdigit() for value in column.sample)
    ):
        return Header(label, unit, Form.COUNTED)
    if last in _PREPOSITIONS or (last in _VERBS and words[1:]):
        return Header(f"“{label}”", unit, Form.NOUN)
    return Header(
        label,
        unit,
        Form.PLURAL if _is_plural(last) and _PREPOSITIONS.isdisjoint(words) and "of" not in words else Form.NOUN,
    )
