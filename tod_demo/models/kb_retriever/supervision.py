"""Corpus turns as lessons: the vocabulary, the row that supports each reply (section 4.1), and what to copy."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tod_demo.corpora.table_dialogue import Example
from tod_demo.models.kb_retriever.batch import PAD, SPECIALS, UNKNOWN, Arrays, Vocabulary, prefix_arrays, scene_arrays
from tod_demo.models.kb_retriever.domains import Domain, locate
from tod_demo.models.kb_retriever.features import DAY_NAMED_BY, Row, describe
from tod_demo.models.kb_retriever.text import Phrases, Words, content, stems, words

MIN_COUNT = 3
MAX_PIECES = 40
CHANGED_SUBJECTS = 0.3  # the share of turns that are also taught after part of another dialogue


@dataclass(frozen=True)
class Turn:
    """`support` lists the rows that fit the reply equally well; it is empty if the dialogue mentions none."""

    history: tuple[Words, ...]
    rows: tuple[Row, ...]
    reply: Words
    support: tuple[int, ...]


@dataclass(frozen=True)
class Lesson:
    """One turn of `Inputs`, `Prefix` and `Targets`."""

    inputs: Arrays
    prefix: Arrays
    targets: Arrays


def label(domain: Domain, example: Example) -> Turn:
    """Rank the rows by names in the reply, then names in the dialogue, then any values in each."""
    columns = [position for position in locate(domain.columns, example.table.columns) if position is not None]
    rows = tuple(tuple(words(row[column]) for column in columns) for row in example.table.rows)
    phrases, reply = Phrases(cell for row in rows for cell in row), words(example.reply)
    in_reply = set(phrases.find(reply))
    in_dialogue = {value for text in example.dialogue for value in phrases.find(words(text))}
    scores = []
    for row in rows:
        names = {row[position] for position in domain.name_positions}
        scores.append([len(own & said) for own in (names, set(row)) for said in (in_reply, in_dialogue)])
    support = tuple(number for number, score in enumerate(scores) if any(score) and score == max(scores))
    return Turn(tuple(map(words, example.history)), rows, reply[: -1 if reply[-1:] == (".",) else None], support)


def table_values(turns: Sequence[Turn]) -> Phrases:
    return Phrases(cell for turn in turns for row in turn.rows for cell in row)


def build_vocabulary(domain: Domain, turns: Sequence[Turn], values: Phrases) -> Vocabulary:
    """Names are never learnt, so new ones are read as the corpus's were. No value or number can be said."""
    names = Phrases(row[position] for turn in turns for row in turn.rows for position in domain.name_positions)
    read: Counter[str] = Counter()
    said: Counter[str] = Counter()
    for turn in turns:
        for text in (turn.history[-1], turn.reply):
            read.update(piece[0] for piece in names.split(text) if piece not in names.values)
        said.update(piece[0] for piece in values.split(turn.reply) if piece not in values.values)
    spoken = sorted(word for word, count in said.items() if count >= MIN_COUNT and not any(map(str.isdigit, word)))
    heard = {word for word, count in read.items() if count >= MIN_COUNT} | set(" ".join(domain.columns).split())
    return Vocabulary((*SPECIALS, *spoken, *sorted(heard - set(spoken))), len(SPECIALS) + len(spoken))


def variations(turns: Sequence[Turn], rng: random.Random) -> Iterator[Turn]:
    """What people do and the corpora lack: set a reminder beside a full calendar, and change the subject."""
    supported = [turn for turn in turns if turn.support]
    for turn in turns:
        other = rng.choice(supported)
        if not turn.rows:
            yield replace(turn, rows=other.rows)
        elif turn.support and rng.random() < CHANGED_SUBJECTS:
            row, other_row = turn.rows[turn.support[0]], other.rows[other.support[0]]
            asked = stems(word for text in turn.history[::2] for word in text)
            own, others = (stems(word for cell in cells for word in cell) for cells in (row, other_row))
            if asked & (own - others) and len(other.history) <= 3:
                rows = turn.rows if other_row in turn.rows else (*turn.rows, other_row)
                yield replace(turn, history=(*other.history, other.reply, *turn.history), rows=rows)


def lesson(domain: Domain, turn: Turn, vocabulary: Vocabulary, values: Phrases) -> Lesson:
    """A reply that states a value from neither its row nor the user teaches the retriever alone."""
    scene = describe(domain, turn.history, turn.rows)
    row = scene.rows[turn.support[0]] if turn.support else ((),) * len(domain.columns)
    pieces = _pieces(turn.reply, row, scene.user_words, values)
    steps = [] if pieces is None else [*pieces, ("<end>",)]
    names = {row[position] for position in domain.name_positions}
    say = np.full(len(steps), PAD)
    in_history = np.zeros((len(steps), len(scene.words)), bool)
    in_table = np.zeros((len(steps), len(scene.rows), len(row)), bool)
    sources: list[int | None] = [None] * len(steps)
    for step, piece in enumerate(steps):
        if piece in row:
            columns = _sources(domain, row, steps, step, turn.history)
            in_table[step][:, columns] = [[cells[column] == piece for column in columns] for cells in scene.rows]
            sources[step] = columns[0]
        if len(piece) == 1 and piece not in names:
            if piece[0] in scene.user_words and content(piece) and step < len(steps) - 1:
                in_history[step] = [word == piece[0] for word in scene.words]
            (number,) = vocabulary.ids(piece)
            if number != UNKNOWN and number < vocabulary.spoken:
                say[step] = number
            elif not (in_history[step].any() or piece in row):
                say[step] = UNKNOWN
    rows = np.isin(np.arange(len(scene.rows)), turn.support)
    said = list(zip(steps, sources, strict=True))
    prefix = tuple(array[:-1] for array in prefix_arrays(said, scene, row, vocabulary))
    return Lesson(scene_arrays(scene, vocabulary), prefix, (say, in_history, in_table, rows))


def _pieces(reply: Words, row: Row, user_words: frozenset[str], values: Phrases) -> list[Words] | None:
    pieces: list[Words] = []
    for piece in values.split(reply):
        if piece in row:
            pieces.append(piece)
        elif (piece in values.values or any(map(str.isdigit, piece[0]))) and not content(piece) <= user_words:
            return None
        else:
            pieces += [(word,) for word in piece]
    return pieces if 0 < len(pieces) <= MAX_PIECES else None


def _sources(domain: Domain, row: Row, pieces: Sequence[Words], step: int, history: Sequence[Words]) -> list[int]:
    """Of the cells that equal a piece, those whose column is named nearest to it: "on Friday a low of 50F"."""
    asked = [DAY_NAMED_BY.get(word, word) for text in history[::2] for word in text]
    said = [DAY_NAMED_BY.get(piece[0], piece[0]) for piece in pieces]
    before = {word[:3] for word in said[max(step - 2, 0) : step]}

    def evidence(column: int) -> tuple[int, int, bool]:
        head, *rest = domain.columns[column].split()
        distance = min((abs(place - step) for place, word in enumerate(said) if word == head), default=len(said))
        lately = max((place for place, word in enumerate(asked, 1) if word == head), default=0)
        return -distance, lately, any(word[:3] in before for word in rest)

    found = {column: evidence(column) for column, cell in enumerate(row) if cell == pieces[step]}
    return [column for column in found if found[column] == max(found.values())]
