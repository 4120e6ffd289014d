"""Which turns are the speaker's, and what the plan demands of its reply. Exact answers keep their plain sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tod_demo.core.plan import Operation, Relation
from tod_demo.models.kb_retriever.text import Words, content, words
from tod_demo.models.open_kb.dialogue import SMALL_TALK, among
from tod_demo.models.open_kb.index import Index
from tod_demo.models.open_kb.reader import Reading
from tod_demo.models.open_kb.retrieve import Result, retrieve
from tod_demo.models.open_kb.speaker import honesty
from tod_demo.models.open_kb.speaker.layout import Layout
from tod_demo.models.open_kb.speaker.scene import Piece

MOST_ROWS = 32  # more than this are too many to choose one from
_EXACT = (Operation.COUNT, Operation.SUM, Operation.AVG, Operation.COMMONEST, Operation.HELP, Operation.GREET)
_MANY = re.compile(r"\b(them all|all of|list|every\w*|each|which|are there|what (are|is there|do you have))\b")
_PLURAL = re.compile(r"(?<!that )(?<!it )\b([a-z]{2,}[^\Wsu])s\b(?! to\b)")
_OFFERS: dict[Piece, list[str]] = {"location": ["address"], "info": ["address"], "information": ["address", "phone"]}
_ASKS_A_WISH = frozenset({"prefer", "preference", "particular", "specific", "certain"})
_ONE = re.compile(r"\b(an?|one|any of)\b")


@dataclass(frozen=True)
class Remit:
    """`result` has the rows to choose from, and `asked` the fields that must be stated of the chosen one.

    If not `bound`, no constraint chose those rows. `verdict` is the answer to a yes-or-no question.
    """

    result: Result
    asked: tuple[int, ...]
    bound: bool
    ranked: bool
    verdict: bool | None


def _wishes_for_one(message: str, layout: Layout, index: Index) -> bool:
    """Whether the user is after "a cheap place" rather than "cheap places"."""
    message = message.lower()
    nouns = [layout.style.heard, *(column.words for column in index.columns)]
    plural = any(word in known for word in _PLURAL.findall(message) for known in nouns)
    return not _MANY.search(message) and (not plural or bool(_ONE.search(message)))


def _is_familiar(message: Words, layout: Layout, index: Index) -> bool:
    unheard = content(message) - set(layout.style.heard)
    return all(layout.days([word]) or any(word in column.words for column in index.columns) for word in unheard)


def _by_name(result: Result, layout: Layout, index: Index) -> Result:
    """In a row of days, "rain" and "Friday" say which cells to read, and only the name says which row."""
    query, name = result.query, layout.fields[layout.subject].place
    kept = tuple(
        constraint
        for constraint in query.constraints
        if constraint.column in (None, name) and not layout.days(words(constraint.said))
    )
    return retrieve(replace(query, operation=Operation.ONE, constraints=kept, extreme=None), index)


def _in_focus(reading: Reading, index: Index) -> Result:
    """A turn with no question of its own is about the rows just discussed."""
    focus = reading.state.focus
    constraints = (among(focus, index),) if len(focus) else ()
    query = replace(reading.result.query, constraints=constraints, asked=(), extreme=None)
    return retrieve(query, index)


def _offered(history: Sequence[Words], layout: Layout) -> tuple[int, ...]:
    """The columns that the last reply ended by offering: "Would you like their phone number?"."""
    *_, question = [[], *honesty.split(history[-2] if history[1:] else (), honesty.STOPS)]
    if (
        question[-1:] != ["?"]
        or question[0] not in ("would", "do", "need", "want")
        or _ASKS_A_WISH.intersection(question)
    ):
        return ()
    names = {name for word in question for name in _OFFERS.get(word, [word])}
    return tuple(
        slot for slot, field in enumerate(layout.fields) if field.name in names & {"address", "phone", "postcode"}
    )


def _asked(result: Result, layout: Layout, history: Sequence[Words]) -> tuple[int, ...]:
    days = layout.days_wanted(history)
    return tuple(
        slot
        for slot, field in enumerate(layout.fields)
        if field.place in result.query.asked and not field.heading
        if field.day is None or (field.day in days and len(days) < 3)
    )


def _is_exact(reading: Reading, layout: Layout, history: Sequence[str], index: Index) -> bool:
    """Whether the plain sentence says something that a sentence about one row would lose."""
    result, query = reading.result, reading.result.query
    if result.problem or not len(result.rows) or any(constraint.respelt for constraint in query.constraints):
        return True
    describes = query.operation == Operation.DESCRIBE and not layout.weekly and (result.subject or not result.steps)
    if result.tests or query.top or describes:
        return True
    if query.operation == Operation.CHECK and (result.subject or query.extreme):
        return True
    if len(result.rows) == 1 or not result.steps:
        return (
            query.operation == Operation.LIST
            and len(result.rows) > 1
            and not _wishes_for_one(history[-1], layout, index)
        )
    if query.extreme or any(c.column == layout.fields[layout.subject].place for c in query.constraints):
        return True
    return query.operation in (
        Operation.LIST,
        Operation.CHECK,
        Operation.MORE,
        Operation.DESCRIBE,
    ) and not _wishes_for_one(history[-1], layout, index)


def remit(history: Sequence[str], reading: Reading, layout: Layout, index: Index) -> Remit | None:
    result, query = reading.result, reading.result.query
    operation, heard = query.operation, [words(text) for text in history[-7:]]
    concerned = {*query.asked, *(query.extreme or ())[:1], *(constraint.column for constraint in query.constraints)}
    if operation in _EXACT or not concerned <= {None, *layout.places}:
        return None
    if operation == Operation.ACT and not layout.style.measure and not layout.weekly:
        return None
    doubtful = operation == Operation.MISSING or (operation == Operation.ACT and layout.weekly)
    if doubtful and not _is_familiar(heard[-1], layout, index):
        return None
    verdict = None
    if operation in SMALL_TALK:
        result = _in_focus(reading, index)
    elif layout.weekly:
        named = _by_name(result, layout, index)
        compares = query.extreme or any(c.relation != Relation.IS for c in query.constraints)
        if (compares or (not named.steps and _MANY.search(history[-1].lower()))) and not result.problem:
            return None
        days = {field.place: field.day for field in layout.fields}
        wanted = layout.days_wanted(heard)
        if len(result.tests) == 1 and len(named.rows) == 1 and {days.get(result.tests[0].column or 0)} == wanted:
            verdict = bool(result.tests[0].rows[named.rows[0]])
        result = named
        if _is_exact(replace(reading, result=result), layout, history, index):
            return None
    elif operation != Operation.ACT and _is_exact(reading, layout, history, index):
        return None
    bound = bool(result.steps)
    if len(result.rows) > MOST_ROWS:
        if bound and operation not in SMALL_TALK:
            return None
        result = replace(result, rows=np.empty(0, np.intp))
    last = reading.state.last
    ranked = any(
        found.query.extreme
        and not found.query.extreme[1]
        and found.query.nth is None
        and np.isin(result.rows, found.rows).all()
        and layout.style.measure in [field.name for field in layout.fields if field.place == found.query.extreme[0]]
        for found in ([result, last] if last else [result])
    )
    agrees = heard[-1][:1] == ("yes",) or (operation == Operation.AGREE and not {"thanks", "thank"} & set(heard[-1]))
    accepts = (
        agrees and len(result.rows) == 1 and (not query.asked or bool({"and", "also", "too"} & set(heard[-1][:4])))
    )
    asked = {*(_offered(heard, layout) if accepts else ()), *_asked(result, layout, heard)}
    return Remit(result, tuple(sorted(asked)), bound, ranked, verdict)
