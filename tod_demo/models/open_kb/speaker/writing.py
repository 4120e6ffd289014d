"""A checked draft as a `Reply`, with the probabilities that decided it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tod_demo.core import Cell, Grid, Reply, Token, Trace
from tod_demo.models.kb_retriever.text import fold, typed_words
from tod_demo.models.kb_retriever.wording import write
from tod_demo.models.open_kb.index import Index
from tod_demo.models.open_kb.reader import Reader
from tod_demo.models.open_kb.retrieve import Result
from tod_demo.models.open_kb.speaker.check import denies
from tod_demo.models.open_kb.speaker.scene import Piece, Topic
from tod_demo.models.open_kb.speaker.search import Draft
from tod_demo.models.open_kb.tracing import row_grid, understood

_VOWEL_SOUND = re.compile(r"(?!eu|uni|one\b)[aeiou]|8|1[18](?!\d)", re.IGNORECASE)


def _as_typed(piece: Piece, topic: Topic, row: int | None, index: Index, history: Sequence[str]) -> str | Cell:
    """A cell as the table has it, or a word as the user wrote it, less a capital that merely opens a message."""
    if isinstance(piece, str):
        return piece
    if row is not None and topic.is_cell(piece):
        place = topic.scene.layout.fields[piece].place
        return Cell(row, index.columns[place].name, index.cell(row, place))
    (word,) = topic.slots[piece]
    spellings = (typed for text in history[::-2] for typed in typed_words(text)[:0:-1] if fold(typed) == word)
    return next(spellings, word) if topic.is_quote(piece) else word


def _is_proper(part: str | Cell) -> bool:
    """One says "your sister", but not "your Marisol"."""
    return isinstance(part, Cell) and part.value[:1].isupper()


def _with_articles(parts: Sequence[str | Cell]) -> list[str | Cell]:
    following = [part if isinstance(part, str) else part.value for part in parts[1:]]
    return [
        ("an" if _VOWEL_SOUND.match(after) else "a") if part in ("a", "an") else part
        for part, after in zip(parts, [*following, ""], strict=True)
    ]


def _row_grid(result: Result, reader: Reader, scores: Mapping[int, float]) -> Grid:
    """The plan's exact steps, then the scores that chose among the rows that they left."""
    grid = row_grid(result, reader.phrases)
    line = tuple(scores.get(row, 0.0) for row in grid.targets)
    return replace(grid, labels=(*grid.labels, "best fit"), values=(*grid.values, line))


def _column_grid(tokens: Sequence[Token], draft: Draft, topic: Topic, index: Index) -> Grid:
    fields, values = topic.scene.layout.fields, np.zeros((len(tokens), len(index.columns)))
    for place, chances in enumerate(draft.chances):
        for slot, chance in chances.items():
            if slot < len(fields):
                values[place, fields[slot].place] += chance
    labels = tuple(token.text.strip() for token in tokens)
    return Grid(labels, tuple(range(len(index.columns))), tuple(map(tuple, values.tolist())))


def reply_of(
    draft: Draft, topic: Topic, scores: Mapping[int, float], result: Result, reader: Reader, history: Sequence[str]
) -> Reply:
    """`scores` has the table's rows in the scene's order."""
    index, row = reader.index, [*scores, None][topic.number]
    parts = [_as_typed(piece, topic, row, index, history) for piece in draft.pieces]
    kept = [at for at, part in enumerate(parts) if part != "your" or not _is_proper(parts[at + 1])]
    draft = Draft(tuple(draft.pieces[at] for at in kept), tuple(draft.chances[at] for at in kept))
    tokens = tuple(write(_with_articles([parts[at] for at in kept]), {}))
    text = "".join(token.text for token in tokens)
    if not any(token.cell for token in tokens) and not denies(draft.pieces, topic) and "restaurants" not in parts:
        return Reply(text, trace=Trace(tokens))
    rows, columns = _row_grid(result, reader, scores), _column_grid(tokens, draft, topic, index)
    return Reply(text, "table", trace=Trace(tokens, rows, columns, understood(result, reader.phrases)))
