"""Fill a line of `says`, or a frame, with a table's own wording."""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

from tod_demo.core.plan import Context, Labelled, Operation, Relation
from tod_demo.corpora.phrasebook.book import Subject, read_frames
from tod_demo.corpora.phrasebook.draft import Draft, Unfit
from tod_demo.corpora.phrasebook.predicates import choose
from tod_demo.corpora.phrasebook.slots import Slots

_PLACEHOLDER = re.compile(r"\{(X's|X|#|\w+)(!|<=|>=|<|>)?(?::([^}]+))?\}")
_SHARES = {"lookup": 26, "find": 20, "extreme": 13, "aggregate": 10, "check": 9, "focus": 16, "again": 10, "talk": 4}
_OWN_LINES = 0.33


def _fill_own_line(line: str, draft: Draft) -> tuple[str, Operation]:
    text, meaning = line.rsplit(" -> ", 1)
    operation, *parts = meaning.split()
    for part in parts:
        role, _, name = part.rpartition(":")
        if role in ("min", "max"):
            draft.extreme = (name, role == "max")
        elif role:
            draft.flags[name] = role == "yes"
        else:
            draft.asked.append(name)
    slots = Slots(draft)

    def fill(found: re.Match[str]) -> str:
        name, relation = found[1], Relation(found[2] or "=")
        if name in ("X", "X's", "#"):
            return {"X": slots.name_or_it, "X's": slots.whose, "#": slots.top}[name]()
        if found[3]:
            return draft.mark(found[3], name, relation)
        return draft.mention(draft.fields[name], relation, with_unit=draft.rng.random() < 0.7)

    return _PLACEHOLDER.sub(fill, text), Operation(operation)


def _fill_frame(line: str, draft: Draft) -> tuple[str, Operation]:
    text, meaning = line.rsplit(" -> ", 1)
    operation, *context = meaning.split()
    slots = Slots(draft, pronouns=not context)

    def fill(found: re.Match[str]) -> str:
        method: Callable[[], str] = getattr(slots, found[1])
        return method()

    text = re.sub(r"<(\w+)>", fill, choose(text, draft.rng))
    if context:
        draft.context = Context(context[0])
    return text, Operation(operation)


def generate(subjects: Sequence[Subject], rng: Random) -> Iterator[Labelled]:
    """An endless stream of labelled messages, each about a newly invented table."""
    frames = read_frames()
    while True:
        draft = Draft(rng.choice(subjects), rng)
        (section,) = rng.choices(list(_SHARES), list(_SHARES.values()))
        try:
            if draft.subject.says and rng.random() < _OWN_LINES:
                section = "says"
                text, operation = _fill_own_line(rng.choice(draft.subject.says), draft)
            else:
                text, operation = _fill_frame(rng.choice(frames[section]), draft)
        except Unfit:
            continue
        if section != "talk":
            if rng.random() < 0.15 and section != "again":
                text = f"{choose(rng.choice(frames['openings']), rng)} {text}"
            if rng.random() < 0.07:
                text = f"{text} {choose(rng.choice(frames['closings']), rng)}"
        if text.strip():
            yield draft.finish(text.rstrip("? ") + rng.choice(["", "", "?", "?", "?", "."]), operation)
