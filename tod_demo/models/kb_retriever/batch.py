"""Scenes and replies as padded tensors. B turns, M history words, R rows, C columns, W words a cell, T steps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tod_demo.models.kb_retriever.features import Row, Scene
from tod_demo.models.kb_retriever.text import Words

SPECIALS = ("<pad>", "<unknown>", "<end>")
PAD, UNKNOWN, END = range(3)
CELL_WORDS = 4

Arrays = tuple[NDArray[Any], ...]


@dataclass(frozen=True)
class Vocabulary:
    """The network reads all of `words`, and may say only the first `spoken`, none of which is a table value."""

    words: Words
    spoken: int

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def ids(self, words: Iterable[str]) -> list[int]:
        return [self._ids.get(word, UNKNOWN) for word in words]


class Inputs(NamedTuple):
    words: Tensor  # [B, M]
    speakers: Tensor  # [B, M]
    marks: Tensor  # [B, M, C]
    cells: Tensor  # [B, R, C, W]
    features: Tensor  # [B, R, C, F]
    real_rows: Tensor  # [B, R]


class Prefix(NamedTuple):
    """The piece before each step, and where else it stands."""

    words: Tensor  # [B, T]
    in_history: Tensor  # [B, T, M]
    in_row: Tensor  # [B, T, C]


class Targets(NamedTuple):
    """Every way to say the right piece at each step, and the rows that distant supervision chose."""

    words: Tensor  # [B, T]; PAD if the vocabulary cannot say it
    in_history: Tensor  # [B, T, M]
    in_table: Tensor  # [B, T, R, C]
    rows: Tensor  # [B, R]


def scene_arrays(scene: Scene, vocabulary: Vocabulary) -> Arrays:
    """One turn of `Inputs`."""
    cells = [[(vocabulary.ids(cell) + [PAD] * CELL_WORDS)[:CELL_WORDS] for cell in row] for row in scene.rows]
    words, real_rows = np.array(vocabulary.ids(scene.words)), np.ones(len(scene.rows), bool)
    return words, np.array(scene.speakers), scene.marks, np.array(cells), scene.features, real_rows


def prefix_arrays(pieces: Sequence[tuple[Words, int | None]], scene: Scene, row: Row, vocabulary: Vocabulary) -> Arrays:
    """One turn of `Prefix`, with a step before each of `pieces` and one after the last.

    A piece comes with the column that it was copied from. One that the user said too stands in every equal cell.
    """
    last = np.array(["", *(piece[-1] for piece, _ in pieces)])
    in_row = np.zeros((len(last), len(row)), bool)
    for step, (piece, source) in enumerate(pieces, 1):
        anywhere = source is None or scene.user_words.issuperset(piece)
        in_row[step] = [piece == cell and (anywhere or column == source) for column, cell in enumerate(row)]
    return np.array([END, *vocabulary.ids(last[1:])]), last[:, None] == np.array(scene.words), in_row


def stack(turns: Sequence[Arrays]) -> list[Tensor]:
    """Each field of `turns` as one tensor, padded with zeros along every axis."""
    tensors = []
    for arrays in zip(*turns, strict=True):
        padded = np.zeros(
            (len(arrays), *map(max, zip(*(array.shape for array in arrays), strict=True))), arrays[0].dtype
        )
        for number, array in enumerate(arrays):
            padded[number][tuple(map(slice, array.shape))] = array
        tensors.append(torch.from_numpy(padded))
    return tensors
