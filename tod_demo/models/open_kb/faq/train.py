"""Fit the judge on subjects that the selector never saw, since users' FAQs are such subjects."""

import torch
from torch import Tensor
from torch.nn import functional

from tod_demo import catalog
from tod_demo.corpora import faqs
from tod_demo.models.gks.index import Scope
from tod_demo.models.gks.lessons import labelled
from tod_demo.models.gks.network import EXCLUDED
from tod_demo.models.gks.selection import SHORTLIST, select
from tod_demo.models.gks.system import Gks
from tod_demo.models.gks.train_scorers import fit_scorer
from tod_demo.models.open_kb.faq.evidence import evidence
from tod_demo.models.training import Run


def _loss(logits: Tensor, labels: Tensor) -> Tensor:
    """A softmax over the nodes and "none of them", whose logit is 0. A label is 1 (right), 0 or -1 (padding)."""
    choices = functional.pad(logits.masked_fill(labels < 0, EXCLUDED), (0, 1))
    right = labels == 1
    return functional.cross_entropy(choices, torch.where(right.any(1), right.byte().argmax(1), SHORTLIST))


def train_judge(run: Run) -> None:
    gks = catalog.load("gks")
    assert isinstance(gks, Gks)
    features, labels = [], []
    with torch.no_grad():
        for question in labelled([*faqs.read("calibration"), *faqs.read("everyday")]):
            nodes = select(question.text, {Scope(): (1.0, question.entries)}, gks.embed, gks.selector)
            padding = SHORTLIST - len(nodes)
            features.append(functional.pad(evidence(question.text, nodes, gks.embed), (0, 0, 0, padding)))
            labels.append([int(node.snippet == question.gold) for node in nodes] + [-1] * padding)
    judged = torch.stack(features), torch.tensor(labels)
    fit_scorer(run, "judge", 0, _loss, judged, judged)
