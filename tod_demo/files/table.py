"""The one reader: a file of any supported format, or a DataFrame, as a `Table`."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TypeAlias

import pandas as pd
from bs4.dammit import UnicodeDammit

from tod_demo.core import InputError, Table
from tod_demo.files import limits
from tod_demo.files.delimited import read_delimited
from tod_demo.files.records import read_json
from tod_demo.files.sheet import table_from_lines, table_from_sheet, tidy
from tod_demo.files.values import as_text
from tod_demo.files.workbook import read_workbook

TableSource: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Table

ENCODINGS = ["utf-8", "windows-1252"]  # tried in order, if there is no byte-order mark
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
_CODE_FENCE = re.compile(r"```\w*(.*)```", re.DOTALL)
_BINARY = re.compile(r"\A%PDF|[\x00-\x08]")


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the file's name, if `source` is one, before the message of an `InputError`."""
    try:
        yield
    except InputError as error:
        if isinstance(source, str | os.PathLike):
            raise InputError(f"{Path(source).name}: {error}") from error
        raise


def _read_file(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            data = file.read(limits.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"It cannot be opened: {error.strerror}.") from error
    limits.check(len(data), limits.MAX_FILE_BYTES, "bytes in the file")
    if data.startswith(b"PK\x03\x04"):
        return table_from_sheet(read_workbook(data))
    text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup
    if text is None or _BINARY.search(text):
        raise InputError("It holds bytes that are not text, such as NUL. Save it as CSV (UTF-8), .xlsx or JSON.")
    if fenced := _CODE_FENCE.fullmatch(text.strip()):
        text = fenced[1]
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        return table_from_lines(read_json(text))
    return table_from_sheet(read_delimited(text))


def _read_frame(frame: pd.DataFrame) -> Table:
    limits.check_shape(*frame.shape)
    if any(frame.index.names) or pd.api.types.is_string_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    columns = (frame.iloc[:, position].array for position in range(frame.shape[1]))
    rows: Iterable[Iterable[object]] = chain([frame.columns], zip(*columns, strict=True))
    return table_from_lines(tidy((number, [as_text(value) for value in row]) for number, row in enumerate(rows)))


def read_table(source: TableSource) -> Table:
    """Read CSV, TSV, Excel, JSON, JSON Lines or a DataFrame. Every cell becomes text."""
    if isinstance(source, Table):
        return source
    if isinstance(source, pd.DataFrame):
        return _read_frame(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Give a file's path or a DataFrame, not a {type(source).__name__}.")
    with naming(source):
        return _read_file(Path(source).expanduser())
