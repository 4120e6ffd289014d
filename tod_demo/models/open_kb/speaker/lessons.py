"""Corpus turns as lessons, by distant labels: the row that a reply is about, the slots that it states, its wording."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tod_demo.corpora.incar import DAYS
from tod_demo.corpora.table_dialogue import Example
from tod_demo.models.kb_retriever.domains import DOMAINS
from tod_demo.models.kb_retriever.supervision import label
from tod_demo.models.kb_retriever.text import Phrases, Words, content, stems, words
from tod_demo.models.open_kb.speaker import forecast, hints, honesty
from tod_demo.models.open_kb.speaker.check import faults
from tod_demo.models.open_kb.speaker.layout import WEEK, Style, lay_out
from tod_demo.models.open_kb.speaker.scene import Arrays, Embedder, Piece, Scene, Topic
from tod_demo.models.open_kb.speaker.search import END, MAX_PIECES, MOST_DAYS, Vocabulary, manner_of, steps
from tod_demo.models.open_kb.words import stem

MIN_COUNT = 4
STOCK_WORD = 150  # a word echoed this often, as in "phone number", is part of the wording
ECHOED = 0.8  # a word is the user's own if they said it before this share of the replies that have it
_FAREWELLS = stems(["thanks", "goodbye"])
_MARKS = re.compile(r"[\w'.,?!;:]+")


@dataclass(frozen=True)
class Turn:
    """`rows` fit the reply equally well. `wording` is the reply made truthful, or empty if it cannot be."""

    topic: Topic
    rows: tuple[int, ...]
    stated: frozenset[int]
    refuses: bool
    wording: tuple[Piece, ...]


def style_of(example: Example) -> Style:
    domain = DOMAINS[example.domain]
    return Style(example.table.columns, domain.names[0], domain.measure)


def plain_words(examples: Sequence[Example]) -> frozenset[str]:
    """Common words that are seldom part of a value, and that replies use unprompted. Others can only be copied."""
    values = Phrases(words(entity.replace("_", " ")) for entity in frozenset().union(*{e.lexicon for e in examples}))
    alone: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for example in examples:
        for piece in values.split((*words(example.history[-1]), *words(example.reply))):
            (inside if piece in values.values else alone).update(piece)
    replied = Counter(word for example in examples for word in set(words(example.reply)))
    echoed = Counter(word for e in examples for word in content(words(e.reply)) & set(words(" ".join(e.history[::2]))))
    echoes = {word for word, count in echoed.items() if ECHOED * replied[word] < count < STOCK_WORD} - {"take"}
    roots = {stem(value[0]) for value in values.values if len(value) == 1}
    echoes |= {word for word in alone if stem(word) in roots}
    headers = {word for example in examples for name in example.table.columns for word in name.split()}
    common = {word for word, count in alone.items() if count >= max(MIN_COUNT, inside[word])} - echoes | headers
    return frozenset(word for word in common - {*DAYS, "today", "next"} if not any(map(str.isdigit, word))) | {"no"}


def _align(reply: Words, topic: Topic) -> list[Piece]:
    """The reply with a slot for each value. Of equal cells it takes the nearest named day's, under the right label."""
    scene, fields = topic.scene, topic.scene.layout.fields
    parts = list(Phrases(topic.row).split(reply))
    marks = [(place, day) for place, part in enumerate(parts) if (day := scene.layout.day(part[0])) is not None]
    pieces: list[Piece] = []
    for place, part in enumerate(parts):
        near = {day: abs(at - place) for at, day in sorted(marks, key=lambda mark: -abs(mark[0] - place))}
        days = near or dict.fromkeys(scene.days or WEEK, 0)
        before = stems(word for earlier in parts[max(place - 4, 0) : place] for word in earlier)
        fits = [
            (
                slot in pieces,
                days.get(field.day or 0, 0),
                not before & stems([field.name]),
                slot != scene.layout.subject,
                slot,
            )
            for slot, field in enumerate(fields)
            if topic.row[slot] == part and (field.day is None or field.day in days)
        ]
        pieces += [min(fits)[-1]] if fits else [scene.quotable.get(word, word) for word in part]
    return pieces if pieces and pieces[-1] in honesty.STOPS else [*pieces, "."]


def _stated(pieces: Sequence[Piece], topic: Topic) -> frozenset[int]:
    """The slots of a reply. "Rain on Monday and Friday" states both days' cells."""
    slots, fields = {piece for piece in pieces if isinstance(piece, int)}, topic.scene.layout.fields
    days = {topic.slot_days[slot] for slot in slots} - {None}
    said = {(fields[slot].name, topic.row[slot]) for slot in slots if topic.is_cell(slot)}
    return frozenset(slots | {s for s, f in enumerate(fields) if f.day in days and (f.name, topic.row[s]) in said})


def _speakable(pieces: Sequence[Piece], topic: Topic, plain: Collection[str]) -> bool:
    slots = [piece for piece in pieces if isinstance(piece, int)]
    spelt = all(piece in plain and _MARKS.fullmatch(piece) for piece in pieces if isinstance(piece, str))
    fits = 1 < len(pieces) < MAX_PIECES and len(set(slots)) == len(slots)
    return fits and spelt and not any(faults(pieces, topic))


def _turn(example: Example, plain: Collection[str], blank: bool) -> Turn:
    style, rows = style_of(example), example.table.rows
    layout = lay_out(style, range(len(style.columns)), rows[0])
    scene, support = Scene(layout, example.history, rows, plain), label(DOMAINS[example.domain], example).support
    topic = Topic(scene, support[0] if support else len(rows))
    pieces = _align(words(example.reply), topic)
    if not any(map(topic.is_cell, pieces)):
        support = ()
        if blank and not layout.weekly:
            topic = Topic(scene, len(rows))
    stated = _stated(pieces, topic)
    wording = honesty.truthful(pieces, topic) if any(topic.row) else pieces
    refuses = honesty.CANNOT in wording
    if not _speakable(wording, topic, plain):
        wording = []
        if layout.weekly and layout.subject in stated:
            slots = forecast.with_days(stated, topic, [0.0] * len(topic.slots))
            wording = forecast.day_by_day(slots, topic)
    if len({topic.slot_days[piece] for piece in wording if isinstance(piece, int)} - {None}) > MOST_DAYS:
        wording = []
    return Turn(topic, support, stated, refuses, tuple(wording) if _speakable(wording, topic, plain) else ())


def turns(examples: Sequence[Example], plain: Collection[str], rng: random.Random) -> Iterator[Turn]:
    """Dialogues with no table ask for reminders, which `errands` turns down by rule."""
    return (_turn(example, plain, blank=rng.random() < 0.2) for example in examples if example.table.rows)


def vocabulary_of(taught: Sequence[Turn], plain: Collection[str]) -> Vocabulary:
    styles = []
    for style in dict.fromkeys(turn.topic.scene.layout.style for turn in taught):
        own = [turn for turn in taught if turn.topic.scene.layout.style == style]
        spoken = Counter(piece for turn in own for piece in turn.wording if isinstance(piece, str))
        heard = Counter(word for turn in own for word in content(turn.topic.scene.history[-1]))
        spoken_words, heard_words = (sorted(w for w, count in c.items() if count >= MIN_COUNT) for c in (spoken, heard))
        follows: dict[str, set[str]] = defaultdict(set)
        for turn in own:
            if turn.wording and all(piece in spoken_words for piece in turn.wording if isinstance(piece, str)):
                for before, after in pairwise([END, *map(turn.topic.kind, turn.wording), END]):
                    follows[before].add(after)
        topics = [turn.topic for turn in own]
        cells = {
            cell for t in topics for slot, cell in enumerate(t.row) if t.is_cell(slot) and t.slot_days[slot] is not None
        }
        styles.append(
            replace(
                style,
                spoken=spoken_words,
                heard=[word for word in heard_words if word in plain],
                conditions=sorted({word for cell in cells for word in cell if word.isalpha()}),
                hints=hints.learn(
                    [
                        turn.topic
                        for turn in own
                        if turn.rows and any(turn.topic.row) and len(turn.topic.scene.history) == 1
                    ]
                ),
                follows=[" ".join([before, *sorted(after)]) for before, after in sorted(follows.items())],
            )
        )
    return Vocabulary(styles, sorted(plain))


def lesson(turn: Turn, vocabulary: Vocabulary, embedder: Embedder) -> Arrays:
    topic, scene = turn.topic, turn.topic.scene
    wording = turn.wording if all(isinstance(p, int) or p in vocabulary.numbers for p in turn.wording) else ()
    chosen = sorted(piece for piece in wording if isinstance(piece, int)) or [0]
    numbers = [
        vocabulary.numbers[p] if isinstance(p, str) else len(vocabulary.spoken) + chosen.index(p) for p in wording
    ]
    unsaid, follows = steps(wording, chosen)
    slots = np.arange(len(topic.slots))
    stated = np.isin(slots, list(turn.stated))
    open_slots = np.isin(slots, [*(slot for slot, cell in enumerate(topic.row) if cell), *scene.quotable.values()])
    if (
        not turn.stated
        and not scene.layout.weekly
        and any(topic.holding(word, ()) for word in scene.history[-1] if word in scene.quotable)
    ):
        open_slots[:] = False  # the corpus only asked back, where the app says what it found
    size = len(topic.row)
    return {
        **scene.arrays(embedder),
        **topic.arrays(),
        "weighty": np.array([bool(turn.stated or turn.refuses) or not stems(scene.history[-1]) & _FAREWELLS]),
        "right_rows": np.isin(np.arange(len(scene.rows)), turn.rows),
        "stated_fields": np.stack([stated, open_slots], 1)[:size],
        "stated_words": np.stack([stated, open_slots], 1)[size:],
        "refuses": np.array([turn.refuses, manner_of(wording)], np.int64),
        "chosen": np.array([[slot - size * (slot >= size), slot >= size] for slot in chosen]),
        "previous": np.array([0, *numbers]),
        "next": np.array([[number, bool(wording)] for number in [*numbers, 0]]),
        "unsaid": unsaid,
        "follows": follows,
    }
