"""Train a network for each domain: by distant supervision, and for the Gumbel system further from there."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from rich.console import Console
from torch import Tensor

from tod_demo.core import InputError
from tod_demo.corpora import camrest, incar
from tod_demo.models import checkpoint
from tod_demo.models.kb_retriever import losses, supervision
from tod_demo.models.kb_retriever.domains import DOMAINS, Domain
from tod_demo.models.kb_retriever.drills import drills
from tod_demo.models.kb_retriever.network import Config, Network
from tod_demo.models.kb_retriever.supervision import Lesson
from tod_demo.models.kb_retriever.system import load_network
from tod_demo.models.training import Run, Schedule, fit, length_batches

DISTANT, GUMBEL = "kb-retriever-distant", "kb-retriever-gumbel"
BATCH_SIZE = 32


@dataclass(frozen=True)
class Recipe:
    loss: Callable[[Network, losses.Batch], Tensor]
    epochs: int
    rate: float


RECIPES = {DISTANT: Recipe(losses.distant_loss, 16, 5e-3), GUMBEL: Recipe(losses.gumbel_loss, 5, 1e-3)}


def train(run: Run) -> None:
    if run.part is not None and run.part not in DOMAINS:
        raise InputError(f'{run.system} has no part named "{run.part}". Choose from: {", ".join(DOMAINS)}.')
    parts = [replace(run, part=name) for name in DOMAINS if run.part in (None, name)]
    interrupted = [number for number, part in enumerate(parts) if _interrupted(part)]
    for number, part in enumerate(parts):
        if number >= min(interrupted, default=0) or not _folder(part).exists():
            _train_domain(part)


def _folder(run: Run) -> Path:
    return run.out / run.system / str(run.part)


def _interrupted(run: Run) -> bool:
    return any(replace(run, system=system).state_file(str(run.part)).exists() for system in (run.system, DISTANT))


def _turns(domain: Domain, data: Path, split: str) -> list[supervision.Turn]:
    read = camrest.read if domain.name == camrest.DOMAIN else incar.read
    return [supervision.label(domain, example) for example in read(data, split) if example.domain == domain.name]


def _batches(lessons: Sequence[Lesson], rng: random.Random) -> list[list[Lesson]]:
    """Batches of like length, less any with no reply to learn."""
    batches = length_batches(lessons, BATCH_SIZE, lambda lesson: len(lesson.inputs[0]), rng)
    return [batch for batch in batches if any(len(lesson.prefix[0]) for lesson in batch)]


def _train_domain(run: Run) -> None:
    domain, recipe = DOMAINS[str(run.part)], RECIPES[run.system]
    start = replace(run, system=DISTANT)
    if run.system == GUMBEL and not _folder(start).exists():
        _train_domain(start)
    Console(stderr=True).print(f"{run.system}: {domain.name}")
    turns, held_out = (_turns(domain, run.data, split) for split in ("train", "dev"))
    values, rng = supervision.table_values(turns), random.Random(run.seed)
    drilled = list(drills(domain, turns, rng))
    torch.manual_seed(run.seed)
    if run.system == GUMBEL:
        network = load_network(_folder(start))
    else:
        network = Network(Config(domain.name, supervision.build_vocabulary(domain, turns + drilled, values)))
    vocabulary = network.config.vocabulary
    turns += [*supervision.variations(turns, rng), *drilled]
    lessons = [supervision.lesson(domain, turn, vocabulary, values) for turn in turns]
    values = supervision.table_values([*turns, *held_out])
    checks = [supervision.lesson(domain, turn, vocabulary, values) for turn in held_out]
    development = [losses.collate(batch) for batch in _batches(checks, random.Random(0))]
    outcome = fit(
        network,
        lambda rng: _batches(lessons, rng),
        lambda batch: recipe.loss(network, losses.forget_words(losses.collate(batch), len(vocabulary.words))),
        lambda: losses.development_score(network, development),
        Schedule(run.epochs or recipe.epochs, recipe.rate, run.seed, weight_decay=0.05),
        run.state_file(domain.name),
    )
    checkpoint.save(_folder(run), network, network.config.to_json(), run.provenance(outcome))
