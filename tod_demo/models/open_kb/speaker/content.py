"""What a reply states: the slots that the network expects, those that the plan asks for, and what truth needs."""

from collections.abc import Iterator, Sequence

from tod_demo.core.plan import Operation
from tod_demo.models.kb_retriever.text import stems
from tod_demo.models.open_kb.speaker import forecast
from tod_demo.models.open_kb.speaker.remit import Remit
from tod_demo.models.open_kb.speaker.scene import Topic

WORTH_STATING = 0.4  # a slot this likely to be wanted is stated: leaving one out costs more than adding one
WORTH_ADDING = 0.8  # the same, where the user asked for a certain other column

_ABOUT_THE_WAY = stems(["quickest", "fastest", "shortest", "avoid"])


def _is_pointed_at(topic: Topic, slots: Sequence[int]) -> bool:
    return any(slot in slots for word in topic.scene.quotable for slot in topic.holding(word, ()))


def _was_named(topic: Topic) -> bool:
    name = topic.row[topic.scene.layout.subject]
    return any(text[at : at + len(name)] == name for text in topic.scene.history for at in range(len(text)))


def _of_a_week(topic: Topic, likely: set[int], chances: Sequence[float], task: Remit) -> set[int]:
    scene, subject = topic.scene, topic.scene.layout.subject
    about = {scene.quotable[word] for word in forecast.conditions(topic)}
    periods = {slot for slot in likely if slot >= len(topic.row) and not topic.is_quote(slot)}
    if not topic.row[subject] or not (task.bound or _is_pointed_at(topic, [subject])):
        return periods | (likely & about)  # it can only ask which row is meant
    if not task.asked and not likely - periods:
        return set()
    spans = {slot for slot in periods if topic.slots[slot][0] in ("week", "weekend")}
    spans = {slot for slot in spans if scene.layout.days(topic.slots[slot]) == scene.days}
    periods = {slot for slot in periods if topic.slot_days[slot] is not None} | spans
    periods |= {slot - 1 for slot in spans if scene.quotable.get("next") == slot - 1}
    wanted = {subject, *periods, *forecast.answering(topic, chances, WORTH_STATING)}
    wanted |= set() if forecast.EXTREMES.keys() & scene.request else set(task.asked)
    return forecast.with_days(wanted, topic, chances)


def _supporting(topic: Topic, chances: Sequence[float], task: Remit) -> set[int]:
    """The cells to state beside the asked ones. A request to act, or for a certain column, gets few.

    "Where can I get gas?" asks for an address too, but is a search.
    """
    scene, subject = topic.scene, topic.scene.layout.subject
    said, fields = stems(scene.history[-1]), scene.layout.fields
    named = {slot for slot, field in enumerate(fields) if stems(field.name.split()[:1]) <= said}
    filled = [slot for slot, cell in enumerate(topic.row) if cell]
    if task.result.query.operation == Operation.ACT:
        relevant = {"address", *(("distance", "traffic info") if said & _ABOUT_THE_WAY else ())}
        filled = [slot for slot in filled if slot in (subject, *named) or fields[slot].name in relevant]
    pointed = any(slot != subject and (slot in named or fields[slot].name != "address") for slot in task.asked)
    pointed &= bool(scene.layout.style.measure) or _was_named(topic)  # a suggestion needs its reasons
    bar = {slot: WORTH_ADDING if pointed and slot not in (subject, *named) else WORTH_STATING for slot in filled}
    cells = {slot for slot in filled if chances[slot] > bar[slot]}
    for word, quote in scene.quotable.items():
        held = set(topic.holding(word, ())).intersection(filled)
        if held and not held & cells and chances[quote] > min(map(bar.__getitem__, held)):
            cells.add(max(held, key=chances.__getitem__))
    return cells


def contents(topic: Topic, chances: Sequence[float], task: Remit) -> Iterator[set[int]]:
    """Sets of slots to try in turn."""
    scene, subject = topic.scene, topic.scene.layout.subject
    filled = [slot for slot, cell in enumerate(topic.row) if cell]
    if not set(task.asked) <= set(filled):
        return
    likely = {slot for slot in (*filled, *scene.quotable.values()) if chances[slot] > WORTH_STATING}
    if scene.layout.weekly:
        yield _of_a_week(topic, likely, chances, task)
        return
    if not filled:
        yield likely & {scene.quotable[word] for word in scene.request}
        return
    cells = _supporting(topic, chances, task) | set(task.asked)
    indifferent = task.result.query.operation in (Operation.AGREE, Operation.DECLINE) and "?" in scene.history[-2:][0]
    if not cells and indifferent and task.bound and topic.row[subject] and not _was_named(topic):
        cells = {subject}  # asking again would go round in circles
    if cells and not (task.bound or _is_pointed_at(topic, filled) or _was_named(topic)):
        return  # nothing points at this row
    if cells and topic.row[subject] and (len(task.result.rows) > 1 or not _was_named(topic)):
        cells.add(subject)
    yield cells
    if cells and topic.row[subject] and subject not in cells:
        yield cells | {subject}
