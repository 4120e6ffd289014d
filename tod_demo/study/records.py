"""The rows of a file by column name, for the readers of outputs, dialogues and ratings."""

import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from tod_demo.core import InputError, Table
from tod_demo.files import limits, read_table
from tod_demo.files.table import naming

_OTHER_NAMES = {
    "context": ("context id", "dialogue id", "dialog id", "item id", "item", "id"),
    "history": ("dialogue history", "dialog history", "dialogue", "messages"),
    "system": ("system name", "model"),
    "response": ("output", "reply"),
    "reference": ("gold", "gold response"),
    "knowledge": ("kb",),
    "criterion": ("criteria", "metric", "aspect"),
    "score": ("rating",),
    "rater": ("rater id", "annotator", "annotator id", "worker", "worker id", "workerid"),
}


def _cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _read_keeping_lists(path: Path) -> Table:
    """`read_table` makes one line of a JSON list, which would run a history's turns together."""
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson") and path.is_file():
        with naming(path):
            limits.check(path.stat().st_size, limits.MAX_FILE_BYTES, "bytes in the file")
            records = _json_records(path.read_bytes())
            cells = [{key: _cell(value) for key, value in record.items()} for record in records]
            return read_table(pd.DataFrame(cells, dtype=object))
    return read_table(path)


def _json_records(data: bytes) -> list[dict[str, Any]]:
    start = 0
    try:
        text = data.decode(json.detect_encoding(data))
        records = []
        for line in [text] if text.lstrip().startswith("[") else io.StringIO(text, newline=None):
            if line.strip():
                value = json.loads(line.rstrip(), parse_int=str, parse_float=str)
                records += value if isinstance(value, list) else [value]
            start += 1
    except json.JSONDecodeError as error:
        raise InputError(f"Line {start + error.lineno} is not valid JSON: {error.msg}.") from error
    except (UnicodeDecodeError, RecursionError) as error:
        raise InputError("It is not UTF-8, or it is nested too deeply.") from error
    if not all(isinstance(record, dict) for record in records):
        raise InputError('Each line should be a record, such as {"context": "1", "system": "a"}.')
    return records


def read_records(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> pd.DataFrame:
    """The named columns, as text. An optional one that the file lacks is empty. Rows are indexed from 1."""
    table = _read_keeping_lists(path)
    found = {" ".join(name.casefold().replace("_", " ").split()): name for name in table.columns}
    sources = {
        name: next((found[n] for n in (name.replace("_", " "), *_OTHER_NAMES.get(name, ())) if n in found), None)
        for name in (*required, *optional)
    }
    with naming(path):
        if lacking := [name for name in required if sources[name] is None]:
            raise InputError(
                f"It needs columns named {', '.join(required)}, and lacks {', '.join(lacking)}. "
                f"It has: {', '.join(table.columns)}."
            )
        if not table.rows:
            raise InputError("It has no rows under its header.")
    frame = pd.DataFrame(list(table.rows), columns=list(table.columns), index=range(1, len(table.rows) + 1))
    return pd.DataFrame({name: frame[source] if source else "" for name, source in sources.items()})


def refuse_first(frame: pd.DataFrame, faulty: "pd.Series[bool]", problem: str) -> None:
    """Name the first faulty row. `problem` may use that row's cells, as in "has the score {score}"."""
    if faulty.any():
        number = faulty.idxmax()
        cells: Mapping[Any, Any] = frame.loc[[number]].iloc[0].to_dict()
        raise InputError(f"Row {number} after the header {problem.format_map(cells)}.")


def refuse_near_twins(frame: pd.DataFrame, column: str) -> None:
    """Names that differ only in case are a slip, which would split one system's ratings in two."""
    names = pd.Series(frame[column].unique())
    twins = names[names.str.casefold().duplicated()]
    refuse_first(frame, frame[column].isin(twins), f'has the {column} "{{{column}}}", which is also spelt another way')
