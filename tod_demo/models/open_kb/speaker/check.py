"""Hold a draft against its row. The same rules pick the corpus sentences that the decoder learns from."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tod_demo.models.kb_retriever.text import stems
from tod_demo.models.open_kb.speaker import honesty
from tod_demo.models.open_kb.speaker.forecast import EXTREMES, is_adjective, is_figure
from tod_demo.models.open_kb.speaker.layout import WEEK
from tod_demo.models.open_kb.speaker.scene import Piece, Topic

RANKING_WORDS = frozenset({"nearest", "closest", "nearer", "closer"})
_VAGUE_LABELS = stems(["type", "info", "day"])
_GOODWILL = (["no", "problem"], ["no", "worries"], ["not", "a"])


def _negated(clause: Sequence[Piece]) -> bool:
    negations = (piece in ("no", "not", "never", "none", "nothing") or str(piece).endswith("n't") for piece in clause)
    return any(negations) and honesty.CANNOT not in clause and list(clause[:2]) not in _GOODWILL


def _days(clause: Sequence[Piece], topic: Topic) -> frozenset[int]:
    said = [piece if isinstance(piece, str) else topic.slots[piece][0] for piece in clause if not topic.is_cell(piece)]
    return topic.scene.layout.days(said)


def _facts(clause: Sequence[Piece], topic: Topic) -> list[int]:
    """The cells that a clause states about its row, which its name is not one of."""
    subject = topic.scene.layout.subject
    return [piece for piece in clause if isinstance(piece, int) and topic.is_cell(piece) and piece != subject]


def denies(pieces: Sequence[Piece], topic: Topic) -> bool:
    return any(_negated(clause) and any(map(topic.is_quote, clause)) for clause in honesty.split(pieces))


def _quote_faults(clause: Sequence[Piece], topic: Topic) -> Iterator[str]:
    """A word of the user's may be affirmed only if the row holds it, and denied only if the row does not."""
    quotes = [topic.slots[piece][0] for piece in clause if isinstance(piece, int) and topic.is_quote(piece)]
    quotes = [word for word in quotes if word not in EXTREMES or not topic.scene.layout.weekly]
    named = _days(clause, topic)
    days = named or topic.scene.days or WEEK
    if not _negated(clause):
        each = [{day} for day in named] if named and named != WEEK else [set(days)]
        if not all(topic.holding(word, part) for word in quotes for part in each):
            yield "affirms what the row lacks"
    elif list(clause[:-1]) != ["no"]:
        known = all(topic.row[slot] for slot, day in enumerate(topic.slot_days[: len(topic.row)]) if day in days)
        if not (quotes and topic.scene.layout.weekly and known) or _facts(clause, topic):
            yield "denies what cannot be checked"
        if any(topic.holding(word, days) for word in quotes):
            yield "denies what the row holds"


def _day_faults(pieces: Sequence[Piece], topic: Topic) -> Iterator[str]:
    """Each day's cells stand together, beside the name of that day."""
    dated = [piece for piece in pieces if isinstance(piece, int) and topic.slot_days[piece] is not None]
    runs = [(day, list(run)) for day, run in groupby(dated, topic.slot_days.__getitem__)]
    if len(runs) > len(dict(runs)):
        yield "mixes days"
    quoted = {piece for clause in honesty.split(pieces) if any(map(topic.is_quote, clause)) for piece in clause}
    for day, run in runs:
        if all(map(topic.is_cell, run)) and not (len(runs) == 1 and topic.scene.days == _days(pieces, topic) | {day}):
            yield "leaves out a day's name"
        if all(map(topic.is_cell, run)) and len(topic.scene.days) > 1:
            yield "leaves out a day's name"
        if not any(map(topic.is_cell, run)) and not quoted.issuperset(run):
            yield "names a day without its cell"
    spelt = topic.scene.layout.days([piece for piece in pieces if isinstance(piece, str)])
    if runs and len(spelt) == 1 and spelt != {runs[0][0]}:
        yield "misnames a day"


def _label_faults(sentence: Sequence[Piece], topic: Topic) -> Iterator[str]:
    """A word of a column's name belongs to the next cell, or to the one just before it."""
    layout = topic.scene.layout
    labels = [stems(field.name.split()) - _VAGUE_LABELS for field in layout.fields]
    every = frozenset().union(*labels) - labels[layout.subject]
    for place, piece in enumerate(sentence):
        if isinstance(piece, str) and (label := stems([piece]) & every):
            beside = _facts(sentence[place:], topic)[:1] + _facts(sentence[max(place - 1, 0) : place], topic)
            if not any(label <= labels[slot] for slot in beside):
                yield "misnames a cell"


def grammar_faults(clause: Sequence[Piece], topic: Topic) -> Iterator[str]:
    """It will be "windy", but there will be "snow"."""
    for place, piece in enumerate(clause):
        if isinstance(piece, int) and (topic.is_quote(piece) or _facts([piece], topic)) and not is_figure(topic, piece):
            before, there = clause[place - 1], "there" in clause[max(place - 4, 0) : place]
            if is_adjective(topic, piece) and (there or before in ("no", "any", "a", "will", "gonna", "to", "predict")):
                yield "is not English"
            if not is_adjective(topic, piece) and before in ("be", "is", "'s") and "it" in clause[:place] and not there:
                yield "is not English"


def _phrase_faults(pieces: Sequence[Piece], topic: Topic) -> Iterator[str]:
    """Two words of the user's that belong together, as "clear skies" and "next week" do, stay together."""
    for slot, after in pairwise(pieces):
        if isinstance(slot, int) and slot >= len(topic.row) and slot + 1 in pieces and after != slot + 1:
            if topic.kind(slot) == topic.kind(slot + 1):
                yield "splits a phrase"


def faults(pieces: Sequence[Piece], topic: Topic) -> Iterator[str]:
    """Why the draft may not be true of the row; nothing if it is."""
    if honesty.overclaims(pieces) or honesty.refuses_unasked(pieces, topic):
        yield "claims too much"
    sentences = [s for s in honesty.split(pieces, honesty.STOPS) if honesty.CANNOT not in s]
    if topic.scene.layout.style.measure and {"restaurant", "serves"}.intersection(pieces):
        yield "takes any place for a restaurant"
    if any(s[-1] == "?" and _facts(list(honesty.split(s))[-1], topic) for s in sentences):
        yield "asks what it should tell"
    told = [s for s in sentences if s[-1] != "?" or _facts(s, topic)]
    stated = [piece for sentence in told for piece in sentence]
    denial = denies(stated, topic)
    for sentence in told:
        for clause in honesty.split(sentence):
            yield from _quote_faults(clause, topic)
            yield from grammar_faults(clause, topic) if topic.scene.layout.weekly else ()
        if not denial or _facts(sentence, topic):
            yield from _label_faults(sentence, topic)
    yield from _day_faults(stated, topic)
    yield from _phrase_faults(stated, topic)
    agrees = any(topic.is_quote(piece) for piece in stated) or any(
        stems(topic.slots[slot]) & stems(topic.scene.quotable) for slot in _facts(stated, topic)
    )
    if ("yes" in stated and (denial or not agrees)) or (stated[:2] in (["no", ","], ["no", "."]) and not denial):
        yield "answers yes or no without grounds"
