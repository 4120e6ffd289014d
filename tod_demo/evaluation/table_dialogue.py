"""The scoring protocol for InCar and CamRest. docs/training.md defines each figure."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sacrebleu.metrics.bleu import BLEU

from tod_demo.core import Reply
from tod_demo.corpora import camrest, incar
from tod_demo.corpora.table_dialogue import Example
from tod_demo.evaluation import entities
from tod_demo.evaluation.published import tokenise

SIGNATURE = "entities:df-net-micro|tokens:published|bleu:corpus-4-lower|consistency:distant-row|version:1"

_Answered = tuple[Example, list[str]]


def load(data: Path, corpus: str, split: str) -> list[Example]:
    return {"incar": incar.read, "camrest": camrest.read}[corpus](data, split)


def record(example: Example, reply: Reply) -> dict[str, Any]:
    return {"id": example.id, "domain": example.domain, "message": example.history[-1], "reply": reply.text}


def score(examples: Sequence[Example], records: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Figures for all the turns, and under `domains` for each domain if there are several."""
    turns = [(example, _tokens(made["reply"], example)) for example, made in zip(examples, records, strict=True)]
    names = sorted({example.domain for example in examples})
    domains = {name: _figures([turn for turn in turns if turn[0].domain == name]) for name in names}
    return {**_figures(turns), **({"domains": domains} if len(domains) > 1 else {}), "signature": SIGNATURE}


def _tokens(text: str, example: Example) -> list[str]:
    return tokenise(text, example.lexicon, "camrest" if example.domain == camrest.DOMAIN else "incar")


def _figures(turns: Sequence[_Answered]) -> dict[str, float]:
    counts = [entities.count(reply, example.entities, example.lexicon) for example, reply in turns]
    bleu = BLEU(lowercase=True, tokenize="none", smooth_method="none", force=True).corpus_score(
        [" ".join(reply) for _, reply in turns], [[example.reference for example, _ in turns]]
    )
    figures = {
        "entity_f1": entities.micro_f1([turn for turn in counts if turn.right + turn.missed]),
        "strict_entity_f1": entities.micro_f1(counts),
        "bleu": bleu.score,
        **_consistency([turn for turn in turns if turn[0].domain == "navigation"]),
        "turns": len(turns),
    }
    return {name: round(value, 2) for name, value in figures.items()}


def _consistency(turns: Sequence[_Answered]) -> dict[str, float]:
    """Over the replies that have several entities; and, as a recall, over the turns whose reference has."""
    stated, expected = [], []
    for example, reply in turns:
        rows = [{token for cell in row for token in _tokens(cell, example)} for row in example.table.rows]
        dialogue = [token for text in example.dialogue for token in _tokens(text, example)]
        verdict = entities.consistent(reply, entities.supporting_row(rows, dialogue), example.lexicon)
        if verdict is not None:
            stated.append(verdict)
        if len(example.entities) > 1:
            expected.append(bool(verdict))
    shares = {"consistency": stated, "consistency_recall": expected}
    return {name: 100 * sum(verdicts) / len(verdicts) for name, verdicts in shares.items() if verdicts}
