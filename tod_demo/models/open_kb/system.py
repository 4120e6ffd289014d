"""The `open-kb` system: one conversation over a table and an FAQ, answered by whichever holds the answer."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from tod_demo import catalog
from tod_demo.core import Faq, InputError, Knowledge, Reply, Table, Token, Trace
from tod_demo.core.plan import Operation
from tod_demo.models.open_kb.dialogue import in_context
from tod_demo.models.open_kb.index import index_of
from tod_demo.models.open_kb.parser import Parser
from tod_demo.models.open_kb.phrases import text_of
from tod_demo.models.open_kb.reader import Reader, Reading
from tod_demo.models.open_kb.speaker.speaker import Speaker
from tod_demo.models.open_kb.tracing import reply_of
from tod_demo.models.open_kb.wording import small_talk

if TYPE_CHECKING:
    from tod_demo.models.gks.system import Gks

# What the parser is shown when there is only an FAQ: it still has to tell small talk from questions.
_NO_TABLE = Table(("name",), ())


def _plain(text: str) -> Reply:
    return Reply(text, trace=Trace((Token(text),)))


class OpenKb:
    def __init__(self, parser: Parser, speaker: Speaker | None = None) -> None:
        self.parser, self.speaker = parser, speaker
        self._readers: WeakKeyDictionary[Table, Reader] = WeakKeyDictionary()
        self._answers: WeakKeyDictionary[Faq, frozenset[str]] = WeakKeyDictionary()

    @cached_property
    def _selector(self) -> Gks:
        from tod_demo.models.gks.system import Gks

        system = catalog.load("gks")
        assert isinstance(system, Gks)
        return system

    def reader(self, table: Table) -> Reader:
        if (reader := self._readers.get(table)) is None:
            reader = self._readers[table] = Reader(self.parser, index_of(table))
        return reader

    def respond(self, history: Sequence[str], knowledge: Knowledge) -> Reply:
        table = knowledge.table if knowledge.table and knowledge.table.columns else None
        faq = knowledge.faq if knowledge.faq and knowledge.faq.snippets else None
        if not table and not faq:
            raise InputError("There is nothing to answer from: open-kb needs a table or an FAQ.")
        if faq and faq not in self._answers:
            self._answers[faq] = frozenset(snippet.answer for snippet in faq.snippets)
        reader = self.reader(table or _NO_TABLE)
        reading = reader.read(history if table else history[-1:], self._answers[faq] if faq else ())
        if faq and not small_talk(reading.result.query.operation):
            if reply := self._from_faq(history, faq, reader, reading):
                return reply
        reworded = self.speaker and self.speaker.reword(history, reader, reading)
        return reworded or reply_of(reading.answer, reading.result, reader.phrases)

    def _from_faq(self, history: Sequence[str], faq: Faq, reader: Reader, reading: Reading) -> Reply | None:
        """The FAQ's reply, if it is likelier to be right than the table's."""
        query = reading.result.query
        consulted = self._selector.consult(history, faq, self._entity(reader, reading))
        answered = consulted.confidence >= 0.5
        if not reader.index.size:
            if query.operation == Operation.HELP and not answered:
                return _plain(f"The FAQ has {len(faq.snippets):,} entries. Try: {faq.snippets[0].question}")
            return consulted.reply
        if answered and (not reading.answer.found or consulted.confidence > query.certainty):
            return consulted.reply
        return None

    @staticmethod
    def _entity(reader: Reader, reading: Reading) -> str | None:
        """The name of the one row that the message names, or else of the one in focus."""
        subject = in_context(reading.result.query.beyond_table(), reading.state, reader.index).constraints[:1]
        if not subject or subject[0].rows.sum() != 1:
            return None
        row = int(subject[0].rows.argmax())
        return " ".join(text_of(reader.phrases.value(row, place)) for place in reader.index.name_columns)


def load(folder: Path) -> OpenKb:
    return OpenKb(Parser.load(folder / "parser"), Speaker.load(folder / "speaker"))
