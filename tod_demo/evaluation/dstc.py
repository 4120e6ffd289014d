"""The scoring of DSTC9 track 1 and DSTC10 track 2, and their output format.

An official selection or generation figure is the mean over true positives, weighted by detection F1. A reply counts
as a detection if it comes from the FAQ. The `selection_` figures leave detection out: they are plain means over all
knowledge-seeking turns.
"""

import re
import string
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rapidfuzz.distance import LCSseq
from sacrebleu.metrics.bleu import BLEU

from tod_demo.core import Reply
from tod_demo.corpora import dstc
from tod_demo.corpora.dstc import Example

SIGNATURE = (
    "dstc|detected:reply-is-from-faq|r_at_k,mrr,bleu,rouge:weighted-by-detection-f1"
    "|selection_*:knowledge-seeking-turns-only"
)
RANKS = 5
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_BLEU = BLEU(tokenize="none", smooth_method="none", effective_order=False)


def load(data: Path, corpus: str, split: str) -> list[Example]:
    return dstc.read(data, corpus, split)


def record(example: Example, reply: Reply) -> dict[str, Any]:
    """The ranking is kept even where `target` is false. The challenge's scorer ignores it there."""
    knowledge = [dstc.snippet_reference(snippet.id) for snippet in reply.snippets[:RANKS]]
    return {"target": reply.source == "faq", "knowledge": knowledge, "response": reply.text}


def _words(text: str) -> list[str]:
    return [word for word in _PUNCTUATION.sub(" ", text.lower()).split() if word not in ("a", "an", "the")]


def _selection(example: Example, prediction: dict[str, Any]) -> dict[str, float]:
    ranked = map(dstc.snippet_id, prediction.get("knowledge", [])[:RANKS])
    reciprocal = next((1 / rank for rank, found in enumerate(ranked, 1) if found in example.gold), 0.0)
    return {"r_at_1": reciprocal == 1, "r_at_5": reciprocal > 0, "mrr_at_5": reciprocal}


def _generation(example: Example, prediction: dict[str, Any]) -> dict[str, float]:
    said, meant = _words(prediction.get("response", "")), _words(example.response)
    return {
        "bleu_4": _BLEU.corpus_score([" ".join(said)], [[" ".join(meant)]]).score / 100,
        "rouge_l": 2 * LCSseq.similarity(said, meant) / max(len(said) + len(meant), 1),
    }


def _share(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def score(examples: Sequence[Example], records: Sequence[dict[str, Any]]) -> dict[str, Any]:
    seeking = [(example, found) for example, found in zip(examples, records, strict=True) if example.target]
    ranks = [_selection(*turn) for turn in seeking]
    hits = [_selection(*turn) | _generation(*turn) for turn in seeking if turn[1]["target"]]
    detected = sum(bool(found["target"]) for found in records)
    half = (detected + len(seeking)) / 2  # F1 times a mean over the hits is their sum over this
    selection = ("r_at_1", "r_at_5", "mrr_at_5")
    return {
        "detection_precision": _share(len(hits), detected),
        "detection_recall": _share(len(hits), len(seeking)),
        "detection_f1": _share(len(hits), half),
        **{name: _share(sum(hit[name] for hit in hits), half) for name in (*selection, "bleu_4", "rouge_l")},
        **{f"selection_{name}": _share(sum(rank[name] for rank in ranks), len(ranks)) for name in selection},
        "signature": SIGNATURE,
    }
