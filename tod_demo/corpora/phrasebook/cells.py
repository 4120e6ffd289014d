"""Invented cells for a phrasebook column, and the ways a person would type one."""

import calendar
import re
import string
from datetime import date, timedelta
from functools import cache
from random import Random

from faker import Faker

from tod_demo.corpora.phrasebook.book import Field

# Not it_IT: its cities differ from one process to the next, whatever the seed.
_LOCALES = ["en_US", "en_GB", "en_IN", "en_IE", "es_ES", "de_DE", "fr_FR", "nl_NL", "pl_PL", "sv_SE", "tr_TR", "sw"]
_FAKED = {"@first": "first_name", "@last": "last_name", "@city": "city", "@email": "email", "@url": "domain_name"}
_FAKED_IN_ENGLISH = {"@country": "country", "@address": "street_address", "@phone": "phone_number"}
_DATE_STYLES = ["%Y-%m-%d", "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%B %d, %Y", "%d %B"]
_SPOKEN_DATES = [*_DATE_STYLES, "%B %d", "%b %d", "%B", "%B", "%B %Y", "%b %Y", "%Y", "%Y", "%dth %B", "the %dth of %B"]
_FLAGS = [("yes", "no"), ("Yes", "No"), ("Y", "N"), ("TRUE", "FALSE"), ("true", "false"), ("1", "0")]
_SMALL_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


@cache
def _faked(generator: str) -> list[str]:
    method = (_FAKED | _FAKED_IN_ENGLISH)[generator]
    values: list[str] = []
    for locale in _LOCALES[:2] if generator in _FAKED_IN_ENGLISH else _LOCALES:
        fake = Faker(locale)
        fake.seed_instance(0)
        values += [getattr(fake, method)().replace("\n", " ") for _ in range(300)]
    return values


def _day(rng: Random) -> date:
    return date(2018, 1, 1) + timedelta(rng.randrange(3500))


def _clock(rng: Random, style: int) -> str:
    hour, minute = rng.randint(5, 23), rng.choice([0, 0, 0, 15, 30, 30, 45])
    short, half = hour % 12 or 12, "ap"[hour >= 12]
    styles = [f"{hour:02}:{minute:02}", f"{short}:{minute:02} {half.upper()}M", f"{short}{half}m", f"{short} {half}m"]
    return [*styles, f"{short}:{minute:02}", f"{short}", f"{short}.{minute:02}{half}m"][style]


def invent(field: Field, count: int, rng: Random) -> list[str]:
    """`count` cells in one style. Listed values repeat only once all are used."""
    generator, *arguments = field["values"][0].split(maxsplit=1) if field.generator else [""]
    times = range(count)
    match generator:
        case "@person":
            return [f"{rng.choice(_faked('@first'))} {rng.choice(_faked('@last'))}" for _ in times]
        case "@bool":
            return rng.choices(rng.choice(_FLAGS), k=count)
        case "@date":
            style = rng.choice(_DATE_STYLES)
            return [_day(rng).strftime(style) for _ in times]
        case "@time":
            clock = rng.choice([0, 0, 0, 1, 2])
            return [_clock(rng, clock) for _ in times]
        case "@weekday" | "@month":
            names = list(calendar.day_name if generator == "@weekday" else calendar.month_name[1:])
            length = rng.choice([3, 9, 9])
            return [name[:length] for name in rng.choices(names, k=count)]
        case "@code":
            kinds = {"#": string.digits, "?": string.ascii_uppercase}
            return ["".join(rng.choice(kinds.get(mark, mark)) for mark in arguments[0]) for _ in times]
        case "@int" | "@year" | "@decimal" | "@money" | "@percent":
            return _numbers(field, count, rng)
        case "@city" | "@country":
            return rng.choices(rng.sample(_faked(generator), count), k=count)
        case "":
            values = rng.sample(field["values"], min(count, len(field["values"])))
            return values + rng.choices(values, k=count - len(values))
    return rng.sample(_faked(generator), count)


def _numbers(field: Field, count: int, rng: Random) -> list[str]:
    generator, *bounds = field["values"][0].split()
    low, high = map(float, bounds or (0, 100))
    decimals = {"@decimal": 1 if high > 2 else 2, "@money": 2 if high < 30 else rng.choice([0, 0, 2])}.get(generator, 0)
    comma = "," if generator != "@year" and rng.random() < 0.3 else ""
    styles = {"@money": ["{}", "{}", "${}", "£{}", "€{}"], "@percent": ["{}", "{}%"]}.get(generator, ["{}"])
    style = rng.choice([*styles, *(f"{{}} {unit}" for unit in field["unit"] if rng.random() < 0.6)])
    return [style.format(f"{rng.uniform(low, high):{comma}.{decimals}f}") for _ in range(count)]


def misspell(word: str, rng: Random) -> str:
    if len(word) < 4 or not word.isalpha():
        return word
    at = rng.randrange(1, len(word) - 1)
    before, letter, after = word[:at], word[at], word[at + 1 :]
    slips = [before + after, before + letter * 2 + after, before + after[0] + letter + after[1:]]
    return rng.choice([*slips, before + rng.choice("aeiounrst") + after])


def say_quantity(field: Field, cell: str, bound: bool, rng: Random) -> str:
    """A number, date or time as typed in a message. A `bound` is rounded, as in "under 500"."""
    if field.generator == "@date":
        if rng.random() < 0.06:
            return rng.choice(["today", "tomorrow", "this year", "last year"])
        return _day(rng).strftime(rng.choice(_SPOKEN_DATES)).lstrip("0") if bound or rng.random() < 0.7 else cell
    if field.generator == "@time":
        if rng.random() < 0.08:
            return rng.choice(["noon", "midday"] if bound else ["noon", "the morning", "the evening", "the afternoon"])
        return _clock(rng, rng.randrange(7)) if bound or rng.random() < 0.6 else cell
    digits = re.fullmatch(r"(\D?)([\d,]+(?:\.\d+)?)\D*", cell)
    if not digits or not digits[2].strip(","):
        return cell
    if field.generator == "@year":
        return f"the {cell[:3]}0s" if not bound and rng.random() < 0.1 else cell
    value = float(digits[2].replace(",", ""))
    value = float(f"{value:.{rng.choice([1, 2, 2])}g}") if bound else value
    text = f"{value:.10g}"
    if value in range(11) and rng.random() < 0.25:
        text = _SMALL_NUMBERS[int(value)]
    elif value >= 1000 and value % 100 == 0:
        text = rng.choice([text, text, f"{value:,.0f}", f"{value / 1000:g}k"])
    if field.generator == "@money" and text[0].isdigit():
        text = rng.choice(["", "", "", "$", "£", "€"]) + text
    return text


def say_text(cell: str, is_name: bool, rng: Random) -> str:
    """A cell as typed in a message: whole or in part, and now and then misspelt."""
    words = cell.split()
    if len(parts := re.split(r"[,;/] ?", cell)) > 1 and not is_name and rng.random() < 0.7:
        words = rng.choice(parts).split() or words
    elif len(words) > 1 and rng.random() < (0.45 if is_name else 0.15):
        start = rng.choice([0, 0, rng.randrange(len(words))])
        part = words[start : start + rng.choice([1, 1, 2])]
        words = part if len(part[-1]) > 3 else words
    if rng.random() < 0.1:
        at = rng.randrange(len(words))
        words[at] = misspell(words[at], rng)
    text = " ".join(words)
    return text.replace("-", rng.choice(["", " "])) if rng.random() < 0.1 and len(text) > 2 else text
