"""What a reply states: the slots that the network expects, those that the plan asks for, and what truth needs."""

from collections.abc import Iterator, Sequence

from tod_demo.core.plan import Operation
from tod_demo.models.open_kb.dialogue import SMALL_TALK
from tod_demo.models.open_kb.speaker import forecast
from tod_demo.models.open_kb.speaker.remit import Remit
from tod_demo.models.open_kb.speaker.scene import Topic

WORTH_STATING = 0.4  # a slot this likely to be wanted is stated: leaving one out costs more than adding one
WORTH_NAMING = 0.6  # where several rows fit, and a name is less likely than this, the reply counts them and asks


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
    if "next" in scene.quotable and any(topic.slots[slot] == ("week",) for slot in periods):
        periods.add(scene.quotable["next"])
    wanted = {subject, *periods, *forecast.answering(topic, chances, WORTH_STATING)}
    wanted |= set() if forecast.EXTREMES.keys() & scene.request else set(task.asked)
    return forecast.with_days(wanted, topic, chances)


def contents(topic: Topic, chances: Sequence[float], task: Remit) -> Iterator[tuple[set[int], bool]]:
    """Sets of slots to try in turn, each with whether to count the rows that fit in place of naming one."""
    scene, subject = topic.scene, topic.scene.layout.subject
    filled = [slot for slot, cell in enumerate(topic.row) if cell]
    if not set(task.asked) <= set(filled):
        return
    likely = {slot for slot in (*filled, *scene.quotable.values()) if chances[slot] > WORTH_STATING}
    if scene.layout.weekly:
        yield _of_a_week(topic, likely, chances, task), False
        return
    if not filled:
        if task.result.query.operation == Operation.ACT:
            yield {scene.quotable[word] for word in scene.request if not word.startswith(("remind", "schedul"))}, False
        yield likely & {scene.quotable[word] for word in scene.request}, False
        return
    held = [topic.holding(topic.slots[slot][0], ()) for slot in likely if topic.is_quote(slot)]
    cells = {slot for slot in likely if topic.is_cell(slot)} | set(task.asked)
    cells |= {max(slots, key=chances.__getitem__) for slots in held if slots and not cells.intersection(slots)}
    indifferent = task.result.query.operation in (Operation.AGREE, Operation.DECLINE) and "?" in scene.history[-2:][0]
    if not cells and indifferent and task.bound and topic.row[subject] and not _was_named(topic):
        cells = {subject}  # asking again would go round in circles
    if not cells:
        yield cells, False
        return
    if not (task.bound or _is_pointed_at(topic, filled) or _was_named(topic)):
        return  # nothing points at this row
    several = len(task.result.rows) > 1
    searching = task.bound and task.result.query.operation not in SMALL_TALK
    if several and searching and chances[subject] < WORTH_NAMING and not set(task.asked) - {subject}:
        shared = {slot for slot in filled if _is_pointed_at(topic, [slot])} - {subject}
        if shared and len(topic.sharing(shared)) == len(task.result.rows):
            yield shared, True
    if topic.row[subject] and (several or not _was_named(topic)):
        cells.add(subject)
    yield cells, False
