"""A draft that is true of its row must also suit the turn: do what the plan demands, and read as an answer to it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tod_demo.core.plan import Operation
from tod_demo.models.open_kb.dialogue import SMALL_TALK
from tod_demo.models.open_kb.speaker import check, honesty
from tod_demo.models.open_kb.speaker.layout import WEEK
from tod_demo.models.open_kb.speaker.remit import Remit
from tod_demo.models.open_kb.speaker.scene import Piece, Topic
from tod_demo.models.open_kb.speaker.search import Draft

WELCOME = ("you", "are", "welcome", "!")


def _thanks(topic: Topic) -> bool:
    return any(word.startswith("thank") for word in topic.scene.history[-1])


def only_thanks(topic: Topic, task: Remit) -> bool:
    return task.result.query.operation in SMALL_TALK and _thanks(topic)


def _lacks_a_subject(sentence: Sequence[Piece], topic: Topic) -> bool:
    """ "4 miles away." and "Your Martha is at 7pm." leave out what they are about."""
    first, *rest = sentence[sentence[0] in ("your", "the") :] or sentence
    if not topic.is_cell(first) or first == topic.scene.layout.subject:
        return sentence[0] == "with"
    return rest[:1] == ["away"] or rest[:2] in (["is", "at"], ["is", "on"])


def faults(pieces: Sequence[Piece], slots: set[int], topic: Topic, task: Remit) -> Iterator[str]:
    yield from check.faults(pieces, topic)
    if not pieces or not {slot for slot in slots if topic.is_cell(slot)} <= set(pieces):
        yield "drops a cell"
    if task.verdict is not None and (check.denies(pieces, topic) if task.verdict else "yes" in pieces):
        yield "contradicts the plan"
    if "welcome" in pieces and not _thanks(topic) and (slots or task.result.query.operation == Operation.ACT):
        yield "accepts thanks that were not given"
    if task.result.subject and task.result.subject.column is not None and {"about", "recommend"}.intersection(pieces):
        yield "suggests what the user named"
    if "sound" in pieces:
        yield "asks for a decision that it cannot act on"
    days = [day for piece in pieces if isinstance(piece, int) and (day := topic.slot_days[piece]) is not None]
    if days != sorted(days, key=lambda day: (day - (topic.scene.layout.today or 0)) % len(WEEK)):
        yield "goes back in time"
    if any(topic.is_quote(piece) and after in ("forecast", "weather") for piece, after in pairwise(pieces)):
        yield "is not English"
    for sentence in honesty.split(pieces, honesty.STOPS):
        if topic.scene.layout.weekly:
            yield from check.grammar_faults(sentence, topic) if sentence[-1] == "?" else ()
        elif _lacks_a_subject(sentence, topic):
            yield "lacks a subject"


def with_its_week(draft: Draft, topic: Topic) -> Draft:
    """A denial that was checked against the whole week says so."""
    pieces, layout = draft.pieces, topic.scene.layout
    said = [piece if isinstance(piece, str) else topic.slots[piece][0] for piece in pieces]
    if not layout.weekly or (topic.scene.days or WEEK) != WEEK or layout.days(said) or not check.denies(pieces, topic):
        return draft
    return Draft((*pieces[:-1], "this", "week", pieces[-1]), (*draft.chances[:-1], {}, {}, {}))
