"""The one interface between a dialogue system and everything that uses it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from tod_demo.core.knowledge import Knowledge
from tod_demo.core.reply import Reply


class System(Protocol):
    def respond(self, history: Sequence[str], knowledge: Knowledge) -> Reply:
        """Answer the last of `history`, which is the user's; before it the speakers alternate.

        It keeps no state between calls, may be called from several threads, and never sees a gold label.
        """


@dataclass(frozen=True)
class Turn:
    """An exchange, with the knowledge as it was then. `history` ends with the user's message."""

    history: tuple[str, ...]
    reply: Reply
    system: str
    knowledge: Knowledge
