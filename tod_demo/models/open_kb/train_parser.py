"""Train the parser: every head at once, by cross-entropy against the labelled plan."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from statistics import mean

import torch
from rich.console import Console
from torch import Tensor
from torch.nn import functional

from tod_demo.core.plan import Labelled, Operation, Plan
from tod_demo.models import checkpoint
from tod_demo.models.backbone import MINILM
from tod_demo.models.open_kb.curriculum import Curriculum
from tod_demo.models.open_kb.features import Features, collate, pad
from tod_demo.models.open_kb.index import index_of
from tod_demo.models.open_kb.network import BEGINS, CONTINUES, OUTSIDE
from tod_demo.models.open_kb.parser import CONTEXTS, OPERATIONS, RELATIONS, Parser, decode
from tod_demo.models.open_kb.words import terms
from tod_demo.models.training import Run, Schedule, fit, length_batches

EPOCHS = 4
BATCH_SIZE = 40
IGNORED = -100
HEADS = ("word_", "column_", "message_", "pair_", "link_")


@dataclass(frozen=True)
class Item:
    features: Features
    plan: Plan


def prepare(parser: Parser, example: Labelled) -> Item:
    return Item(parser.featuriser(example.message, index_of(example.table).columns), example.plan)


def _word_labels(item: Item) -> list[tuple[int, int, int]]:
    """Each word's place in a mention, relation and column."""
    labels = [(OUTSIDE, IGNORED, IGNORED)] * len(item.features.words)
    for mention in item.plan.mentions:
        inside = [
            at for at, word in enumerate(item.features.words) if mention.start < word.end and word.start < mention.end
        ]
        column = IGNORED if mention.column is None else mention.column
        for at in inside:
            labels[at] = (BEGINS if at == inside[0] else CONTINUES, RELATIONS.index(mention.relation), column)
    return labels


def loss(parser: Parser, items: Sequence[Item]) -> Tensor:
    with torch.autocast("cpu", dtype=torch.bfloat16):
        logits = parser.network(collate([item.features for item in items]))
    plans, sizes = [item.plan for item in items], [len(item.features.facts) for item in items]
    flags = [
        [dict(plan.flags).get(column, -1) + 1 for column in range(size)]
        for plan, size in zip(plans, sizes, strict=True)
    ]
    asked = pad([[column in plan.asked for column in range(size)] for plan, size in zip(plans, sizes, strict=True)])
    words = pad([_word_labels(item) for item in items], IGNORED)
    pairs = [
        (logits.operation, torch.tensor([OPERATIONS.index(plan.operation) for plan in plans])),
        (logits.context, torch.tensor([CONTEXTS.index(plan.context) for plan in plans])),
        (
            logits.extreme,
            torch.tensor([1 + 2 * plan.extreme[0] + plan.extreme[1] if plan.extreme else 0 for plan in plans]),
        ),
        (logits.flag, pad(flags, IGNORED)),
    ]
    by_word = zip((logits.place, logits.relation, logits.column), words.unbind(2), strict=True)

    def total(scores: Tensor, labels: Tensor) -> Tensor:
        return functional.cross_entropy(scores.flatten(0, -2), labels.flatten(), reduction="sum")

    summed = functional.binary_cross_entropy_with_logits(logits.asked, asked.float(), reduction="sum")
    return (summed + sum(total(*pair) for pair in pairs) + 0.5 * sum(total(*pair) for pair in by_word)) / len(items)


def _gist(plan: Plan, message: str) -> tuple[object, ...]:
    """A plan, without the differences that leave the reply the same."""
    mentions = {(*terms(message[m.start : m.end]), m.relation, m.column) for m in plan.mentions}
    operation = Operation.ONE if plan.operation == Operation.LIST else plan.operation
    return operation, set(plan.asked) - {0}, mentions, set(plan.flags), plan.extreme


def exact_plans(parser: Parser, examples: Sequence[Labelled]) -> float:
    """The percentage of messages whose whole plan is predicted."""
    right = []
    for batch in length_batches(examples, BATCH_SIZE, lambda example: len(example.message), Random(0)):
        features = [prepare(parser, example).features for example in batch]
        with torch.autocast("cpu", dtype=torch.bfloat16):
            logits = parser.network(collate(features))
        for place, example in enumerate(batch):
            plan = decode(logits, place, features[place], index_of(example.table).columns).plan
            right.append(_gist(plan, example.message) == _gist(example.plan, example.message))
    return 100 * mean(right)


def train_parser(run: Run) -> None:
    torch.manual_seed(run.seed)
    parser, curriculum = Parser.untrained(MINILM), Curriculum(run.data)

    def batches(rng: Random) -> list[list[Item]]:
        items = [prepare(parser, example) for example in curriculum.epoch(rng)]
        return length_batches(items, BATCH_SIZE, lambda item: len(item.features.tokens), rng)

    def validate() -> float:
        scores = {name: exact_plans(parser, examples) for name, examples in curriculum.development.items()}
        Console(stderr=True).print(", ".join(f"{name} {score:.1f}" for name, score in scores.items()))
        return mean(scores.values())

    rates = {"embeddings.": 8e-5, "layers.0.": 8e-5, "layers.1.": 1.1e-4} | dict.fromkeys(HEADS, 8e-4)
    schedule = Schedule(run.epochs or EPOCHS, rate=1.6e-4, rates=rates, seed=run.seed, warmup=0.04)
    outcome = fit(
        parser.network, batches, lambda items: loss(parser, items), validate, schedule, run.state_file("parser")
    )
    checkpoint.save(run.out / run.system / "parser", parser.network, {"backbone": MINILM}, run.provenance(outcome))
