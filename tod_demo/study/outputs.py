"""Reading a file of outputs by any systems, and the dialogue contexts in it."""

import json
import re
from pathlib import Path
from typing import Any

import pandas as pd

from tod_demo.core import InputError
from tod_demo.files import limits
from tod_demo.files.table import naming
from tod_demo.files.values import as_text
from tod_demo.study.material import Context, Evidence, Item, Material
from tod_demo.study.records import read_records, refuse_first, refuse_near_twins
from tod_demo.study.text import one_line

_SPEAKER = re.compile(r"^(?:user|usr|customer|driver|system|sys|assistant|agent|bot|u|s) ?: *", re.IGNORECASE)


def _structure(cell: str) -> Any:
    """The list or record in a cell, if it holds JSON."""
    try:
        return json.loads(cell) if cell.startswith(("[", "{")) else cell
    except (ValueError, RecursionError):
        return cell


def _text(value: object) -> str:
    return one_line(as_text(value))


def _history(cell: str) -> tuple[str, ...]:
    """A JSON list of texts or of chat messages, or else one turn a line."""
    value = _structure(cell)
    turns: list[str] = []
    for turn in value if isinstance(value, list) else cell.splitlines():
        if isinstance(turn, dict):
            if turn.get("role") == "system" and not turns:  # a prompt, which nobody said
                continue
            turn = next((turn[key] for key in ("content", "text", "utterance") if key in turn), turn)
        turns.append(_SPEAKER.sub("", _text(turn)))
    return tuple(filter(None, turns))


def _knowledge(cell: str) -> tuple[Evidence, ...]:
    """JSON records become a table; anything else is passages of text."""
    value = _structure(cell)
    parts: list[Any] = [value] if isinstance(value, dict) else value if isinstance(value, list) else cell.splitlines()
    if not any(parts):
        return ()
    if all(isinstance(part, dict) for part in parts):
        columns = tuple(dict.fromkeys(key for part in parts for key in part))
        limits.check_shape(len(parts), len(columns))
        rows = tuple(tuple(_text(part.get(key)) for key in columns) for part in parts)
        return (Evidence(tuple(map(_text, columns)), rows),)
    return (Evidence((), tuple((_text(part),) for part in parts if part)),)


def read_contexts(frame: pd.DataFrame) -> list[Context]:
    """One for each label, in order. Its history, reference and knowledge need be in only one of its rows."""
    refuse_first(frame, frame["context"] == "", "has no context")
    parts = frame[["history", "reference", "knowledge"]]
    firsts = parts.where(parts != "").groupby(frame["context"], sort=False).transform("first").fillna("")
    for name in parts:
        differs = (parts[name] != "") & (parts[name] != firsts[name])
        refuse_first(frame, differs, f'gives context "{{context}}" another {name} than an earlier row does')
    rows = firsts.assign(context=frame["context"]).drop_duplicates("context")
    contexts = [
        Context(row["context"], _history(row["history"]), one_line(row["reference"]), _knowledge(row["knowledge"]))
        for row in rows.to_dict("records")
    ]
    refuse_first(rows, pd.Series([not c.history for c in contexts], rows.index), 'has no history for "{context}"')
    return contexts


def read_outputs(path: Path) -> Material:
    """A row with an empty response is a missing output."""
    frame = read_records(path, ("context", "history", "system", "response"), ("reference", "knowledge"))
    for name in ("context", "system"):
        frame[name] = frame[name].map(one_line)
    with naming(path):
        refuse_first(frame, frame["system"] == "", "has no system")
        refuse_near_twins(frame, "system")
        contexts = read_contexts(frame)
        refuse_first(frame, frame.duplicated(["context", "system"]), 'is a second output of "{system}" for "{context}"')
        positions = {context.label: position for position, context in enumerate(contexts)}
        rows = zip(frame["context"], frame["system"], frame["response"].map(one_line), strict=True)
        items = [Item(positions[label], system, response) for label, system, response in rows if response]
        if not items:
            raise InputError("Every response is empty.")
    return Material(f"the file {path.name}", list(frame["system"].unique()), contexts, items)
