"""The scoring protocol of each corpus. A protocol's module is imported when it is first asked for."""

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, cast

from tod_demo.core import InputError, Knowledge, Reply

PROTOCOLS = {
    "incar": "table_dialogue",
    "camrest": "table_dialogue",
    "dstc9": "dstc",
    "dstc10": "dstc",
    "wikisql": "wikisql",
    "sgd": "sgd",
}


class Example(Protocol):
    """All of a turn that a system may see."""

    @property
    def history(self) -> Sequence[str]: ...

    @property
    def knowledge(self) -> Knowledge: ...


class Scoring(Protocol):
    def load(self, data: Path, corpus: str, split: str) -> Sequence[Example]: ...

    def record(self, example: Example, reply: Reply) -> dict[str, Any]:
        """One prediction, as JSON."""

    def score(self, examples: Sequence[Example], records: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """Figures from 0 to 100, and a `signature` that names the protocol."""


def protocol(corpus: str) -> Scoring:
    if corpus not in PROTOCOLS:
        raise InputError(f'There is no corpus named "{corpus}". Choose from: {", ".join(PROTOCOLS)}.')
    return cast(Scoring, importlib.import_module(f"tod_demo.evaluation.{PROTOCOLS[corpus]}"))
