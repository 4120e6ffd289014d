"""Sentences about all the restaurants that fit a wish, or about there being none. Rules make them from the plan."""

from collections.abc import Sequence
from dataclasses import replace

from tod_demo.core.plan import Operation, Relation
from tod_demo.models.open_kb.listing import named_rows, spelt
from tod_demo.models.open_kb.query import Query
from tod_demo.models.open_kb.reader import Reader, Reading
from tod_demo.models.open_kb.speaker.layout import Layout
from tod_demo.models.open_kb.speaker.remit import Remit
from tod_demo.models.open_kb.speaker.scene import Piece, Topic
from tod_demo.models.open_kb.speaker.search import Draft

WORTH_NAMING = 0.6  # where several rows fit, and a name is less likely than this, the reply counts them and asks

_QUESTIONS = {
    "food": "what kind of food would you like ?",
    "area": "which part of town do you prefer ?",
    "pricerange": "what price range would you like ?",
}
_SEARCHES = (Operation.ONE, Operation.LIST, Operation.DESCRIBE)


def _wishes(query: Query, layout: Layout) -> dict[str, str]:
    """The value wished for in each column; none unless they are all that the query filters by."""
    names = {field.place: field.name for field in layout.fields if field.name in _QUESTIONS}
    filters = [c for c in query.constraints if c.column is not None or c.relation == Relation.IS]
    plain = [c for c in filters if c.relation == Relation.IS and c.suggestion is None and not c.problem]
    wishes = {names[c.column]: c.value for c in plain if c.column in names}
    return wishes if len(wishes) == len(filters) and not query.extreme else {}


def _kind(wishes: dict[str, str]) -> list[str]:
    food, area, price = map(wishes.get, _QUESTIONS)
    return [
        *([food] if food else []),
        "restaurants",
        *(["in", "the", area, "part", "of", "town"] if area else []),
        *(["in", "the", price, "price", "range"] if price else []),
    ]


def counted(topic: Topic, chances: Sequence[float], task: Remit) -> Draft | None:
    """How many rows fit, and a question about a column in which they differ."""
    layout, query = topic.scene.layout, task.result.query
    wishes, count = _wishes(query, layout), len(task.result.rows)
    if not wishes or count < 2 or query.operation not in _SEARCHES or set(task.asked) - {layout.subject}:
        return None
    slots = {field.name: slot for slot, field in enumerate(layout.fields)}
    wished = [slots[name] for name in wishes]
    differing = [name for name in _QUESTIONS if len(topic.sharing([*wished, slots[name]])) < count]
    if chances[layout.subject] >= WORTH_NAMING or not differing or len(topic.sharing(wished)) != count:
        return None
    cells: dict[str, Piece] = {value: slots[name] for name, value in wishes.items()}
    kind = [cells.get(word, word) for word in _kind(wishes)]
    return Draft.by_rule(["there", "are", spelt(count), *kind, ".", *_QUESTIONS[differing[0]].split()])


def restated(reading: Reading, layout: Layout, reader: Reader) -> Reading:
    """`reading`, with a list or an absence that says what was looked for."""
    result, query = reading.result, reading.result.query
    wishes = _wishes(query, layout)
    listed = len(result.rows) > 1 and set(query.asked) <= set(reader.index.name_columns) and not query.top
    if not wishes or query.operation not in (*_SEARCHES, Operation.MORE, Operation.CHECK):
        return reading
    if any(c.respelt for c in query.constraints) or (len(result.rows) and not listed):
        return reading
    kind = " other" * (query.operation == Operation.MORE) + " " + " ".join(_kind(wishes))
    if not listed:
        return replace(reading, answer=replace(reading.answer, phrase=[f"There are no{kind}."]))
    names, shown = named_rows(reader.phrases, result.rows)
    phrase = [f"There are {spelt(len(result.rows))}{kind}: ", *names, "."]
    return replace(reading, answer=replace(reading.answer, phrase=phrase, shown=shown))
