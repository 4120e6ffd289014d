"""The network's pieces as written English, and the fixed sentences that say what it cannot do."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tod_demo.core import Cell, Token
from tod_demo.corpora.incar import DAYS
from tod_demo.models.kb_retriever.domains import DOMAINS

NO_REPLY = "Sorry, I have no reply to that."

_SPELLINGS = {"i": "I", "gps": "GPS", "ok": "OK", "cambridge": "Cambridge"} | {day: day.title() for day in DAYS}
_SENTENCE_ENDS = frozenset(".?!")
_ATTACHED = re.compile(r"[.,?!:;)]|'")
_NOTES = re.compile(r" ?(?:I was not trained for |The table has no ).*", re.DOTALL)


def write(pieces: Sequence[str | Cell], typed: Mapping[str, str]) -> Iterator[Token]:
    """A token for each piece, and one more to close the sentence if it is open. Cells stay exactly as typed.

    `typed` gives the user's own spelling of the words that were copied from them.
    """
    previous = ""
    for piece in pieces:
        if isinstance(piece, Cell):
            yield Token((" " if previous else "") + piece.value, piece)
            previous = "cell"
            continue
        word = _SPELLINGS.get(piece, typed.get(piece, piece))
        if not previous or previous in _SENTENCE_ENDS:
            word = word[0].upper() + word[1:]
        yield Token(word if not previous or _ATTACHED.match(word) else f" {word}")
        previous = piece
    if previous and previous not in _SENTENCE_ENDS:
        yield Token(".")


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def untrained(columns: Sequence[str]) -> str:
    if len(columns) == 1:
        return f"I was not trained for the column {_quoted(columns)}, so I cannot answer from it."
    return f"I was not trained for the columns {_quoted(columns)}, so I cannot answer from them."


def lacking(columns: Sequence[str]) -> str:
    return f"The table has no {' or '.join(columns)} for that."


def unfit(columns: Sequence[str]) -> str:
    def known(names: Sequence[str]) -> str:
        listed = ", ".join(name for name in names if not name.startswith(DAYS[1:]))
        return listed + (", and the same for the other days" if any(name.startswith(DAYS) for name in names) else "")

    kinds = "; ".join(f"{domain.name} ({known(domain.columns)})" for domain in DOMAINS.values())
    return f"I was not trained for a table with the columns {_quoted(columns)}. The tables I know are {kinds}."


def without_notes(reply: str) -> str:
    """An earlier reply less the fixed sentences, which the network has never read."""
    return _NOTES.sub("", reply)
