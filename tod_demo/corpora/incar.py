"""InCar (KVRET; Eric et al. 2017), from the tokenised files on which published scores are computed."""

import ast
import json
import re
from collections.abc import Sequence
from pathlib import Path

from tod_demo.core import Table
from tod_demo.corpora.table_dialogue import Example, check_split, examples, natural, read_text

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
COLUMNS = {
    "navigation": ("address", "distance", "poi type", "poi", "traffic info"),
    "weather": ("location", *(f"{day} {part}" for day in DAYS for part in ("weather", "low", "high")), "today"),
    "calendar": ("event", "time", "date", "room", "agenda", "party"),
}
_DOMAINS = {"#navigate#": "navigation", "#weather#": "weather", "#schedule#": "calendar"}

_Context = tuple[str, ...]


def read(data: Path, split: str) -> list[Example]:
    """Every system turn of `split` (train, dev or test), in file order."""
    check_split(split)
    folder = data / "kvret"
    blocks = read_text(folder / "tokenised" / f"{split}.txt").strip().split("\n\n")
    listed = _entity_list(folder / "tokenised" / "kvret_entities.json")
    breaks = _sentence_breaks(folder / f"kvret_{split}_public.json")
    found: list[Example] = []
    for number, block in enumerate(blocks):
        header, *lines = block.strip().splitlines()
        domain = _DOMAINS[header]
        facts = [line.split()[1:] for line in lines if line.startswith("0 ")]
        turns = [line.split(" ", 1)[1].split("\t") for line in lines if not line.startswith("0 ")]
        columns = COLUMNS[domain]
        rows = tuple(tuple(natural(row.get(name, "")) for name in columns) for row in _rows(domain, facts))
        dialogue = [natural(_with_full_stops(text, breaks)) for turn in turns for text in turn[:2]]
        gold = [(reference, frozenset(ast.literal_eval(entities))) for _, reference, entities in turns]
        lexicon = listed | {fact[-1] for fact in facts}
        found += examples(f"{split}/{number}", domain, Table(columns, rows), dialogue, gold, lexicon)
    return found


def _entity_list(path: Path) -> frozenset[str]:
    entries = [entry for kind in json.loads(read_text(path)).values() for entry in kind]
    names = [name for entry in entries for name in (entry.values() if isinstance(entry, dict) else [entry])]
    return frozenset(str(name).lower().replace(" ", "_") for name in names)


def _rows(domain: str, facts: Sequence[Sequence[str]]) -> list[dict[str, str]]:
    """Rows from (subject, relation..., value) facts. A subject may have several rows, as two dinners do."""
    key = "poi" if domain == "navigation" else COLUMNS[domain][0]
    shared = {fact[0]: fact[1] for fact in facts if fact[0] == "today"}
    rows: list[dict[str, str]] = []
    for subject, *relation, value in facts:
        if not relation or relation[-1] == "poi":  # "today monday", or a summary of the facts that follow
            continue
        column = " ".join(relation).replace("_", " ") + (" weather" if relation[-1] in DAYS else "")
        if not rows or rows[-1][key] != subject or column in rows[-1]:
            rows.append({key: subject, **shared})
        rows[-1][column] = value
    return rows


def _around(words: Sequence[str], position: int) -> _Context:
    return tuple(words[max(position - 2, 0) : position + 2])


def _sentence_breaks(path: Path) -> set[_Context]:
    """The words around each full stop inside an utterance of the original release. Tokenising dropped them all."""
    breaks = set()
    for dialogue in json.loads(read_text(path)):
        for turn in dialogue["dialogue"]:
            text = re.sub(r"['’]re\b", " are", turn["data"]["utterance"].lower())
            sentences = [re.findall(r"\w+|[,?!:;]", part) for part in re.split(r"(?<=\w\w)\.+\s", text)]
            words, position = [word for sentence in sentences for word in sentence], 0
            for sentence in sentences[:-1]:
                position += len(sentence)
                if position < len(words) and words[position].isalnum():
                    breaks.add(_around(words, position))
    return breaks


def _with_full_stops(published: str, breaks: set[_Context]) -> str:
    words = published.replace("_", " ").split()
    tokens, position = [], 0
    for token in published.split():
        tokens += [".", token] if position and _around(words, position) in breaks else [token]
        position += len(token.replace("_", " ").split())
    return " ".join(tokens)
