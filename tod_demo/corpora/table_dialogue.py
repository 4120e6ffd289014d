"""What InCar and CamRest have in common: dialogues about a table, published with each entity as one token."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tod_demo.core import InputError, Knowledge, Table

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Example:
    """A system turn. `history`, `reply`, `dialogue` (every utterance) and the table are in natural text.

    `reference` and its gold `entities` are in the published form ("valero is at 200_alester_ave"), and so is
    `lexicon`, the corpus's entity list with the values of this table. A dialogue with no table has one with no rows.
    """

    id: str
    domain: str
    history: tuple[str, ...]
    table: Table
    reply: str
    dialogue: tuple[str, ...]
    reference: str
    entities: frozenset[str]
    lexicon: frozenset[str]

    @property
    def knowledge(self) -> Knowledge:
        return Knowledge(table=self.table)


def natural(published: str) -> str:
    """Published tokens as people write them: "it s 2_miles , ok" becomes "it's 2 miles, ok"."""
    text = re.sub(r" (?:(?<=n )(t)|(s|m|re|ll|ve|d))(?![\w.])", r"'\1\2", published.replace("_", " "))
    return re.sub(r" (?=[,.?!:;]|n't\b|'(?:s|m|re|ll|ve|d)\b)", "", text)


def examples(
    name: str,
    domain: str,
    table: Table,
    dialogue: Sequence[str],
    gold: Sequence[tuple[str, frozenset[str]]],
    lexicon: frozenset[str],
) -> Iterator[Example]:
    """An example for each system turn of `dialogue`. `gold` has each one's published form and entities."""
    said = tuple(dialogue)
    for turn, (reference, entities) in enumerate(gold):
        history, reply = said[: 2 * turn + 1], said[2 * turn + 1]
        yield Example(f"{name}/{turn}", domain, history, table, reply, said, reference, entities, lexicon)


def read_text(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"There is no {path}. --data is the folder that holds kvret/, camrest/ and so on.")
    return path.read_text(encoding="utf-8")


def check_split(split: str) -> None:
    if split not in SPLITS:
        raise InputError(f'There is no split named "{split}". Choose from: {", ".join(SPLITS)}.')
