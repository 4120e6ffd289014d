"""The two ways to train the retriever (section 4), and the score that chooses an epoch."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from tod_demo.models.kb_retriever.batch import END, PAD, UNKNOWN, Inputs, Prefix, Targets, stack
from tod_demo.models.kb_retriever.network import NEVER, Network
from tod_demo.models.kb_retriever.supervision import Lesson

TEMPERATURE = 0.5
WORD_DROPOUT = 0.08


class Batch(NamedTuple):
    inputs: Inputs
    prefix: Prefix
    targets: Targets


def collate(lessons: Sequence[Lesson]) -> Batch:
    return Batch(
        Inputs(*stack([lesson.inputs for lesson in lessons])),
        Prefix(*stack([lesson.prefix for lesson in lessons])),
        Targets(*stack([lesson.targets for lesson in lessons])),
    )


def forget_words(batch: Batch, vocabulary_size: int) -> Batch:
    """Make some words unknown throughout a turn, as the words of an edited table will be."""
    forgotten = torch.rand(len(batch.inputs.words), vocabulary_size) < WORD_DROPOUT
    forgotten[:, : END + 1] = False

    def forget(words: Tensor) -> Tensor:
        return words.masked_fill(forgotten.gather(1, words.flatten(1)).view_as(words), UNKNOWN)

    inputs = batch.inputs._replace(words=forget(batch.inputs.words), cells=forget(batch.inputs.cells))
    return Batch(inputs, batch.prefix._replace(words=forget(batch.prefix.words)), batch.targets)


def _only(scores: Tensor) -> Tensor:
    """The best of `scores` [B, R] as a mask in log space."""
    return (1.0 - nn.functional.one_hot(scores.argmax(-1), scores.shape[-1])) * NEVER


def reply_likelihood(network: Network, batch: Batch, log_rows: Tensor) -> Tensor:
    """The log probability of each piece of each reply. A cell's is its column's plus its row's, `log_rows` [B, R]."""
    say, copy, columns = network.decode(network.encode(batch.inputs, log_rows.exp()), batch.prefix)
    words, in_history, in_table, _ = batch.targets
    ways = [
        say.gather(-1, words[..., None]).masked_fill(words[..., None] == PAD, NEVER),
        copy.masked_fill(~in_history, NEVER),
        (columns[:, :, None] + log_rows[:, None, :, None]).masked_fill(~in_table, NEVER).flatten(2),
    ]
    return torch.cat(ways, dim=-1).logsumexp(-1)[batch.prefix.words != PAD]


def distant_loss(network: Network, batch: Batch) -> Tensor:
    """Section 4.1: the retriever learns the weakly labelled row, and the decoder is given that row."""
    log_rows, labels = network.retriever(batch.inputs)[:, -1], batch.targets.rows
    retrieval: Tensor = (log_rows.masked_fill(~labels, NEVER).logsumexp(-1) * labels.any(-1)).mean()
    given = _only(torch.where(labels.any(-1, keepdim=True), labels.float(), log_rows))
    return -retrieval - reply_likelihood(network, batch, given).mean()


def gumbel_loss(network: Network, batch: Batch) -> Tensor:
    """Section 4.2: the row is a relaxed sample, so the reply's likelihood alone trains the retriever."""
    log_rows = network.retriever(batch.inputs)[:, -1]
    noise = -torch.empty_like(log_rows).exponential_().log()
    return -reply_likelihood(network, batch, ((log_rows + noise) / TEMPERATURE).log_softmax(-1)).mean()


def development_score(network: Network, batches: Sequence[Batch]) -> float:
    """The mean probability, in per cent, of each reference piece when the retriever chooses the row."""
    pieces = [reply_likelihood(network, batch, _only(network.retriever(batch.inputs)[:, -1])) for batch in batches]
    return 100 * torch.cat(pieces).exp().mean().item()
