"""How much input is accepted."""

from collections.abc import Iterable

from tod_demo.core import InputError

MAX_FILE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_ROWS = 250_000
MAX_COLUMNS = 200
MAX_CELLS = 3_000_000
MAX_CELL_CHARACTERS = 10_000
MAX_FAQ_ENTRIES = 50_000


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"There are too many {what}: the limit is {limit:,}.")


def check_shape(rows: int, columns: int) -> None:
    check(rows, MAX_ROWS, "rows")
    check(columns, MAX_COLUMNS, "columns")
    check(rows * columns, MAX_CELLS, "cells")


def check_cells(cells: Iterable[str], place: str) -> None:
    longest = max(map(len, cells), default=0)
    if longest > MAX_CELL_CHARACTERS:
        raise InputError(f"{place} has a cell of {longest:,} characters; the limit is {MAX_CELL_CHARACTERS:,}.")
