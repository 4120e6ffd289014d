"""Words that stand for a category without spelling it, as "hotel" does for "rest stop". Counting finds them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tod_demo.core.plan import Operation, Relation
from tod_demo.models.kb_retriever.text import Phrases, content, words
from tod_demo.models.open_kb.dialogue import SMALL_TALK
from tod_demo.models.open_kb.query import Constraint
from tod_demo.models.open_kb.reader import Reader, Reading
from tod_demo.models.open_kb.speaker.layout import Layout
from tod_demo.models.open_kb.speaker.scene import Topic
from tod_demo.models.open_kb.speaker.wishes import reread
from tod_demo.models.open_kb.words import key, terms

MIN_COUNT = 6
SHARE, LIFT = 0.25, 3.0  # of the rows meant by a word, the share that have a value, and how far above usual that is
COVERAGE = 0.9  # the share that a word's values must account for together


def learn(openings: Sequence[Topic]) -> list[list[str]]:
    """Lines of a word, a field and its values, from first messages and the rows that answered them."""
    layout = openings[0].scene.layout
    names = Phrases(row[layout.subject] for topic in openings for row in topic.scene.rows)
    said = [
        content(w for part in names.split(t.scene.history[0]) if part not in names.values for w in part)
        for t in openings
    ]
    whole = {cell for topic in openings for cell in topic.row}  # a word that is a cell means that cell alone
    heard, lines = Counter(word for message in said for word in message if word.isalpha()), []
    for slot, field in enumerate(layout.fields):
        if field.day is not None or slot == layout.subject:
            continue
        usual = Counter(topic.row[slot] for topic in openings)
        meant: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for message, topic in zip(said, openings, strict=True):
            for word in message & heard.keys():
                meant[word][topic.row[slot]] += 1
        for word, counts in sorted(meant.items()):
            least = {value: heard[word] * max(SHARE, min(LIFT * usual[value] / len(openings), 0.9)) for value in counts}
            values = [
                v for v, count in counts.items() if count >= max(MIN_COUNT, least[v]) and v and "".join(v).isalpha()
            ]
            if (word,) not in whole and sum(counts[value] for value in values) >= COVERAGE * heard[word]:
                lines.append([word, field.name, *sorted(map(" ".join, values))])
    return lines


def _is_known(said: Sequence[str], layout: Layout) -> bool:
    return content(said) <= {*layout.style.heard, *(word for word, *_ in layout.style.hints)}


def with_hints(message: str, reading: Reading, layout: Layout, reader: Reader) -> Reading:
    """`reading`, narrowed to the category that the message hints at, if the plan found no rows by that column."""
    query, index, said = reading.result.query, reader.index, words(message)
    found = {c.column for c in query.constraints if c.rows.any()}
    negated = any(word in ("not", "no", "without") or word.endswith("n't") for word in said)
    if query.operation in SMALL_TALK or layout.fields[layout.subject].place in found or negated:
        return reading
    for word, name, *values in layout.style.hints:
        place = next(field.place for field in layout.fields if field.name == name)
        if word not in said or place in found or not _is_known(said[: said.index(word)][-1:], layout):
            continue  # a "train station" is no hint at a gas station
        if not all(c.rows.any() or _is_known(words(c.said), layout) for c in query.constraints):
            break
        column = index.columns[place]
        held = np.logical_or.reduce([column.spelt(key(terms(value))) for value in values])
        absent = query.extreme and not found and not any(word in other.words for other in index.columns)
        if not held.any() and not absent:
            continue
        rows, value = held[column.codes], " or ".join(column.values[code] for code in np.flatnonzero(held))
        kept = [c for c in query.constraints if (c.rows if c.column is not None else c.rows & rows).any()]
        operation = Operation.ONE if query.operation == Operation.MISSING and not kept else query.operation
        constraints = (*kept, Constraint(place, Relation.IS, rows, word, value or word))
        return reread(reading, replace(query, operation=operation, constraints=constraints), reader)
    return reading
