"""From a message to its most probable plan, with the probabilities behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tod_demo.core.plan import Context, Mention, Operation, Plan, Relation
from tod_demo.models import checkpoint
from tod_demo.models.backbone import load_backbone
from tod_demo.models.open_kb.column import Column, Kind
from tod_demo.models.open_kb.features import Features, Featuriser, collate
from tod_demo.models.open_kb.network import BEGINS, OUTSIDE, Logits, ParserNetwork
from tod_demo.models.open_kb.query import Attention
from tod_demo.models.open_kb.words import Word

OPERATIONS, CONTEXTS, RELATIONS = list(Operation), list(Context), list(Relation)


@dataclass(frozen=True, eq=False)
class Parse:
    """A plan, and the probability of each column in each of its roles. `mentioned` follows `plan.mentions`."""

    plan: Plan
    missing: float  # the probability that no column holds the answer
    asked: Attention
    flagged: Attention
    extreme: Attention
    mentioned: tuple[Attention, ...]
    wanted: tuple[bool, ...]  # for each column, whether it would have to be yes
    highest: tuple[bool, ...]  # for each column, which end it would be ranked from
    inside: tuple[float, ...]  # for each word, the probability that it is in a mention
    words: Sequence[Word]
    links: NDArray[np.bool_]


def _spans(place: Tensor) -> list[list[int]]:
    probabilities = place.softmax(1)
    spans: list[list[int]] = []
    for word, (outside, begins, continues) in enumerate(probabilities[:, [OUTSIDE, BEGINS, BEGINS + 1]].tolist()):
        if outside < 0.5:
            if begins < continues and spans and spans[-1][-1] == word - 1:
                spans[-1].append(word)
            else:
                spans.append([word])
    return spans


def decode(logits: Logits, item: int, features: Features, columns: Sequence[Column]) -> Parse:
    """The parse of one message of a batch."""
    words, size = features.words, len(columns)
    mentions, mentioned = [], []
    for span in _spans(logits.place[item, : len(words)]):
        if not any(words[word].text.isalnum() for word in span) and len(span) > 1:
            continue
        relation = RELATIONS[int(logits.relation[item, span].sum(0).argmax())]
        attention = logits.column[item, span, :size].mean(0).softmax(0)
        column = None if relation in (Relation.TOP, Relation.NTH) else int(attention.argmax())
        mentions.append(Mention(words[span[0]].start, words[span[-1]].end, relation, column))
        mentioned.append(tuple(attention.tolist()))
    asked = logits.asked[item, :size].sigmoid()
    flags = logits.flag[item, :size].softmax(1)
    extremes = logits.extreme[item, : 1 + 2 * size].softmax(0)
    operations = logits.operation[item].softmax(0)
    extreme = divmod(int(extremes[1:].argmax()), 2)
    plan = Plan(
        operation=OPERATIONS[int(operations.argmax())],
        asked=tuple(column for column in range(size) if asked[column] > 0.5),
        mentions=tuple(mentions),
        flags=tuple(
            (column, yes >= no)
            for column, (neither, no, yes) in enumerate(flags.tolist())
            if neither < 0.5 and columns[column].kind not in (Kind.TIME, Kind.YEAR)
        ),
        extreme=(extreme[0], bool(extreme[1])) if extremes[0] < 0.5 else None,
        context=CONTEXTS[int(logits.context[item].argmax())],
    )
    return Parse(
        plan,
        missing=float(operations[OPERATIONS.index(Operation.MISSING)]),
        asked=tuple(asked.tolist()),
        flagged=tuple((1 - flags[:, 0]).tolist()),
        extreme=tuple(extremes[1:].view(size, 2).sum(1).tolist()),
        mentioned=tuple(mentioned),
        wanted=tuple((flags[:, 2] >= flags[:, 1]).tolist()),
        highest=tuple(map(bool, extremes[1:].view(size, 2).argmax(1))),
        inside=tuple((1 - logits.place[item, : len(words)].softmax(1)[:, OUTSIDE]).tolist()),
        words=words,
        links=features.links,
    )


class Parser:
    def __init__(self, network: ParserNetwork, featuriser: Featuriser) -> None:
        self.network, self.featuriser = network, featuriser

    @classmethod
    def untrained(cls, backbone: str) -> "Parser":
        tokenizer, encoder = load_backbone(backbone)
        return cls(ParserNetwork(encoder), Featuriser(tokenizer))

    @classmethod
    def load(cls, folder: Path) -> "Parser":
        parser = cls.untrained(checkpoint.read_config(folder)["backbone"])
        checkpoint.restore(folder, parser.network)
        return parser

    @torch.inference_mode()
    def parse(self, message: str, columns: Sequence[Column]) -> Parse:
        features = self.featuriser(message, columns)
        return decode(self.network(collate([features])), 0, features, columns)
