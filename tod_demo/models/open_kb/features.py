"""A message and a table's columns as one sequence for the encoder.

The sequence is [CLS], the message, [SEP], then for each column one token that stands for its sample values and the
tokens of its name. Every column starts at the same position, so their order cannot matter.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from tod_demo.models.open_kb.column import Column, Kind
from tod_demo.models.open_kb.link import link
from tod_demo.models.open_kb.words import Word, spelt_out, split

MAX_WORDS = 96
MAX_WORD_PIECES = 4
MAX_NAME_PIECES = 8
SAMPLE_PIECES = 12
COLUMN_POSITION = 64
COLUMN_FACTS = len(Kind) + 3


@dataclass(frozen=True)
class Features:
    """`word_of` and `column_of` give each token's word and column, or -1."""

    words: list[Word]
    tokens: list[int]
    positions: list[int]
    word_of: list[int]
    column_of: list[int]
    capitals: list[bool]
    links: NDArray[np.bool_]  # (words, columns, links)
    samples: NDArray[np.int32]  # (columns, SAMPLE_PIECES), padded with 0
    facts: NDArray[np.float32]  # (columns, COLUMN_FACTS)


@dataclass(frozen=True)
class Batch:
    """Features padded to T tokens, W words and C columns."""

    tokens: Tensor  # (B, T)
    positions: Tensor  # (B, T)
    present: Tensor  # (B, T)
    in_word: Tensor  # (B, T, W), 1 where the token belongs to the word
    in_column: Tensor  # (B, T, C)
    capitals: Tensor  # (B, W)
    links: Tensor  # (B, W, C, links)
    samples: Tensor  # (B, C, SAMPLE_PIECES)
    facts: Tensor  # (B, C, COLUMN_FACTS)


class Featuriser:
    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self._first, self._separator = tokenizer.cls_token_id, tokenizer.sep_token_id
        self._unknown, self._values = tokenizer.unk_token_id, tokenizer.mask_token_id
        encoder = tokenizer.backend_tokenizer
        encoder.no_padding()
        self._pieces = lru_cache(maxsize=65536)(lambda text: encoder.encode(text, add_special_tokens=False).ids)

    def is_known_word(self, word: str) -> bool:
        """Whether the encoder's vocabulary has the word whole, which a misspelling rarely is."""
        return len(self._pieces(word)) == 1

    def __call__(self, message: str, columns: Sequence[Column]) -> Features:
        words = split(message)[-MAX_WORDS:]
        tokens, word_of = [self._first], [-1]
        for place, word in enumerate(words):
            pieces = self._pieces(word.text)[:MAX_WORD_PIECES] or [self._unknown]
            tokens += pieces
            word_of += [place] * len(pieces)
        tokens.append(self._separator)
        positions, column_of = list(range(len(tokens))), [-1] * len(tokens)
        samples = np.zeros((len(columns), SAMPLE_PIECES), np.int32)
        facts = np.zeros((len(columns), COLUMN_FACTS), np.float32)
        for place, column in enumerate(columns):
            pieces = [self._values, *self._pieces(spelt_out(column.name))[:MAX_NAME_PIECES]]
            tokens += pieces
            positions += range(COLUMN_POSITION, COLUMN_POSITION + len(pieces))
            column_of += [place] * len(pieces)
            shown = column.sample[:: len(column.sample) // 5 + 1]
            pieces = [piece for value in shown for piece in self._pieces(value[:30])[:3]][:SAMPLE_PIECES]
            samples[place, : len(pieces)] = pieces
            facts[place, column.kind] = 1
            has_currency = any(sign in value for value in shown for sign in "$£€¥₹")
            facts[place, len(Kind) :] = column.distinctness, column.distinctness == 1, has_currency
        word_of += [-1] * (len(tokens) - len(word_of))
        capitals = [message[word.start].isupper() for word in words]
        links = link(message, words, columns)
        return Features(words, tokens, positions, word_of, column_of, capitals, links, samples, facts)


def pad(arrays: Sequence[object], fill: int = 0) -> Tensor:
    """Stack arrays of any rank, padding each axis to its longest."""
    parts = [np.asarray(array) for array in arrays]
    shape = np.max([part.shape for part in parts], axis=0)
    stacked = np.full((len(parts), *shape), fill, parts[0].dtype)
    for place, part in enumerate(parts):
        stacked[place][tuple(slice(size) for size in part.shape)] = part
    return torch.from_numpy(stacked)


def collate(items: Sequence[Features]) -> Batch:
    links = pad([item.links for item in items]).float()
    _, words, columns, _ = links.shape
    positions = pad([item.positions for item in items], -1)
    return Batch(
        tokens=pad([item.tokens for item in items]),
        positions=positions.clamp(min=0),
        present=positions >= 0,
        in_word=(pad([item.word_of for item in items], -1)[..., None] == torch.arange(words)).float(),
        in_column=(pad([item.column_of for item in items], -1)[..., None] == torch.arange(columns)).float(),
        capitals=pad([item.capitals for item in items]).float(),
        links=links,
        samples=pad([item.samples for item in items]).long(),
        facts=pad([item.facts for item in items]),
    )
