"""What every format is first read into: numbered lines of text cells, among which the header is then found."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from statistics import median_low

from tod_demo.core import InputError, Table
from tod_demo.files import limits

Line = tuple[int, list[str]]
"""A row's number as the user's editor shows it, and its cells."""

HEADER_SEARCH_LINES = 30
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_UNIT = re.compile(r"[(\[]?([^\d()\[\]][^()\[\]]{0,9})[)\]]?")
_AMOUNT = re.compile(r"\D{0,4}\d[\d.,' ]*\D{0,8}")


def tidy(lines: Iterable[tuple[int, Sequence[str]]]) -> list[Line]:
    """The lines that hold something, with their cells stripped. Reading stops as soon as a limit is passed."""
    kept: list[Line] = []
    width = 0
    for number, raw in lines:
        cells = [cell.strip().replace("\N{NO-BREAK SPACE}", " ") for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            width = max(width, len(cells))
            limits.check_shape(len(kept), width)
            limits.check_cells(cells, f"Row {number}")
            kept.append((number, cells))
    return kept


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _header_position(lines: list[Line]) -> int:
    """Titles and notes are narrow, so the header is the first line over half as full as a usual row."""
    counts = [_filled(cells) for _, cells in lines[:HEADER_SEARCH_LINES]]
    usual = median_low([count for count in counts if count > 1] or [1])
    return next(position for position, count in enumerate(counts) if 2 * count > usual)


def _is_total(cells: list[str]) -> bool:
    label, *amounts = filter(None, cells)
    return bool(_TOTAL.fullmatch(label) and amounts) and all(map(_AMOUNT.fullmatch, amounts))


def _with_units(lines: list[Line]) -> list[Line]:
    """Move a line of units into the header above it. It lacks the first cell, and each unit stands over amounts."""
    if len(lines) < 3:
        return lines
    (number, header), (_, units), *body = lines
    if units[0] or len(units) > len(header) or not all(cells[0] for _, cells in body):
        return lines
    names = list(header)
    for position, unit in enumerate(units):
        if unit:
            amounts = [cells[position] for _, cells in body if len(cells) > position and cells[position]]
            if not (found := _UNIT.fullmatch(unit)) or not amounts or not all(map(_AMOUNT.fullmatch, amounts)):
                return lines
            names[position] += f" ({found[1]})"
    return [(number, names), *body]


def table_from_sheet(lines: list[Line]) -> Table:
    """The table in a sheet that may have a title above its header, units below it, and a last row of totals."""
    lines = lines[_header_position(lines) :] if lines else lines
    if len(lines) > 3 and _is_total(lines[-1][1]):
        lines = lines[:-1]
    return table_from_lines(_with_units(lines))


def table_from_lines(lines: list[Line]) -> Table:
    """The table whose header is the first line, less the columns that have neither a name nor a value."""
    if not lines:
        raise InputError("It is empty. The first row should name the columns.")
    header_number, header = lines[0]
    for number, cells in lines:
        if len(cells) > len(header):
            raise InputError(
                f'Row {number} has "{cells[-1][:40]}" beyond the last column that row {header_number} names. '
                "Name that column or, if a cell holds the separator, put the cell in quotes."
            )
    columns = zip_longest(*(cells for _, cells in lines), fillvalue="")
    kept = [(position, column) for position, column in enumerate(columns, 1) if any(column)]
    names = tuple(" ".join(column[0].split()) or f"column {position}" for position, column in kept)
    return Table(names, tuple(zip(*(column[1:] for _, column in kept), strict=True)))
