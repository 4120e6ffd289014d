"""A search for one row takes several turns: the user narrows it, wants another row, or wishes for what none has."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tod_demo.core.plan import Operation, Relation
from tod_demo.models.kb_retriever.text import Phrases, Words, content, words
from tod_demo.models.open_kb.dialogue import State, among
from tod_demo.models.open_kb.index import Index
from tod_demo.models.open_kb.query import Constraint, Query
from tod_demo.models.open_kb.reader import Reader, Reading
from tod_demo.models.open_kb.retrieve import retrieve
from tod_demo.models.open_kb.speaker.layout import Layout
from tod_demo.models.open_kb.speaker.remit import MOST_ROWS
from tod_demo.models.open_kb.wording import Wording

LOOK_BACK = 3  # exchanges

_SEARCHES = (Operation.ONE, Operation.LIST, Operation.DESCRIBE, Operation.MORE)
_OTHER = re.compile(r"\b((any|some)\w+ else|others?|another)\b", re.IGNORECASE)


def reread(reading: Reading, query: Query, reader: Reader) -> Reading:
    result = retrieve(query, reader.index)
    return replace(reading, result=result, answer=Wording(result, reader.phrases).answer())


def _filters(query: Query) -> list[Constraint]:
    return [c for c in query.constraints if c.column is not None and not c.names]


def _with_earlier(query: Query, history: Sequence[str], reader: Reader) -> list[Constraint]:
    """The query's filters, and for the other columns those of the latest question that had any."""
    own = _filters(query)
    before = (_filters(reader.read(history[:end]).result.query) for end in range(len(history) - 2, 0, -2)[:LOOK_BACK])
    return [*own, *(c for c in next(filter(None, before), []) if c.column not in [other.column for other in own])]


def _with_unheld_wish(query: Query, said: Words, layout: Layout, index: Index, plain: Collection[str]) -> Query:
    """In "Venetian food", a word that the plan passed over and no cell has is a wish that no row meets."""
    place = next((field.place for field in layout.fields if field.name == "food"), None)
    asks = said[:1] == ("what",) and "about" not in said  # "what delicious food does it serve?"
    if place is None or asks or place in [c.column for c in query.constraints]:
        return query
    used = {word for c in query.constraints for word in words(c.said)}
    for word in sorted(content(word for word, after in pairwise(said) if after == "food" and word.isalpha()) - used):
        if word not in plain and not any(word in column.words for column in index.columns):
            wish = Constraint(place, Relation.IS, np.zeros(index.size, bool), word, word)
            return replace(query, constraints=(*_filters(query), wish))
    return query


def _next_step(query: Query, history: Sequence[str], state: State, layout: Layout, reader: Reader) -> Query:
    said, index, subject = set(words(history[-1])), reader.index, layout.fields[layout.subject].place
    names = Phrases(words(index.cell(row, subject)) for row in state.focus[:MOST_ROWS])
    discussed, rivals = names.find(words(history[-2])), state.said if len(state.said) > 1 else state.focus
    if query.extreme:
        picks = not query.constraints and len(rivals) > 1 and said & {"which", "one"}
        return replace(query, constraints=(among(rivals, index),)) if picks else query
    if query.operation == Operation.MORE:
        if _filters(query) or not (wishes := _with_earlier(query, history, reader)):
            return query
        return replace(query, constraints=(*wishes, *(c for c in query.constraints if c.relation == Relation.NOT)))
    if _OTHER.search(history[-1]) and discussed and all(c.relation == Relation.IS for c in query.constraints):
        others = Constraint(None, Relation.NOT, ~among(state.said or state.focus, index).rows)
        if wishes := _with_earlier(query, history, reader):
            return replace(query, operation=Operation.MORE, constraints=(*wishes, others))
    if "?" in history[-2] and not discussed and _filters(query) and state.last and len(state.last.rows) > 1:
        wishes = _with_earlier(query, history, reader)
        met, own_met = (np.logical_and.reduce([c.rows for c in some]).any() for some in (wishes, _filters(query)))
        if len(wishes) > len(_filters(query)) and met == own_met:
            return replace(query, constraints=tuple(wishes))
    return query


def followed(
    history: Sequence[str], reading: Reading, layout: Layout, reader: Reader, plain: Collection[str]
) -> Reading:
    """`reading`, taken as a step in a search, unless it names a row."""
    query, index = reading.result.query, reader.index
    if (
        layout.weekly
        or query.operation not in _SEARCHES
        or any(c.names and c.column is not None for c in query.constraints)
    ):
        return reading
    step = _with_unheld_wish(query, words(history[-1]), layout, index, plain)
    if len(history) > 2:
        step = _next_step(step, history, reading.state, layout, reader)
    return reading if step is query else reread(reading, step, reader)
