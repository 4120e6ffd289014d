"""Train the speaker on InCar and CamRest. It needs no parser: rows and content are labelled from the replies."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from tod_demo.corpora import camrest, incar
from tod_demo.models import checkpoint
from tod_demo.models.backbone import MINILM
from tod_demo.models.open_kb.features import pad
from tod_demo.models.open_kb.speaker import lessons
from tod_demo.models.open_kb.speaker.network import NEVER, Batch, SpeakerNetwork
from tod_demo.models.open_kb.speaker.scene import Arrays, Embedder
from tod_demo.models.open_kb.speaker.search import Vocabulary
from tod_demo.models.training import Run, Schedule, fit, length_batches

EPOCHS = 18
BATCH_SIZE = 32
WORDING_WEIGHT = 0.3
FAREWELLS = 0.4  # the share of bare thanks and goodbyes that an epoch keeps


@dataclass(frozen=True)
class Course:
    vocabulary: Vocabulary
    taught: list[Arrays]
    held_out: list[Arrays]


def collate(items: Sequence[Arrays]) -> Batch:
    return {name: pad([item[name] for item in items]) for name in items[0]}


def loss(network: SpeakerNetwork, batch: Batch) -> Tensor:
    """Cross-entropy for each turn: of the right rows, each slot, the refusal and the wording."""
    encoded = network.encode(batch)
    right = batch["right_rows"]
    rows = -network.score_rows(batch, encoded).masked_fill(~right, NEVER).logsumexp(1)[right.any(1)].sum()
    content = network.select(batch, encoded)
    stated, possible = torch.cat([batch["stated_fields"], batch["stated_words"]], 1).unbind(2)
    logits = torch.cat([content.stated[possible], content.refuses])
    labels = torch.cat([stated[possible], batch["refuses"][:, 0]]).float()
    slots = functional.binary_cross_entropy_with_logits(logits, labels, reduction="sum")
    places, is_word = batch["chosen"].unbind(2)
    brief = network.brief(content, places + is_word * encoded.fields.shape[1], batch["refuses"][:, 1])
    pieces, _ = network.decode(brief, batch["previous"], batch["unsaid"], batch["follows"])
    numbers, worded = batch["next"].unbind(2)
    wording = functional.cross_entropy(pieces[worded > 0], numbers[worded > 0], reduction="sum")
    return (rows + slots + WORDING_WEIGHT * wording) / len(right)


def _batches(items: Sequence[Arrays], rng: Random) -> list[list[Arrays]]:
    """Narrow and wide tables are kept apart, and so are short and long turns."""

    def size(item: Arrays) -> int:
        return (len(item["words"]) + 2 * len(item["next"])) * (100 if len(item["names"]) > 10 else 1)

    return length_batches(items, BATCH_SIZE, size, rng)


def prepare(data: Path, embedder: Embedder, seed: int) -> Course:
    train, dev = ([*incar.read(data, split), *camrest.read(data, split)] for split in ("train", "dev"))
    plain = lessons.plain_words(train)
    taught, held_out = (list(lessons.turns(examples, plain, Random(seed))) for examples in (train, dev))
    vocabulary = lessons.vocabulary_of(taught, plain)
    return Course(vocabulary, *([lessons.lesson(t, vocabulary, embedder) for t in part] for part in (taught, held_out)))


def teach(run: Run, course: Course, embedder: Embedder) -> None:
    torch.manual_seed(run.seed)
    network = SpeakerNetwork(embedder, len(course.vocabulary.spoken))
    development = [collate(items) for items in _batches(course.held_out, Random(0))]

    def epoch(rng: Random) -> list[list[Arrays]]:
        return _batches([item for item in course.taught if item["weighty"][0] or rng.random() < FAREWELLS], rng)

    outcome = fit(
        network,
        epoch,
        lambda items: loss(network, collate(items)),
        lambda: -sum(float(loss(network, batch)) * len(batch["row"]) for batch in development) / len(course.held_out),
        Schedule(run.epochs or EPOCHS, rate=2.5e-3, seed=run.seed, weight_decay=0.1),
        run.state_file("speaker"),
    )
    config = {"backbone": MINILM, **asdict(course.vocabulary)}
    checkpoint.save(run.out / run.system / "speaker", network, config, run.provenance(outcome))


def train_speaker(run: Run) -> None:
    embedder = Embedder(MINILM)
    teach(run, prepare(run.data, embedder, run.seed), embedder)
