"""Tell from a reply's text that its turn went to the FAQ, since a system keeps no state between turns."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from tod_demo.core.plan import Operation
from tod_demo.models.gks.system import UNANSWERED
from tod_demo.models.gks.tracking import WHICH
from tod_demo.models.open_kb.reader import REMEMBERED_EXCHANGES
from tod_demo.models.open_kb.wording import small_talk

_NOT_FOUND = "I can't find that"
_PLEASANTRIES = frozenset(map(small_talk, Operation))


def in_neither(subject: str | None) -> str:
    return f"{_NOT_FOUND}{f' for {subject}' if subject else ''} in the table or the FAQ."


@dataclass(frozen=True)
class FaqReplies:
    """Contains the FAQ's `answers`, and what is said when it has none or must ask which entity is meant."""

    answers: Container[str]

    def __contains__(self, text: object) -> bool:
        return text in self.answers or str(text).startswith((UNANSWERED, _NOT_FOUND, f"{WHICH}:"))


def faq_exchanges(history: Sequence[str], answers: Container[str]) -> list[tuple[str, str]]:
    """The FAQ exchanges since the table last replied, latest first."""
    exchanges = islice(zip(history[-3::-2], history[-2::-2], strict=False), REMEMBERED_EXCHANGES)
    questions = (exchange for exchange in exchanges if exchange[1] not in _PLEASANTRIES)
    return list(takewhile(lambda exchange: exchange[1] in FaqReplies(answers), questions))
