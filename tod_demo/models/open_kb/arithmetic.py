"""Sums and averages of cells, computed exactly and written in the column's own style."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

import numpy as np

from tod_demo.models.open_kb.column import Column, Kind
from tod_demo.models.open_kb.retrieve import Rows

_CURRENCY = re.compile(r"[$£€¥₹]|\b(?:USD|EUR|GBP|CHF)\b")
_AROUND_NUMBER = re.compile(r"[-−(]?([^\d-]*)-?\d(?:[\d.,' \u00a0]*\d)?([^\d)]*)\)?")


class Uncountable(ValueError):
    """The message says why the cells cannot be added up."""


@dataclass(frozen=True)
class Total:
    """`counted` is how many of the rows had a number."""

    text: str
    counted: int
    rounded: bool


def total(column: Column, rows: Rows, average: bool) -> Total:
    times = np.bincount(column.codes[rows], minlength=len(column.values))
    order = column.order()
    used = np.flatnonzero((times > 0) & ~np.isnan(order) & (column.kind in (Kind.NUMBER, Kind.YEAR, Kind.FLAG)))
    if not len(used):
        raise Uncountable(f"I can't add up “{column.name}”: it has no numbers there.")
    cells = [column.values[code] for code in used]
    if len(signs := set(_CURRENCY.findall("\n".join(cells)))) > 1:
        raise Uncountable(f"I can't add up “{column.name}”: it mixes {' and '.join(sorted(signs))}.")
    counted = int(times[used].sum())
    pairs = zip(order[used].tolist(), times[used].tolist(), strict=True)
    exact = sum((Decimal(repr(value)) * count for value, count in pairs), Decimal(0)) / (counted if average else 1)
    places = max(2, 2 - exact.adjusted()) if average else 9
    shown = exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP).normalize() if abs(exact) < 10**18 else exact
    return Total(_styled(shown, column, cells[:200], money=bool(signs)), counted, shown != exact)


def _styled(number: Decimal, column: Column, cells: list[str], money: bool) -> str:
    grouped = any(re.search(r"\d[., ]\d{3}\b", cell) and abs(number) > 999 for cell in cells)
    cents = money and (number != number.to_integral() or any(re.search(r"[.,]\d\d\b", cell) for cell in cells))
    digits = f"{abs(number):{',' * grouped}{'.2' * (cents and number == round(number, 2))}f}"
    if column.decimal_comma:
        digits = digits.translate(str.maketrans(",.", ".,"))
    frames = {found.groups() for cell in cells if (found := _AROUND_NUMBER.fullmatch(cell.strip()))}
    before, after = min(frames) if len(frames) == 1 else ("", "")
    if len(frames) != 1 or (re.fullmatch(r" ?(k|m|bn|million|billion|thousand)", after.lower()) and not column.unit):
        before, after = (
            (max(frames)[0] if frames and money else ""),
            f" {column.unit}" * bool(column.unit and frames != {("", "")}),
        )
    return f"{'-' * (number < 0)}{before}{digits}{after}"
