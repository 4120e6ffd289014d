"""Excel workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from openpyxl import load_workbook

from tod_demo.core import InputError
from tod_demo.files import limits
from tod_demo.files.sheet import Line, tidy
from tod_demo.files.values import as_text

EXCEL_ROWS = 1_048_576
_PLAIN_FORMAT = re.compile(r"([^#0?]*)([#,]*0+)(?:\.(0+))?([^#0?]*)")
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f><v(?: ?/>|></v>)')  # openpyxl reads it as empty
_LAYOUT = re.compile(r'\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|["\\]')


def _shown(value: object, number_format: str | None) -> str:
    """A cell with the zeros, decimals, per cent sign, currency or unit that its format shows. No digit is dropped."""
    if type(value) not in (int, float) or number_format in (None, "General"):
        return as_text(value)
    assert isinstance(value, int | float) and number_format
    parts = _PLAIN_FORMAT.fullmatch(_LAYOUT.sub(lambda found: found[1] or "", number_format.split(";")[0]))
    if not parts:
        return as_text(value)
    before, whole, decimals, after = parts.groups("")
    units, _, fraction = as_text(abs(value) * (100 if "%" in after and '"' not in number_format else 1)).partition(".")
    units = f"{int(units):,}" if "," in whole else units.zfill(whole.count("0"))
    number = f"{units}.{fraction.ljust(len(decimals), '0')}".rstrip(".")
    return f"{'-' * (value < 0)}{before}{number}{after}"


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the sheet short
    for number, row in enumerate(sheet.iter_rows(), 1):
        limits.check(number, EXCEL_ROWS, "rows")
        yield number, ["" if cell.value is None else _shown(cell.value, cell.number_format) for cell in row]


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check(unpacked, limits.MAX_UNPACKED_BYTES, "bytes in the unpacked workbook")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and (found := _UNCALCULATED.search(archive.read(name))):
                raise InputError(
                    f"Cell {found[1].decode()} has a formula with no saved result. Open the file in Excel and save it."
                )


def read_workbook(data: bytes) -> list[Line]:
    """The one visible sheet that holds something."""
    try:
        _check_archive(data)
        with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
            used = [s for s in book.worksheets if s.sheet_state == "visible" and any(any(c) for _, c in _lines(s))]
            if len(used) > 1:
                names = ", ".join(f'"{sheet.title}"' for sheet in used)
                raise InputError(f"It has {len(used)} sheets with data ({names}). Save the one you want by itself.")
            return tidy(_lines(used[0])) if used else []
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError("It is damaged, or not an Excel workbook. Save it as .xlsx or CSV.") from error
