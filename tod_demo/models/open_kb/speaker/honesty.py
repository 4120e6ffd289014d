"""The app only answers. The corpora's assistants also set reminders and routes, and say things that no cell backs.

These rules rewrite such training sentences, and catch a draft that claims as much. They read spelt words only.
"""

import re
from collections.abc import Iterator, Sequence

from tod_demo.models.kb_retriever.text import content
from tod_demo.models.open_kb.speaker.scene import Piece, Topic

CANNOT = "can't"
COUNT = "<count>"  # stands for the number of rows that fit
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
_ASKS_FOR = {
    "reminder": re.compile(r"\b(remind|schedul|set|add|put|calendar|creat|make)"),
    "route": re.compile(r"\b(rout|direct|navigat|gps|go\b|take|get|way|path|driv|guide|screen|map|send)"),
}
_UNBACKED = re.compile(
    r"\b(two|three|four|five|six|seven|eight|nine|ten|both|couple|few|several|many|multiple|some|lots?|number of|only"
    r"|all|every\w*|each|other|others|another|also|second|first|last|next|either|except|rest|mostly|most|same|until|through"
    r"|quick\w*|fast\w*|short\w*|best|better|popular|minutes?|less|least|close|near|far|light|clear|avoid\w*|alternat\w+"
    r"|inexpensive|coffee|mall|house|shop|work|restraunt|cambridge|system|driver|car|database|sorry|unfortunately|options|choices|listings|places|results"
    r"|(great|good|nice|wonderful|lovely|excellent|delicious|fine) (_|food|restaurant|place|choice))\b"
)
_SMALL_WORDS = frozenset({"your", "with", "this", "from"})
_SEVERAL = frozenset({"two", "three", "four", "five", "six", "several", "many", "multiple", "2", "3", "4", "5"})
_LEAD_INS = frozenset({"your", "the", "a", "take", "taking"})
_FILLER = re.compile(r"reminder|is|has|been|was|set|scheduled|now|,|\.")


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


def admission(thing: str, about: Sequence[Piece] = ()) -> list[Piece]:
    if thing == "route":
        return ["i", CANNOT, "set", "the", "route", *about, "from", "here", "."]
    if about:
        return ["you", "want", "a", "reminder", *about, ",", "but", "i", CANNOT, "set", "one", "from", "here", "."]
    return ["i", CANNOT, "set", "a", "reminder", "from", "here", "."]


_ADMISSION = re.compile(
    r"i can't set (the route( to _( at _)?)?|a reminder) from here \."
    r"|you want a reminder(?P<about>( (_|[a-z']+))+) , but i can't set one from here \."
)


def overclaims(pieces: Sequence[Piece]) -> bool:
    """Whether, outside an admission that it cannot, the reply speaks of an action or of what no cell can back."""
    text = _ADMISSION.sub(r"\g<about>", _text(pieces))
    return bool(CANNOT in text or _ACTION.search(text) or _UNBACKED.search(text))


def refuses_unasked(pieces: Sequence[Piece], topic: Topic) -> bool:
    """Whether the reply turns down something that the user did not ask for."""
    if not (found := _ADMISSION.search(_text(pieces))):
        return False
    said = [word for message in topic.scene.history[::-2] for word in message]
    if "route" in found[0]:
        return not _ASKS_FOR["route"].search(_text(topic.scene.history[-1]))
    invented = content((found["about"] or "").split()) - {"for", *_SMALL_WORDS, *said}
    return bool(invented) or not _ASKS_FOR["reminder"].search(_text(said))


def _reminder(pieces: Sequence[Piece]) -> list[Piece]:
    """The stretch of a confirmation that says what the reminder is for."""
    slots = [place for place, piece in enumerate(pieces) if isinstance(piece, int)]
    if not slots:
        return admission("reminder")
    start = slots[0]
    while start and pieces[start - 1] in _LEAD_INS:
        start -= 1
    about = [piece for piece in pieces[start : slots[-1] + 1] if not _FILLER.fullmatch(str(piece))]
    about = ["take", *about[1:]] if about[0] == "taking" else about
    return admission("reminder", ["to" if about[0] == "take" else "for", *about])


def truthful(pieces: Sequence[Piece], topic: Topic) -> list[Piece]:
    """A corpus reply without its offers and unbacked clauses, and with an admission for each claim to have acted."""
    layout = topic.scene.layout
    if not any(topic.row) and _ASKS_FOR["reminder"].search(_text([*pieces, *topic.scene.history[-1]])):
        if "welcome" not in pieces or any(isinstance(piece, int) for piece in pieces):
            return _reminder(pieces)
    counts = (after == "restaurants" or topic.is_cell(after) for after in [*pieces[1:], "."])
    pieces = [COUNT if piece in _SEVERAL and counted else piece for piece, counted in zip(pieces, counts, strict=True)]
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
    if not acted or refuses_unasked(admission("route"), topic):
        return kept
    to: list[Piece] = ["to", layout.subject] if layout.subject in acted and layout.subject not in kept else []
    at = [
        slot for slot, field in enumerate(layout.fields) if field.name == "address" and slot in set(acted) - set(kept)
    ]
    return kept + admission("route", [*to, "at", *at] if to and at else to)
