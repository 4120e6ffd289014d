"""Whether a turn is for the table or the FAQ, going by what each of the two holds.

The parser finds some column for most questions, so its own certainty is no guide. The table's claim to a turn rests on
the message's words: those that match its cells and headers, and how near the rest are to the columns that it used.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tod_demo.core import Faq, Reply, ScoredSnippet, Token, Trace
from tod_demo.core.plan import Context, Operation
from tod_demo.models.gks.masking import MAX_CHARACTERS, mask, masked_question
from tod_demo.models.gks.system import ANSWER_FROM, SURE
from tod_demo.models.open_kb.dialogue import SMALL_TALK, in_context
from tod_demo.models.open_kb.faq.adviser import Adviser
from tod_demo.models.open_kb.faq.evidence import topic_words
from tod_demo.models.open_kb.faq.replies import FaqReplies, in_neither
from tod_demo.models.open_kb.link import Link, link
from tod_demo.models.open_kb.phrases import text_of
from tod_demo.models.open_kb.query import Query
from tod_demo.models.open_kb.reader import Reader, Reading
from tod_demo.models.open_kb.words import split, stem, terms

CERTAIN = 0.95
NAMES_A_COLUMN, SAME_QUESTION = 0.65, 0.7  # cosines
SAMPLE_CELLS = 3


@dataclass(frozen=True)
class Claim:
    """The table's claim to a turn. `loose` are the words that its reading does not account for."""

    columns: list[str]  # those used: each one's label, alone and with a few cells
    loose: list[str]
    by_header: bool
    plain: bool  # the FAQ need not be asked
    waived: bool  # it holds no such fact
    unknown_name: str


def _plain(text: str, snippets: tuple[ScoredSnippet, ...] = ()) -> Reply:
    return Reply(text, snippets=snippets, trace=Trace((Token(text),)))


def _row(reader: Reader, reading: Reading) -> tuple[str | None, str]:
    """The name of the one row that the message names, or else of the one in focus; and the user's words for it."""
    subject = in_context(reading.query.beyond_table(), reading.state, reader.index).constraints[:1]
    if not subject or subject[0].rows.sum() != 1:
        return None, ""
    row = int(subject[0].rows.argmax())
    return " ".join(text_of(reader.phrases.value(row, place)) for place in reader.index.name_columns), subject[0].said


def _columns_used(query: Query) -> list[int]:
    """The columns that are asked for, offered, filtered by or ranked by. Naming a row is none of these."""
    filters = (c.column for c in query.constraints if c.column is not None and not c.names)
    offered = () if query.nearest is None else (query.nearest,)
    return sorted({*query.asked, *filters, *offered, *(query.extreme or ())[:1]})


class Router:
    def __init__(self, judge: Path) -> None:
        self.adviser = Adviser.load(judge)

    def replies(self, faq: Faq) -> FaqReplies:
        return FaqReplies(self.adviser.index(faq).answers)

    def route(self, history: Sequence[str], faq: Faq, reader: Reader, reading: Reading) -> Reply | None:
        """The reply, unless the one that `reading` holds stands."""
        (row, row_as_said), operation = _row(reader, reading), reading.result.query.operation
        claim = self._claim(history[-1], reader, reading)
        if not (claim.plain and claim.by_header) and (again := self.adviser.follow_up(history, faq, row, row_as_said)):
            return again.reply
        if operation in SMALL_TALK:  # or a question that the parser, which knows only tables, took for it
            if claim.loose and (found := self.adviser.advise(history, faq, row)).confidence >= CERTAIN:
                return found.reply
            if operation == Operation.HELP:
                table = f"{text_of(reading.answer.phrase)} I also" if reader.index.size else "I"
                return _plain(f"{table} answer questions from the FAQ. Try: {faq.snippets[0].question}")
            return None
        if not reader.index.size:
            return self.adviser.advise(history, faq, None).reply
        return None if claim.plain else self._contest(history, faq, reading, claim, row)

    def _claim(self, message: str, reader: Reader, reading: Reading) -> Claim:
        query, index, resolved = reading.query, reader.index, reading.result.query
        used, words = _columns_used(query) if index.size else [], split(message)
        labels = [reader.phrases.headers[place].label for place in used]
        samples = [", ".join(index.columns[place].sample[:SAMPLE_CELLS])[:MAX_CHARACTERS] for place in used]
        headers = link(message, words, index.columns)[:, [*used, *index.name_columns], Link.HEADER]
        values = [c for c in query.constraints if c.rows.any() or c.said[:1].isdigit()]
        linked = [*(c.said for c in values), *(w.text for w, named in zip(words, headers, strict=True) if named.any())]
        stems = {stem(word) for text in linked for word in terms(text)}
        unlinked = [word for word in topic_words(message) if not {stem(part) for part in terms(word)} <= stems]
        loose = [word for word in unlinked if self.adviser.nearest(word, labels) < NAMES_A_COLUMN]
        by_header = bool(headers[:, : len(used)].any()) or loose != unlinked
        idle = resolved.operation == Operation.CHECK and not _columns_used(resolved) and bool(loose)
        waived = idle or resolved.operation in (Operation.MISSING, Operation.ACT)
        grounded = by_header or any(not c.names for c in values) or query.context == Context.AGAIN
        return Claim(
            [*labels, *(f"{label}: {sample}" for label, sample in zip(labels, samples, strict=True))],
            loose,
            by_header,
            plain=grounded and not loose and not waived,
            waived=waived,
            unknown_name=next((c.said for c in query.constraints if c.names and not c.rows.any()), ""),
        )

    def _is_strange(self, name: str, faq: Faq) -> bool:
        index = self.adviser.index(faq)
        return not index.knows(name) and not index.mentions(name)

    def _contest(
        self, history: Sequence[str], faq: Faq, reading: Reading, claim: Claim, row: str | None
    ) -> Reply | None:
        """Against an answer from the table, the FAQ must be sure, and its entry nearer than the columns are."""
        adviser, question, query = self.adviser, masked_question(history[-1], row or ""), reading.result.query
        found, support = adviser.advise(history, faq, row), adviser.nearest(question, claim.columns)
        entries, strange = found.reply.snippets, self._is_strange(claim.unknown_name, faq)
        nearer = adviser.nearest(question, [mask(entry.question, entry.entity) for entry in entries[:1]]) > support
        needed = SURE if reading.answer.found and not claim.waived else ANSWER_FROM
        if found.confidence >= needed and (claim.waived or nearer) and not (strange and entries[0].entity):
            return found.reply
        if any(constraint.suggestion is not None for constraint in query.constraints):
            return None
        if strange:
            return _plain(f"I can't find “{claim.unknown_name}” in the table or the FAQ.")
        guesses = query.nearest is not None or query.extreme is not None
        if claim.waived:
            stands = not nearer if guesses else query.operation == Operation.ACT
        else:  # unless the FAQ answers this very question, but of other entities
            stands = not row or adviser.nearest_of_others(question, claim.loose, faq) <= max(support, SAME_QUESTION)
        return None if stands else _plain(in_neither(found.entity or row), entries)
