"""CamRest676 (Wen et al. 2017), with the tables and the split of Qin et al. 2019."""

import json
from pathlib import Path

from tod_demo.core import Table
from tod_demo.corpora.table_dialogue import SPLITS, Example, check_split, examples, natural, read_text

DOMAIN = "restaurants"
COLUMNS = ("name", "area", "food", "pricerange", "address", "phone", "postcode")
UNSPOKEN = ("id", "type", "location")  # in the release, but left out of the tables and of scoring


def read(data: Path, split: str) -> list[Example]:
    """Every system turn of `split` (train, dev or test). The entity list is the values of all the tables."""
    check_split(split)
    splits = {name: json.loads(read_text(data / "camrest" / f"CamRest676_{name}.json")) for name in SPLITS}
    items = [item for part in splits.values() for dialogue in part for item in dialogue["scenario"]["kb"]["items"]]
    lexicon = frozenset(item[column] for item in items for column in COLUMNS) - {"-", ""}
    found: list[Example] = []
    for number, dialogue in enumerate(splits[split]):
        rows = tuple(
            tuple(natural(item[column]) if item[column] in lexicon else "" for column in COLUMNS)
            for item in dialogue["scenario"]["kb"]["items"]
        )
        said = [turn["data"]["utterance"] for turn in dialogue["dialogue"]]
        gold = [(reference, lexicon.intersection(reference.split())) for reference in said[1::2]]
        found += examples(f"{split}/{number}", DOMAIN, Table(COLUMNS, rows), list(map(natural, said)), gold, lexicon)
    return found
