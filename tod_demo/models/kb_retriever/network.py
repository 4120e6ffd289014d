"""The network of Qin et al., section 3. Shapes are named in `batch`; V is the number of words that it may say."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from tod_demo.models.kb_retriever.batch import PAD, Inputs, Prefix, Vocabulary
from tod_demo.models.kb_retriever.domains import DOMAINS
from tod_demo.models.kb_retriever.features import CELL_FEATURES, SPEAKERS

NEVER = -1e4  # a log probability that stands for zero and keeps gradients finite


@dataclass(frozen=True)
class Config:
    domain: str
    vocabulary: Vocabulary
    embedding: int = 64
    hidden: int = 128
    memory: int = 32
    hops: int = 3
    dropout: float = 0.25

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "vocabulary": " ".join(self.vocabulary.words), "spoken": self.vocabulary.spoken}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Config":
        fields = dict(record)
        vocabulary = Vocabulary(tuple(fields.pop("vocabulary").split(" ")), fields.pop("spoken"))
        return cls(vocabulary=vocabulary, **fields)


def _embedding(count: int, width: int, scale: float) -> nn.Embedding:
    return nn.Embedding(count, width, _weight=torch.randn(count, width) * scale)


def _bag(embedding: nn.Embedding, words: Tensor) -> Tensor:
    """[..., W] word ids to the mean [..., width] of their embeddings."""
    flat = words.reshape(-1, words.shape[-1])
    return nn.functional.embedding_bag(flat, embedding.weight, padding_idx=PAD).view(*words.shape[:-1], -1)


class RowRetriever(nn.Module):
    """The memory network of section 3.3.1, with adjacent weight tying: a hop writes what the next one reads."""

    def __init__(self, config: Config, columns: int) -> None:
        super().__init__()
        self.hops, self.width = config.hops, config.memory
        self.words = _embedding(len(config.vocabulary.words), config.hops * config.memory, 0.1)
        self.matches = nn.Linear(columns * CELL_FEATURES, config.hops * config.memory, bias=False)
        self.query = nn.Linear(SPEAKERS * config.memory, config.memory)
        nn.init.constant_(self.query.bias, 0.3)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, inputs: Inputs) -> Tensor:
        """The log probability [B, hops, R] of each row at each hop."""
        rows = _bag(self.words, inputs.cells).sum(2) + self.matches(inputs.features.flatten(2))
        memories = rows.split(self.width, dim=-1)
        spoke = nn.functional.one_hot(inputs.speakers, SPEAKERS) * (inputs.words != PAD)[..., None]
        bags = spoke.transpose(1, 2).float() @ self.words(inputs.words)[..., : self.width]
        query = self.query(self.dropout(bags.flatten(1)))
        hops: list[Tensor] = []
        for memory in memories:
            if hops:
                query = query + torch.einsum("br,brd->bd", hops[-1].exp(), memory)
            scores = torch.einsum("bd,brd->br", query, memory)
            hops.append(scores.masked_fill(~inputs.real_rows, NEVER).log_softmax(-1))
        return torch.stack(hops, dim=1)


class Attention(nn.Module):
    """The additive score of sections 3.2 and 3.3.2, plus what the reply so far says about each key."""

    def __init__(self, config: Config, cues: int) -> None:
        super().__init__()
        self.key = nn.Linear(config.hidden, config.embedding)
        self.query = nn.Linear(config.hidden, config.embedding, bias=False)
        self.score = nn.Linear(config.embedding, 1, bias=False)
        self.cues = nn.Linear(config.hidden, cues)

    def forward(self, states: Tensor, keys: Tensor, cues: Tensor) -> Tensor:
        """States [B, T, hidden], keys [B, K, hidden] and cues [B, T, K, cues] to scores [B, T, K]."""
        additive = self.score(torch.tanh(self.key(keys)[:, None] + self.query(states)[:, :, None]))
        scores: Tensor = 3 * additive[..., 0] + (cues * self.cues(states)[:, :, None]).sum(-1)
        return scores


class Encoded(NamedTuple):
    history: Tensor  # [B, M, hidden]
    real_words: Tensor  # [B, M]
    user_words: Tensor  # [B, M]
    columns: Tensor  # [B, C, hidden]: the retrieved row's cells
    summary: Tensor  # [B, hidden]


class Network(nn.Module):
    headers: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        small, hidden = config.embedding, config.hidden
        names = [config.vocabulary.ids(name.split()) for name in DOMAINS[config.domain].columns]
        self.register_buffer("headers", torch.tensor([[*ids, PAD][:2] for ids in names]), persistent=False)
        self.retriever = RowRetriever(config, len(names))
        self.words = _embedding(len(config.vocabulary.words), small, 0.5)
        self.speakers = _embedding(SPEAKERS, small, 0.5)
        self.encoder = nn.LSTM(2 * small, hidden // 2, batch_first=True, bidirectional=True)
        self.cell = nn.Linear(2 * small, hidden)
        self.matches = nn.Linear(CELL_FEATURES, hidden, bias=False)
        self.summary = nn.Linear(2 * hidden, hidden)
        self.decoder = nn.LSTM(2 * small + hidden, hidden, batch_first=True)
        self.history_attention = Attention(config, cues=3)
        self.history_pointer = Attention(config, cues=3)
        self.column_attention = Attention(config, cues=3)
        self.with_history = nn.Linear(2 * hidden, hidden)
        self.with_row = nn.Linear(2 * hidden, hidden)
        self.output = nn.Linear(hidden, config.vocabulary.spoken)
        self.dropout = nn.Dropout(config.dropout)

    def encode(self, inputs: Inputs, rows: Tensor) -> Encoded:
        """Section 3.1, and the cells of the row that `rows` [B, R] picks (one-hot, or relaxed)."""
        real, headers = inputs.words != PAD, _bag(self.words, self.headers)
        marks = _average(inputs.marks, headers) + self.speakers(inputs.speakers)
        read = self.dropout(torch.cat([self.words(inputs.words), marks], dim=-1))
        packed = pack_padded_sequence(read, real.sum(1), batch_first=True, enforce_sorted=False)
        history = pad_packed_sequence(self.encoder(packed)[0], batch_first=True)[0]
        values = torch.einsum("br,brcd->bcd", rows, _bag(self.words, inputs.cells))
        matches = self.matches(torch.einsum("br,brcf->bcf", rows, inputs.features))
        cells = torch.cat([headers.expand_as(values), self.dropout(values) / 2], dim=-1)
        columns = torch.relu(self.cell(cells) + 2 * matches)
        latest = history.masked_fill(~(real & (inputs.speakers == 0))[..., None], -1).amax(1)
        summary = torch.tanh(self.summary(self.dropout(torch.cat([latest, columns.amax(1)], dim=-1))))
        return Encoded(self.dropout(history), real, real & (inputs.speakers % 2 == 0), columns, summary)

    def decode(self, encoded: Encoded, prefix: Prefix) -> list[Tensor]:
        """Sections 3.2 to 3.3.3, for all steps at once.

        One softmax, returned as three parts in log space: say a word [B, T, V], copy one of the user's [B, T, M],
        or copy a column of the retrieved row [B, T, C].
        """
        in_history, in_row = prefix.in_history.float(), prefix.in_row.float()
        previous = torch.cat([self.words(prefix.words), _average(in_row, _bag(self.words, self.headers))], dim=-1)
        summary = encoded.summary[:, None].expand(-1, previous.shape[1], -1)
        states = self.dropout(self.decoder(torch.cat([self.dropout(previous), summary], dim=-1))[0])

        follows = nn.functional.pad(in_history, (1, 0))[..., :-1]
        word_cues = torch.stack([in_history, in_history.cummax(1).values, follows], dim=-1)
        scores = self.history_attention(states, encoded.history, word_cues)
        attended = scores.masked_fill(~encoded.real_words[:, None], NEVER).softmax(-1) @ encoded.history
        states = states + torch.tanh(self.with_history(torch.cat([states, attended], dim=-1)))

        column_cues = torch.stack([in_row, in_row.cummax(1).values, self._last_named(prefix.words)], dim=-1)
        columns = self.column_attention(states, encoded.columns, column_cues)
        copies = self.history_pointer(states, encoded.history, word_cues)
        states = states + torch.tanh(self.with_row(torch.cat([states, columns.softmax(-1) @ encoded.columns], dim=-1)))
        parts = [self.output(self.dropout(states)), copies.masked_fill(~encoded.user_words[:, None], NEVER), columns]
        return list(torch.split(torch.cat(parts, dim=-1).log_softmax(-1), [part.shape[-1] for part in parts], dim=-1))

    def _last_named(self, words: Tensor) -> Tensor:
        """[B, T, C]: the columns that the reply named last, as "on Friday" names Friday's three."""
        named = words[..., None] == self.headers[:, 0]
        steps = (named.any(-1) * torch.arange(words.shape[1])).cummax(1).values
        return named.gather(1, steps[..., None].expand_as(named)).float()


def _average(chosen: Tensor, vectors: Tensor) -> Tensor:
    return chosen @ vectors / chosen.sum(-1, keepdim=True).clamp(min=1)
