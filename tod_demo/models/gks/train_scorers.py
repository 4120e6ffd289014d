"""Train the two small scorers: which domain a turn is about, and whether the top entry answers it."""

import random
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from tod_demo.corpora import dstc, faqs
from tod_demo.models import checkpoint
from tod_demo.models.gks.domains import domain_features
from tod_demo.models.gks.embedder import Embedder
from tod_demo.models.gks.index import Index, Scope
from tod_demo.models.gks.lessons import labelled
from tod_demo.models.gks.network import Config, Selector
from tod_demo.models.gks.scorer import Scorer
from tod_demo.models.gks.selection import select
from tod_demo.models.gks.speech import transcribed
from tod_demo.models.gks.tracking import track
from tod_demo.models.training import Run, Schedule, fit

BATCH = 64
PASSES = 20
SPOKEN_SHARE = 0.5
Labelled = tuple[Tensor, Tensor]


def fit_scorer(
    run: Run, part: str, hidden: int, loss: Callable[..., Tensor], train: Labelled, development: Labelled
) -> None:
    torch.manual_seed(run.seed)
    features, labels = train
    network = Scorer(features.shape[-1], hidden)

    def batches(rng: random.Random) -> list[list[int]]:
        rows = [row for _ in range(PASSES) for row in rng.sample(range(len(labels)), len(labels))]
        return [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]

    outcome = fit(
        network,
        batches,
        lambda rows: loss(network(features[rows]), labels[rows]),
        lambda: 100 * float((-loss(network(development[0]), development[1])).exp()),
        Schedule(run.epochs or 3, rate=0.01 if hidden else 0.1, seed=run.seed, weight_decay=0.1 if hidden else 0),
        run.state_file(part),
    )
    checkpoint.save(run.out / run.system / part, network, network.config, run.provenance(outcome))


def train_domains(run: Run, config: Config) -> None:
    embed, rng = Embedder(config.embedder, capacity=100_000), random.Random(run.seed)

    def described(split: str) -> Labelled:
        examples = [example for example in dstc.read(run.data, "dstc9", split) if example.target]
        assert examples[0].knowledge.faq
        index = Index(examples[0].knowledge.faq, embed.familiarity)
        turns = [(example.history, example.domain) for example in examples]
        turns += [(tuple(transcribed(t, rng) for t in h), domain) for h, domain in turns if rng.random() < SPOKEN_SHARE]
        embed([text for history, _ in turns for text in history[-4:]])  # in large batches, rather than turn by turn
        features = [domain_features(history, index, track(history, index), embed) for history, _ in turns]
        return torch.stack(features), torch.tensor([index.domains.index(domain) for _, domain in turns])

    fit_scorer(run, "domains", 16, functional.cross_entropy, described("val-train"), described("val-dev"))


@torch.no_grad()
def _judged(examples: Sequence[dstc.Example], embed: Embedder, selector: Selector) -> Labelled:
    """The top node's evidence for each question, and whether it is the gold entry."""
    questions = labelled(examples)
    tops = [select(q.text, {Scope(): (1.0, q.entries)}, embed, selector)[0] for q in questions]
    right = [top.snippet == question.gold for top, question in zip(tops, questions, strict=True)]
    return torch.tensor([top.evidence for top in tops]), torch.tensor(right).float()


def train_confidence(run: Run, config: Config) -> None:
    """Fitted on subjects that the selector never saw, since users' FAQs are such subjects."""
    selector = Selector.load(run.out / run.system / "selector")
    judged = _judged(faqs.read("calibration"), Embedder(config.embedder), selector)
    fit_scorer(run, "confidence", 0, functional.binary_cross_entropy_with_logits, judged, judged)
