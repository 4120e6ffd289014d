"""The `open-kb` system: one conversation over a table and an FAQ, answered by whichever holds the answer."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from tod_demo import catalog
from tod_demo.core import InputError, Knowledge, Reply, Table
from tod_demo.models.open_kb.index import index_of
from tod_demo.models.open_kb.parser import Parser
from tod_demo.models.open_kb.reader import Reader
from tod_demo.models.open_kb.routing import Router
from tod_demo.models.open_kb.speaker.speaker import Speaker
from tod_demo.models.open_kb.tracing import reply_of

# What the parser is shown when there is only an FAQ: it still has to tell small talk from questions.
_NO_TABLE = Table(("name",), ())
_JUDGE = catalog.WEIGHTS / "open-kb" / "judge"


class OpenKb:
    def __init__(self, parser: Parser, speaker: Speaker | None = None, judge: Path = _JUDGE) -> None:
        self.parser, self.speaker, self._judge = parser, speaker, judge
        self._readers: WeakKeyDictionary[Table, Reader] = WeakKeyDictionary()

    @cached_property
    def router(self) -> Router:
        """The FAQ's networks are loaded when there first is one."""
        return Router(self._judge)

    def reader(self, table: Table) -> Reader:
        if (reader := self._readers.get(table)) is None:
            reader = self._readers[table] = Reader(self.parser, index_of(table))
        return reader

    def respond(self, history: Sequence[str], knowledge: Knowledge) -> Reply:
        table = knowledge.table if knowledge.table and knowledge.table.columns else None
        faq = knowledge.faq if knowledge.faq and knowledge.faq.snippets else None
        if not table and not faq:
            raise InputError("There is nothing to answer from: open-kb needs a table or an FAQ.")
        reader = self.reader(table or _NO_TABLE)
        reading = reader.read(history if table else history[-1:], self.router.replies(faq) if faq else ())
        if faq and (reply := self.router.route(history, faq, reader, reading)):
            return reply
        reworded = self.speaker and self.speaker.reword(history, reader, reading)
        return reworded or reply_of(reading.answer, reading.result, reader.phrases)


def load(folder: Path) -> OpenKb:
    return OpenKb(Parser.load(folder / "parser"), Speaker.load(folder / "speaker"), folder / "judge")
