"""A turn as the speaker reads it, and as arrays for its network.

A slot is something that a reply can point at: first the fields of one row, then the words of the dialogue.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from tod_demo.models.backbone import load_backbone
from tod_demo.models.kb_retriever import features
from tod_demo.models.kb_retriever.domains import Domain
from tod_demo.models.kb_retriever.text import Words, content, words
from tod_demo.models.open_kb.column import is_blank
from tod_demo.models.open_kb.speaker.layout import WEEK, Layout

Arrays = dict[str, NDArray[Any]]
Piece = str | int  # a word that is spelt, or a slot

MAX_UTTERANCES = 7
WORD_PIECES = 3
WORD_FACTS = features.SPEAKERS + 3
FIELD_FACTS = len(WEEK) + 5
ROW_MATCHES = 2
MOST_RIVALS = 4


def alike(word: str, other: str) -> bool:
    """Forms of one word, as "fog" and "foggy" are. Numbers and codes must be equal."""
    size = max(3, min(len(word), len(other), 4))
    return word == other or (word.isalpha() and other.isalpha() and word[:size] == other[:size])


class Embedder:
    """The backbone's frozen word embeddings. A text is the mean of its first few pieces."""

    def __init__(self, backbone: str) -> None:
        tokenizer, encoder = load_backbone(backbone)
        table = encoder.get_input_embeddings().weight
        assert isinstance(table, Tensor)
        self.table, self._tokenizer = table.detach(), tokenizer.backend_tokenizer
        self._tokenizer.no_padding()
        self.pieces = lru_cache(maxsize=16384)(self._pieces)

    def _pieces(self, text: str) -> list[int]:
        return [*self._tokenizer.encode(text[:60], add_special_tokens=False).ids, *[0] * WORD_PIECES][:WORD_PIECES]

    def vectors(self, pieces: Tensor) -> Tensor:
        """[..., WORD_PIECES] to unit vectors; zero for no text."""
        means = functional.embedding_bag(pieces.flatten(0, -2), self.table, padding_idx=0)
        return functional.normalize(means).view(*pieces.shape[:-1], -1)

    def __call__(self, texts: Sequence[str]) -> Tensor:
        return self.vectors(torch.tensor([self.pieces(text) for text in texts]))


class Scene:
    """`rows` end with a blank one, for a reply that is about none. `plain` words are never worth quoting."""

    def __init__(
        self, layout: Layout, history: Sequence[str], rows: Sequence[Sequence[str]], plain: Collection[str]
    ) -> None:
        self.layout, self.history = layout, [words(text)[-features.MAX_WORDS :] for text in history[-MAX_UTTERANCES:]]
        self.rows = [tuple(() if is_blank(text) else words(text) for text in layout.texts(row)) for row in rows]
        self.rows.append(((),) * len(layout.fields))
        domain = Domain("", tuple(field.name for field in layout.fields), (), layout.style.measure)
        self.matches = features.describe(domain, self.history, self.rows)
        self.words, self.days = self.matches.words, layout.days_wanted(self.history)
        self.quotable = {
            word: len(layout.fields) + place
            for place, (word, speaker) in enumerate(zip(self.words, self.matches.speakers, strict=True))
            if speaker % 2 == 0 and word not in plain and content([word])
        }

    @cached_property
    def request(self) -> frozenset[str]:
        """The quotable words of the last message, and of the one before if the last only completes it."""
        *earlier, last = self.history
        answers = bool(earlier) and ("?" in earlier[-1] or len(content(last)) <= 3)
        return frozenset(self.quotable.keys() & {*last, *(earlier[-2] if answers and earlier[1:] else ())})

    def arrays(self, embedder: Embedder) -> Arrays:
        layout, quotable = self.layout, set(self.quotable.values())
        now = layout.days(self.history[-1])
        word_facts = [
            [speaker == other for other in range(features.SPEAKERS)]
            + [slot in quotable, bool(layout.days([word])), word[0].isdigit()]
            for slot, (word, speaker) in enumerate(
                zip(self.words, self.matches.speakers, strict=True), len(layout.fields)
            )
        ]
        field_facts = [
            [field.day == (later + (layout.today or 0)) % len(WEEK) for later in WEEK]
            + [field.day in now, field.day in self.days, self.days == {field.day}, self.days == WEEK, field.heading]
            for field in layout.fields
        ]
        return {
            "words": np.array([embedder.pieces(word) for word in self.words]),
            "word_facts": np.array(word_facts, np.float32),
            "marks": self.matches.marks,
            "names": np.array([embedder.pieces(field.name) for field in layout.fields]),
            "field_facts": np.array(field_facts, np.float32),
            "values": np.array([[embedder.pieces(" ".join(cell)) for cell in row] for row in self.rows]),
            "cell_facts": self.matches.features,
            "rows": np.ones(len(self.rows), bool),
        }


@dataclass(frozen=True)
class Topic:
    """A scene with its row chosen."""

    scene: Scene
    number: int

    @property
    def row(self) -> tuple[Words, ...]:
        return self.scene.rows[self.number]

    @cached_property
    def slots(self) -> list[Words]:
        return [*self.row, *((word,) for word in self.scene.words)]

    @cached_property
    def slot_days(self) -> list[int | None]:
        layout = self.scene.layout
        return [*(field.day for field in layout.fields), *map(layout.day, self.scene.words)]

    def is_cell(self, piece: Piece) -> bool:
        return isinstance(piece, int) and piece < len(self.row) and not self.scene.layout.fields[piece].heading

    def is_quote(self, piece: Piece) -> bool:
        """Whether the piece repeats a word of the user's, other than one that says which days are meant."""
        return isinstance(piece, int) and piece >= len(self.row) and not self.scene.layout.days(self.slots[piece])

    def holding(self, word: str, days: Collection[int]) -> list[int]:
        """The cells that hold a form of `word`, leaving out those for other days."""
        return [
            slot
            for slot, cell in enumerate(self.row)
            if self.is_cell(slot) and self.slot_days[slot] in (None, *days) and any(alike(word, own) for own in cell)
        ]

    def sharing(self, slots: Collection[int]) -> list[int]:
        """The scene's rows that have the same cells as this one in `slots`."""
        return [n for n, row in enumerate(self.scene.rows[:-1]) if all(row[slot] == self.row[slot] for slot in slots)]

    def kind(self, piece: Piece) -> str:
        """What a piece is, as far as the words around it are concerned."""
        if isinstance(piece, str):
            return piece
        if piece < len(self.row):
            return "{" + self.scene.layout.fields[piece].name.replace(" ", "_") + "}"
        return "<quote>" if self.is_quote(piece) else "<period>" if self.slot_days[piece] is None else "<day>"

    def arrays(self) -> Arrays:
        held = [
            [word in self.scene.quotable and bool(self.holding(word, days)) for days in (WEEK, self.scene.days or WEEK)]
            for word in self.scene.words
        ]
        wanted = {slot for word in self.scene.quotable for slot in self.holding(word, ())}
        rivals = np.eye(MOST_RIVALS + 1, dtype=np.float32)[min(len(self.sharing(wanted)), MOST_RIVALS)]
        return {"row": np.array([self.number]), "held": np.array(held, np.float32), "rivals": rivals}
