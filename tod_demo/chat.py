"""A conversation with one of the systems."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from tod_demo import catalog
from tod_demo.core import InputError, Knowledge, Reply, Turn

if TYPE_CHECKING:
    from tod_demo.files import FaqSource, TableSource

MAX_MESSAGE_CHARACTERS = 2000


class Chat:
    """Talk to `system` about a table, an FAQ or both, each given as a path or a DataFrame.

    `history` is earlier turns, oldest first, ending with the system's. `system` may be changed between messages.
    """

    def __init__(
        self,
        table: TableSource | None = None,
        faq: FaqSource | None = None,
        system: str = catalog.DEFAULT_SYSTEM,
        history: Sequence[str] = (),
    ) -> None:
        catalog.entry(system)
        if isinstance(history, str) or not all(isinstance(text, str) for text in history):
            raise InputError("The history must be a list of strings, oldest first.")
        self.system = system
        self.history = list(history)
        self.turns: list[Turn] = []
        self.knowledge = Knowledge()
        self.update(table, faq)

    def update(self, table: TableSource | None = None, faq: FaqSource | None = None) -> None:
        """Replace the table, the FAQ or both; the conversation goes on. If either is refused, nothing changes."""
        from tod_demo.files import read_faq, read_table  # pandas is slow to import

        knowledge = self.knowledge
        if table is not None:
            knowledge = replace(knowledge, table=read_table(table))
        if faq is not None:
            knowledge = replace(knowledge, faq=read_faq(faq))
        self.knowledge = knowledge

    def say(self, message: str) -> Reply:
        """Answer `message`, and add the exchange to `history` and `turns`."""
        message = message.strip()
        if not message:
            raise InputError("The message is empty. Type a question first.")
        if len(message) > MAX_MESSAGE_CHARACTERS:
            raise InputError(f"The message has {len(message):,} characters; the limit is {MAX_MESSAGE_CHARACTERS:,}.")
        self._check_knowledge()
        history = (*self.history, message)
        reply = catalog.load(self.system).respond(history, self.knowledge)
        self.history += [message, reply.text]
        self.turns.append(Turn(history, reply, self.system, self.knowledge))
        return reply

    def _check_knowledge(self) -> None:
        table, faq = self.knowledge.table, self.knowledge.faq
        held = {
            "table": table is not None and any(cell.strip() for row in table.rows for cell in row),
            "faq": faq is not None and bool(faq.snippets),
        }
        reads = catalog.entry(self.system).reads
        if not any(held[kind] for kind in reads):
            wanted = " or ".join({"table": "a table", "faq": "an FAQ"}[kind] for kind in reads)
            raise InputError(f"There is nothing to answer from: {self.system} needs {wanted} that is not empty.")
