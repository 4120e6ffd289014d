"""CSV, TSV and blocks pasted from a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from tod_demo.core import InputError, Table
from tod_demo.files import limits
from tod_demo.files.sheet import Line, tidy

SEPARATORS = "\t;,|"
SAMPLE_LINES = 200
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_FORMULA = re.compile(r"['\s]*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d[\d.,]*|-")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _fit(text: str, separator: str) -> tuple[float, int]:
    """The share of the first lines that `separator` splits into the commonest number of cells, and that number."""
    widths: list[int] = []
    with suppress(csv.Error):
        widths.extend(len(row) for row in islice(filter(any, _rows(text, separator)), SAMPLE_LINES))
    split = Counter(width for width in widths if width > 1)
    if not split or (widths[0] == 1 and split.total() <= widths.count(1)):
        return 0, 0
    width, count = split.most_common(1)[0]
    return count / len(widths), width


def _numbered(text: str, separator: str) -> Iterator[Line]:
    """A last line is added to see whether an open quote swallows it: strict parsing would also refuse `"a" ,b`."""
    rows = _rows(text + "\n\0", separator)
    number, row = 0, next(rows, [])
    with suppress(csv.Error):
        for following in rows:
            number += 1
            yield number, row
            row = following
    if row != ["\0"]:
        raise InputError(
            f"Row {number + 1} or the next has a quote that is never closed, "
            f"or a cell of over {limits.MAX_CELL_CHARACTERS:,} characters."
        )


def _escape(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _unescape(cell: str) -> str:
    """Undo the two ways of telling a spreadsheet that a cell is text: `'=1+1` and `="007"`."""
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    if cell.startswith("=") and (text := _TEXT_FORMULA.fullmatch(cell)):
        return text[1]
    return cell


def read_delimited(text: str) -> list[Line]:
    if declared := _DECLARED_SEPARATOR.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        sample = text[: SAMPLE_LINES * limits.MAX_CELL_CHARACTERS]
        separator = max(SEPARATORS, key=lambda separator: _fit(sample, separator))
    return tidy((number, [_unescape(cell) for cell in row]) for number, row in _numbered(text, separator))


def parse_pasted(text: str) -> list[list[str]]:
    """The rectangle of cells that a spreadsheet put on the clipboard. Only tabs separate cells."""
    limits.check(len(text), limits.MAX_FILE_BYTES, "characters")
    text = text.removesuffix("\n").removesuffix("\r")
    try:
        rows = list(islice(csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True), limits.MAX_ROWS + 1))
    except csv.Error:  # spreadsheets quote only cells with a tab or a line break, so this quote is part of the text
        rows = [line.split("\t") for line in text.splitlines()]
    width = max(map(len, rows), default=0)
    limits.check_shape(len(rows), width)
    for number, row in enumerate(rows, 1):
        limits.check_cells(row, f"Row {number}")
    return [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]


def to_csv(table: Table) -> bytes:
    """UTF-8 that Excel opens. A cell that it would run as a formula gets an apostrophe, which reading removes."""
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows(map(_escape, row) for row in (table.columns, *table.rows))
    return out.getvalue().encode("utf-8-sig", errors="replace")
