"""Dates, clock times and weekdays, as numbers that sort."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from dateutil import parser

DAY = 10_000  # a date is the number yyyymmddhhmm, with year 0 if it has none
YEAR = 10_000 * DAY

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_LOOKS_LIKE_DATE = re.compile(rf"\d{{1,4}}([-/.])\d\d?\1\d{{2,4}}|^\d{{4}}-(?:0\d|1[0-2])(?:-\d)?$|\b{_MONTH}\b", re.I)
_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(\d\d?)([-/.])(\d\d?)\2\d{2,4}")
_CLOCK = re.compile(r"(\d\d?)(?:[:.h](\d\d)(?::(\d\d))?)? ?(?:([ap])\.?m\b\.?)?", re.I)
_NAMED_TIMES = {"noon": "12:00pm", "midday": "12:00pm", "midnight": "12:00am"}
_PARTS_OF_DAY = {"morning": (0, 719), "afternoon": (720, 1079), "evening": (1020, 1439), "tonight": (1020, 1439)}
_NEAR_DAYS = {"yesterday": -1, "today": 0, "now": 0, "tonight": 0, "tomorrow": 1}
_WEEKDAYS = {name.lower()[:size]: day for day, name in enumerate(calendar.day_name) for size in (3, 4, 5, 9)}


@dataclass(frozen=True)
class Span:
    """The values from `low` to `high`. If `yearly`, they are dates to be compared without their year."""

    low: float
    high: float
    yearly: bool = False


def day_first_readings(texts: list[str]) -> tuple[bool, ...]:
    """Whether the day comes first in a column's dates: both answers, if nothing in the column tells."""
    found = _DAY_AND_MONTH.findall("\n".join(texts))
    if any(int(first) > 12 or mark == "." for first, mark, _ in found):
        return (True,)
    return (True, False) if found and all(int(second) <= 12 for _, _, second in found) else (False,)


def _number(year: int, moment: datetime) -> int:
    return year * YEAR + (moment.month * 100 + moment.day) * DAY + moment.hour * 100 + moment.minute


def read_date(text: str, day_first: bool) -> Span | None:
    """The days that `text` covers: "March 2024" is a whole month. What it leaves out shows up between two defaults."""
    if not _LOOKS_LIKE_DATE.search(text):
        return None
    day_first = day_first and not re.match(r"\s*\d{4}", text)
    try:
        low, high = (
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 12, 31, 23, 59))
        )
    except (ValueError, OverflowError):
        return None
    year = low.year if low.year == high.year else 0
    return Span(_number(year, low), _number(year, high), yearly=not year)


def read_spoken_date(text: str, day_first: bool, today: date) -> Span | None:
    text = re.sub(r"\b(the|of|this(?= [^y]))\b", " ", text.lower()).strip()
    years = {"last year": today.year - 1, "this year": today.year, "next year": today.year + 1}
    if text in _NEAR_DAYS:
        text = (today + timedelta(_NEAR_DAYS[text])).isoformat()
    elif text in years or re.fullmatch(r"\d{4}s?", text):
        year = years.get(text) or int(text[:4])
        return Span(year * YEAR, (year + (10 if text.endswith("0s") else 1)) * YEAR - 1)
    return read_date(text, day_first)


def read_time(text: str) -> float | None:
    """Minutes after midnight, of a cell that holds a clock time and nothing else."""
    text = text.strip().lower()
    match = _CLOCK.fullmatch(_NAMED_TIMES.get(text, text))
    return _minutes(match) if match and (match[4] or ":" in match[0]) else None


def _minutes(match: re.Match[str]) -> float:
    hour = int(match[1]) % 12 + 12 * (match[4] == "p") if match[4] else int(match[1])
    return 60 * hour + int(match[2] or 0) + int(match[3] or 0) / 60


def read_spoken_time(text: str, earliest: float, latest: float) -> Span | None:
    """ "After 6" means the evening if that lies nearer to the column's times, `earliest` to `latest`."""
    text = re.sub(r"^((in|at|the|this) )+", "", text.lower())
    first = re.split(r"\W", text)[0]
    if first.removesuffix("s") in _PARTS_OF_DAY:
        return Span(*_PARTS_OF_DAY[first.removesuffix("s")])
    match = _CLOCK.match(_NAMED_TIMES.get(first, text))
    if not match:
        return None
    minutes = _minutes(match)
    if not match[4] and minutes < 720 and not text.startswith("0"):
        minutes = min(minutes, minutes + 720, key=lambda value: max(earliest - value, value - latest, 0))
    return Span(minutes, minutes)


def read_weekday(text: str) -> int | None:
    text = text.strip().lower().rstrip(".")
    return _WEEKDAYS.get(text, _WEEKDAYS.get(text.removesuffix("s")))
