"""One network for every kind of table. It scores rows, picks what to state of the chosen one, and words that.

Sizes: B turns, M words of dialogue, R rows, F fields, S = F + M slots, K slots to state, T pieces of a reply.
"""

from collections.abc import Mapping
from enum import IntEnum, auto
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from tod_demo.models.kb_retriever.features import CELL_FEATURES
from tod_demo.models.open_kb.speaker.layout import WEEK
from tod_demo.models.open_kb.speaker.scene import FIELD_FACTS, MOST_RIVALS, ROW_MATCHES, WORD_FACTS, Embedder

Batch = Mapping[str, Tensor]
State = tuple[Tensor, Tensor]

WIDTH, ROW_WIDTH, DECODER_WIDTH = 128, 48, 192
DROPOUT, FORGOTTEN_WORDS = 0.15, 0.3
NEVER = -1e4


class Manner(IntEnum):
    TELLS = 0
    REFUSES = auto()


class Encoded(NamedTuple):
    words: Tensor  # [B, M, WIDTH]
    present: Tensor  # [B, M]
    fields: Tensor  # [B, F, WIDTH]
    filled: Tensor  # [B, F]
    gist: Tensor  # [B, WIDTH]


class Content(NamedTuple):
    slots: Tensor  # [B, S, WIDTH]
    gist: Tensor  # [B, WIDTH]
    stated: Tensor  # [B, S], logits
    refuses: Tensor  # [B], the logit that the reply says what the app cannot do


class Brief(NamedTuple):
    """What the decoder is to say. `opening` is the turn's gist, and its manner."""

    slots: Tensor  # [B, K, WIDTH]
    opening: Tensor  # [B, WIDTH]


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def _pick(vectors: Tensor, places: Tensor) -> Tensor:
    """[B, N, ...] at [B, P] places."""
    return vectors[torch.arange(len(vectors))[:, None], places]


def _most(vectors: Tensor, mask: Tensor) -> Tensor:
    return vectors.masked_fill(~mask[..., None], NEVER).max(-2).values


def _attend(queries: Tensor, vectors: Tensor, mask: Tensor) -> Tensor:
    scores: Tensor = queries @ vectors.mT / WIDTH**0.5
    return scores.masked_fill(~mask, NEVER).softmax(-1) @ vectors


class SpeakerNetwork(nn.Module):
    """`spoken` is the number of words that it can spell. The first ends a reply, and also starts one."""

    def __init__(self, embedder: Embedder, spoken: int) -> None:
        super().__init__()
        self.embedder, size = embedder, embedder.table.shape[1]
        self.drop = nn.Dropout(DROPOUT)
        self.word, self.word_facts = nn.Linear(size, WIDTH), nn.Linear(WORD_FACTS, WIDTH)
        self.name, self.field_facts = nn.Linear(size, WIDTH), nn.Linear(FIELD_FACTS, WIDTH)
        self.forwards, self.backwards = (nn.LSTM(WIDTH, WIDTH // 2, batch_first=True) for _ in range(2))
        self.gist, self.query = nn.Linear(3 * WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)

        self.row_field, self.row_cell = nn.Linear(WIDTH, ROW_WIDTH), nn.Linear(CELL_FEATURES, ROW_WIDTH)
        self.row_value, self.row_score = nn.Linear(size, ROW_WIDTH), _mlp(2 * ROW_WIDTH, WIDTH, 1)

        self.cell = _mlp(WIDTH + CELL_FEATURES + ROW_WIDTH, WIDTH, WIDTH)
        self.same_day, self.held = nn.Linear(WIDTH, WIDTH), nn.Linear(ROW_MATCHES, WIDTH)
        self.row_gist, self.to_slots = _mlp(3 * WIDTH + MOST_RIVALS + 1, WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.slot, self.norm = _mlp(WIDTH, 2 * WIDTH, WIDTH), nn.LayerNorm(WIDTH)
        self.stated, self.refuses = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)

        self.spelt, self.manner = nn.Embedding(spoken, WIDTH), nn.Embedding(len(Manner), WIDTH)
        self.to_say, self.opening = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.unsaid = nn.Linear(WIDTH, WIDTH)
        self.decoder = nn.LSTM(2 * WIDTH, DECODER_WIDTH, batch_first=True)
        self.look, self.output = nn.Linear(DECODER_WIDTH, WIDTH), nn.Linear(DECODER_WIDTH + 2 * WIDTH, DECODER_WIDTH)
        self.spell, self.point = nn.Linear(DECODER_WIDTH, spoken), nn.Linear(DECODER_WIDTH, WIDTH + 1)

    def _vectors(self, pieces: Tensor, forgotten: Tensor | float = 0.0) -> Tensor:
        """Scaled to about unit variance. Training hides values, so that a user's own read as well as the corpus's."""
        if self.training:
            pieces = pieces * (torch.rand(pieces.shape[:-1]) >= forgotten)[..., None]
        return self.embedder.vectors(pieces) * 16

    def encode(self, batch: Batch) -> Encoded:
        facts, marks = batch["word_facts"], batch["marks"]
        present, filled = facts.any(2), batch["names"].any(2)
        fields = self.name(self._vectors(batch["names"])) + self.field_facts(batch["field_facts"]) * 3
        words = self.word(self._vectors(batch["words"], 0.03 + FORGOTTEN_WORDS * marks.amax(2)))
        words = self.drop(words + self.word_facts(facts) * 3 + functional.normalize(marks, p=1, dim=2) @ fields)
        mirror = (present.sum(1, keepdim=True) - 1 - torch.arange(present.shape[1])) % present.shape[1]
        read = torch.cat([self.forwards(words)[0], _pick(self.backwards(_pick(words, mirror))[0], mirror)], 2)
        words = self.drop(2 * read + words / 2)
        pooled = [_most(words, present), _most(words, facts[..., 0] > 0), _pick(words, mirror[:, :1])[:, 0]]
        gist = self.gist(torch.cat(pooled, 1)).tanh()
        fields = fields + gist[:, None]
        return Encoded(words, present, fields + _attend(self.query(fields), words, present[:, None]), filled, gist)

    def score_rows(self, batch: Batch, encoded: Encoded) -> Tensor:
        """[B, R] log probabilities, over the rows that `batch["rows"]` allows."""
        cells = self.row_field(encoded.fields)[:, None] + self.row_cell(batch["cell_facts"]) * 4
        cells = (cells + self.row_value(self._vectors(batch["values"], 0.5)) / 4).relu() * encoded.filled[
            :, None, :, None
        ]
        scores: Tensor = self.row_score(torch.cat([cells.max(2).values, cells.sum(2) / 4], 2))[..., 0]
        return scores.masked_fill(~batch["rows"], NEVER).log_softmax(1)

    def select(self, batch: Batch, encoded: Encoded) -> Content:
        """What a reply about `batch["row"]` would state."""
        facts, values = (_pick(batch[name], batch["row"])[:, 0] for name in ("cell_facts", "values"))
        cells = self.cell(torch.cat([encoded.fields, facts * 4, self.row_value(self._vectors(values, 0.5))], 2))
        days = batch["field_facts"][..., : len(WEEK)]
        cells = cells + encoded.fields / 2 + self.same_day(days @ days.mT @ cells / 4)
        words = encoded.words + self.held(batch["held"]) * 2
        pooled = [encoded.gist, _most(cells, encoded.filled), _most(words, encoded.present), batch["rivals"] * 4]
        gist = self.drop(encoded.gist + self.row_gist(torch.cat(pooled, 1)))
        slots = torch.cat([cells, words], 1)
        slots = self.norm(slots + self.slot(slots + self.to_slots(gist)[:, None]))
        return Content(slots, gist, self.stated(slots)[..., 0], self.refuses(gist)[:, 0])

    def brief(self, content: Content, chosen: Tensor, manner: Tensor) -> Brief:
        """`chosen` [B, K] are the slots to state."""
        return Brief(self.to_say(_pick(content.slots, chosen)), self.opening(content.gist) + self.manner(manner))

    def decode(
        self, brief: Brief, previous: Tensor, unsaid: Tensor, follows: Tensor, state: State | None = None
    ) -> tuple[Tensor, State]:
        """Logits [B, T, spoken + K] for the piece after each of `previous` [B, T], which are numbered the same way.

        `unsaid` [B, T, K] marks the slots still to state; `follows`, the one that came next in the user's message.
        """
        spoken = self.spelt.num_embeddings
        copied = _pick(brief.slots, (previous - spoken).clamp(min=0))
        pieces = torch.where((previous >= spoken)[..., None], copied, self.spelt(previous.clamp(max=spoken - 1)))
        left = self.unsaid(unsaid.float() @ brief.slots / unsaid.sum(2, keepdim=True).clamp(min=1).sqrt())
        hidden, after = self.decoder(self.drop(torch.cat([pieces, left + brief.opening[:, None]], 2)), state)
        seen = _attend(self.look(hidden), brief.slots, unsaid) * unsaid.any(2, keepdim=True)
        output = self.drop(self.output(torch.cat([hidden, seen, left], 2)).tanh())
        pointer = self.point(output)
        pointed = pointer[..., 1:] @ brief.slots.mT / 4 + pointer[..., :1] * follows
        return torch.cat([self.spell(output) * 2, pointed.masked_fill(~unsaid, NEVER)], 2), after
