"""Train the selector: first the pair encoder on related against unrelated, then the whole graph."""

import random
from collections.abc import Callable, Sequence
from dataclasses import asdict

import torch
from torch import Tensor
from torch.nn import functional

from tod_demo.corpora import dstc
from tod_demo.models import checkpoint
from tod_demo.models.gks.embedder import Embedder
from tod_demo.models.gks.lessons import Lesson, labelled, lesson, sources, varied_lessons
from tod_demo.models.gks.network import Config, Scores, Selector
from tod_demo.models.training import Outcome, Run, Schedule, fit, length_batches

EPOCHS = 2
BATCH = 8
QUESTIONS_AN_EPOCH = {"labelled": 2600, "written": 460, "neighbours": 700, "faq": 300}
PAIR_NODES, GRAPH_NODES = 2, 5


def related_loss(scores: Scores, lessons: Sequence[Lesson]) -> Tensor:
    known = [(g, n, label) for g, one in enumerate(lessons) for n, label in enumerate(one.related) if label is not None]
    graphs, nodes, labels = torch.tensor(known).T
    return functional.binary_cross_entropy_with_logits(scores.related[graphs, nodes], labels.float())


def graph_loss(scores: Scores, lessons: Sequence[Lesson]) -> Tensor:
    """Cross-entropy over nodes with and without the edges, so that either can be scored, plus `related_loss`."""
    gold = torch.tensor([one.related.index(1) if 1 in one.related else -1 for one in lessons])
    choices = sum(
        functional.cross_entropy(logits, gold, ignore_index=-1, reduction="sum")
        for logits in (scores.logits, scores.logits - scores.edges)
    )
    return choices / (2 * len(lessons)) + related_loss(scores, lessons)


def _length(one: Lesson) -> int:
    return len(one.graph.question) + max(map(len, one.graph.entries))


def train_selector(run: Run, config: Config) -> None:
    torch.manual_seed(run.seed)
    network, embed = Selector(config), Embedder(config.embedder, capacity=100_000)
    fast = torch.autocast("cpu", dtype=torch.bfloat16)
    with fast:
        questions = sources(run.data, embed, random.Random(run.seed))
        seeking = [example for example in dstc.read(run.data, "dstc9", "val-dev") if example.target]
        development = [lesson(question, GRAPH_NODES, embed) for question in labelled(seeking)]

    def score(lessons: Sequence[Lesson]) -> Scores:
        with fast:
            scores: Scores = network([one.graph for one in lessons])
        return scores

    def validate() -> float:
        """How often the gold entry, which is a lesson's first, wins when the entity is given."""
        batches = length_batches(development, BATCH, _length, random.Random(0))
        return 100 * sum(int((score(batch).logits.argmax(1) == 0).sum()) for batch in batches) / len(development)

    def stage(name: str, nodes: int, loss: Callable[[Scores, Sequence[Lesson]], Tensor], epochs: int) -> Outcome:
        def batches(rng: random.Random) -> list[list[Lesson]]:
            drawn = [
                question
                for source, count in QUESTIONS_AN_EPOCH.items()
                for question in rng.sample(questions[source], min(count, len(questions[source])))
            ]
            with fast:
                lessons = varied_lessons(drawn, nodes, embed, rng)
            return length_batches(lessons, BATCH * GRAPH_NODES // nodes, _length, rng)

        schedule = Schedule(epochs, rate=1e-3, seed=run.seed, rates={"encoder.": 1e-4})
        return fit(network, batches, lambda batch: loss(score(batch), batch), validate, schedule, run.state_file(name))

    folder = run.out / run.system / "selector"
    if not run.state_file("graph").exists():
        stage("pairs", PAIR_NODES, related_loss, 1)
    outcome = stage("graph", GRAPH_NODES, graph_loss, run.epochs or EPOCHS)
    checkpoint.save(folder, network, asdict(config), run.provenance(outcome))
