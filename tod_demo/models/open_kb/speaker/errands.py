"""Turn down a request for a reminder or an appointment in the user's own words, so that they see what was not done."""

import re
from collections.abc import Sequence

from tod_demo.core import Reply, Token, Trace
from tod_demo.core.plan import Operation
from tod_demo.models.open_kb.dialogue import SMALL_TALK
from tod_demo.models.open_kb.reader import Reading
from tod_demo.models.open_kb.speaker.layout import Layout

LONGEST = 300  # characters; a longer request is turned down without being repeated
_OPENING = 30  # characters of a request in which it may turn out to be a question: "remind me when ..."

_REQUEST = re.compile(
    r"(?:(?P<reminder>\bremind me|(?:\ban?|\bset|^) ?reminder)|\b(?<!my )(?<!the )(?<!current )schedule"
    r"|\b(?<!is )(?:set|add|put|make|create))\s.*",
    re.IGNORECASE,
)
_IS_A_QUESTION = re.compile(
    r"\b(what|when|where|who|which|how|is there|do i|(of|about) the (time|date|day))\b", re.IGNORECASE
)
_SURELY_AN_ERRAND = re.compile(r"set a reminder (to|that)\b|(schedule|set|add|make|put|create) (?!sure)")
_COURTESY = re.compile(r"[,\s]*\b(please|thanks|thank you|for me)\b|[\s,.!?]+$", re.IGNORECASE)
_DETAILS = re.compile(
    r"\b(?:(?:at|on|for|with|in) |(?:this|next|today|tonight|tomorrow|\w+days?)\b|(?:the |[a-z]+ (?=\d+[snrt]))?\d).*",
    re.IGNORECASE,
)
_TURNED = {"my": "your", "me": "you", "i": "you", "i'm": "you're", "i am": "you are", "our": "your", "we": "you"}
_FIRST_PERSON = re.compile(rf"\b({'|'.join(sorted(_TURNED, reverse=True))})\b", re.IGNORECASE)


def _request(message: str) -> str:
    if not (found := _REQUEST.search(message)) or _IS_A_QUESTION.search(message, 0, found.start() + _OPENING):
        return ""
    if found["reminder"]:
        return "set a reminder" + found[0].removeprefix(found["reminder"])
    return found[0][0].lower() + found[0][1:]


def _tidy(text: str) -> str:
    """As part of one sentence that is said back to the user."""
    text = re.sub(r"(?<=\w{3})[.!?]+ ", ", ", _COURTESY.sub("", text))
    return _FIRST_PERSON.sub(lambda word: _TURNED.get(word[0].casefold(), word[0]), text)


def turned_down(history: Sequence[str], reading: Reading, layout: Layout) -> Reply | None:
    """The request is the last message, or the one before it with the details that the last one adds."""
    message, before, *_ = (" ".join(text.split()) for text in (*history[::-2][:2], ""))
    operation = reading.result.query.operation
    if layout.style.subject != "event" or operation in SMALL_TALK or max(len(message), len(before)) > LONGEST:
        return None
    unanswered = operation in (Operation.ACT, Operation.MISSING) or not len(reading.result.rows)
    request, earlier, details = _request(message), _request(before), _DETAILS.search(message)
    completes = not request or re.match(r"\w+ (it|that|for|the reminder)\b", request)
    if unanswered and completes and earlier and details and not _IS_A_QUESTION.search(message):
        request = f"{_tidy(earlier)} {_tidy(details[0])}"
    elif not request or not (unanswered or _SURELY_AN_ERRAND.match(request)):
        return None
    text = f"I can't {_tidy(request)}."
    return Reply(text, trace=Trace(tuple(map(Token, re.findall(r"\s*\S+", text)))))
