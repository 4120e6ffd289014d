"""The app only answers. The corpora's assistants also set reminders and routes, and say things that no cell backs.

These rules rewrite such training sentences, and catch a draft that claims as much. They read spelt words only.
"""

import re
from collections.abc import Iterator, Sequence

from tod_demo.models.kb_retriever.text import content
from tod_demo.models.open_kb.speaker.scene import Piece, Topic

CANNOT = "can't"
STOPS = frozenset(".?!")
_PAUSES = STOPS | frozenset(",;:")
_ACTION = re.compile(
    r"\b(set|sets|setting|sen[dt]\w*|navigat\w+|direct(ing|ions?|ed)?|gps|screen|map|(re)?rout(ed|ing)|remind\w*|schedul\w+"
    r"|here (is|'s) \w+ route|head(ing|ed)"
    r"|we (are|'re) (going|on)|go(ing)? (to|at) _|book\w*"
    r"|reserv\w+|add(ed|ing)?|creat\w+|sav(ed|ing)|not(ed|ify)|done|updat\w+"
    r"|display\w*|tak(e|ing) (you|us)|get (you|us)|go there|let 's|we 'll|we (will|should)"
    r"|i 'll|i will|will do|put|made|pick(ed|ing)|chose\w*|select\w+|call (them|you)|connect\w*)\b"
)
_ASKS_FOR_A_ROUTE = re.compile(r"\b(rout|direct|navigat|gps|go\b|take|get|way|path|driv|guide|screen|map|send)")
_UNBACKED = re.compile(
    r"\b(two|three|four|five|six|seven|eight|nine|ten|both|couple|few|several|many|multiple|some|lots?|number of|only"
    r"|all|every\w*|each|other|others|another|also|second|first|last|next|either|except|rest|mostly|most|same|until|through"
    r"|quick\w*|fast\w*|short\w*|best|better|popular|minutes?|less|least|close|near|far|light|clear|avoid\w*|alternat\w+"
    r"|inexpensive|coffee|mall|house|shop|work|restraunt|cambridge|system|driver|car|database|sorry|unfortunately|options|choices|listings|places|results"
    r"|restaurants|(great|good|nice|wonderful|lovely|excellent|delicious|fine) (_|food|restaurant|place|choice))\b"
)
_ADMISSION = re.compile(r"i can't set the route( to _( at _)?)? \.")


def split(pieces: Sequence[Piece], ends: frozenset[str] = _PAUSES) -> Iterator[list[Piece]]:
    """Clauses, each with its closing mark; or sentences, given STOPS."""
    clause: list[Piece] = []
    for piece in pieces:
        clause.append(piece)
        if piece in ends:
            yield clause
            clause = []
    if clause:
        yield clause


def _text(pieces: Sequence[Piece]) -> str:
    return " ".join(piece if isinstance(piece, str) else "_" for piece in pieces)


def admission(about: Sequence[Piece] = ()) -> list[Piece]:
    return ["i", CANNOT, "set", "the", "route", *about, "."]


def overclaims(pieces: Sequence[Piece]) -> bool:
    """Whether, outside an admission that it cannot, the reply speaks of an action or of what no cell can back."""
    text = _ADMISSION.sub("", _text(pieces))
    return bool(CANNOT in text or _ACTION.search(text) or _UNBACKED.search(text))


def refuses_unasked(pieces: Sequence[Piece], topic: Topic) -> bool:
    """Whether the reply turns down something that the user did not ask for."""
    return CANNOT in pieces and not _ASKS_FOR_A_ROUTE.search(_text(topic.scene.history[-1]))


def truthful(pieces: Sequence[Piece], topic: Topic) -> list[Piece]:
    """A corpus reply without its offers and unbacked clauses, and with an admission for a claim to have set a route."""
    layout = topic.scene.layout
    kept: list[Piece] = []
    acted: list[Piece] = []
    for sentence in split(pieces, STOPS):
        for clause in split(sentence):
            if not overclaims(clause):
                kept += clause
            elif clause[-1] != "?" and _ACTION.search(_text(clause)) and layout.style.measure:
                acted += clause
        if kept and kept[-1] not in STOPS:
            kept[-1] = "."
    if acted or any(isinstance(piece, int) for piece in set(pieces) - set(kept)):
        worth = (s for s in split(kept, STOPS) if "welcome" in s or any(isinstance(piece, int) for piece in s))
        kept = [piece for sentence in worth for piece in sentence]
    if not content(map(str, kept)) - {"ok", "okay", "sure", "alright", "yes", "great"}:
        kept = []
    if not acted or refuses_unasked(admission(), topic):
        return kept
    to: list[Piece] = ["to", layout.subject] if layout.subject in acted and layout.subject not in kept else []
    at = [
        slot for slot, field in enumerate(layout.fields) if field.name == "address" and slot in set(acted) - set(kept)
    ]
    return kept + admission([*to, "at", *at] if to and at else to)
