"""DSTC9 track 1 and DSTC10 track 2 (Kim et al. 2020, 2021), in the challenge's own files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tod_demo.core import InputError, Knowledge
from tod_demo.files import read_faq


@dataclass(frozen=True)
class Example:
    """A user turn. `target` says whether it seeks knowledge; if so `gold` has the ids of its snippets."""

    history: tuple[str, ...]
    knowledge: Knowledge
    target: bool
    gold: tuple[str, ...] = ()
    response: str = ""
    domain: str = ""


def snippet_id(reference: dict[str, Any]) -> str:
    return f"{reference['domain']}/{reference['entity_id']}/{reference['doc_id']}"


def snippet_reference(identifier: str) -> dict[str, Any]:
    """The challenge's form of an id. Its scorer compares numbers as numbers, and a domain-wide entity is `*`."""
    domain, entity, doc = identifier.split("/")
    return {"domain": domain, "entity_id": int(entity) if entity.isdigit() else entity, "doc_id": int(doc)}


def read(data: Path, corpus: str, split: str) -> list[Example]:
    """The turns of `data / corpus / split`, which all share one `Knowledge`."""
    folder = data / corpus
    splits = sorted(path.parent.name for path in folder.glob("*/labels.json"))
    if split not in splits:
        found = f"It has: {', '.join(splits)}." if splits else "A split is a folder with logs.json and labels.json."
        raise InputError(f'{folder} has no split named "{split}". {found}')
    knowledge = Knowledge(faq=read_faq(folder / "knowledge.json"))
    logs, labels = (json.loads((folder / split / name).read_bytes()) for name in ("logs.json", "labels.json"))
    if len(logs) != len(labels):
        raise InputError(f"{folder / split} has {len(logs):,} dialogues but {len(labels):,} labels.")
    return [
        Example(
            history=tuple(turn["text"] for turn in log),
            knowledge=knowledge,
            target=label["target"],
            gold=tuple(map(snippet_id, label.get("knowledge", ()))),
            response=label.get("response", ""),
            domain=label["knowledge"][0]["domain"] if label.get("knowledge") else label.get("domain", ""),
        )
        for log, label in zip(logs, labels, strict=True)
    ]
