"""The figures for `gks` that `tod-demo evaluate` does not give: `python -m tod_demo.models.gks.report DATA`."""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch

from tod_demo.catalog import WEIGHTS
from tod_demo.corpora import dstc, faqs
from tod_demo.models.gks.lessons import labelled
from tod_demo.models.gks.selection import SHORTLIST, shortlist
from tod_demo.models.gks.system import Gks, load


@torch.no_grad()
def ablation(system: Gks, examples: Sequence[dstc.Example]) -> dict[str, float]:
    """R@1 over distinct questions, given the gold entity, with terms of the one trained network left out."""
    questions = labelled(example for example in examples if example.target)
    right: Counter[str] = Counter()
    for question in questions:
        kept, graph = shortlist(question.text, question.entries, SHORTLIST, system.embed)
        scores = system.selector([graph])
        for name, logits in {
            "cosine alone": scores.cosine,
            "pair encoder alone": scores.related,
            "both": scores.cosine + scores.related,
            "with kernels": scores.logits - scores.edges,
            "with edges": scores.logits,
        }.items():
            right[name] += kept[int(logits.argmax())] == question.gold
    return {"questions": len(questions)} | {name: round(100 * n / len(questions), 1) for name, n in right.items()}


def outcomes(system: Gks, examples: Sequence[dstc.Example]) -> dict[str, int]:
    """How many questions were answered rightly, answered wrongly or declined."""
    counts: Counter[str] = Counter()
    for example in examples:
        reply = system.respond(example.history, example.knowledge)
        outcome = "declined" if reply.source == "none" else "right" if reply.snippets[0].id in example.gold else "wrong"
        counts[f"{'answerable' if example.target else 'unanswerable'}, {outcome}"] += 1
    return dict(sorted(counts.items()))


if __name__ == "__main__":
    shipped, subjects = load(WEIGHTS / "gks"), faqs.read("check")
    figures = {
        "ablation, dstc9 val-test": ablation(shipped, dstc.read(Path(sys.argv[1]), "dstc9", "val-test")),
        "ablation, other subjects": ablation(shipped, subjects),
        "outcomes, other subjects": outcomes(shipped, subjects),
    }
    print(json.dumps(figures, indent=1))
