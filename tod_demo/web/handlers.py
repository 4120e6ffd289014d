"""What happens on the server at each of the page's Gradio events. Each returns the news for `static/page.js`."""

import logging
from collections.abc import Callable
from typing import Any

from tod_demo import catalog
from tod_demo.core import InputError
from tod_demo.files.limits import MAX_FILE_BYTES
from tod_demo.study.chat_ratings import ChatRatings
from tod_demo.web.visitor import Visitor
from tod_demo.web.visitors import VisitorGoneError, Visitors
from tod_demo.web.warming import warm

News = dict[str, Any]
logger = logging.getLogger(__name__)


def _work(visitor: Visitor, notice: str = "") -> News:
    held = [kind for kind in visitor.reads if not visitor.sheets[kind].is_empty]
    return {
        "visitor": visitor.id,
        "system": visitor.system,
        "summary": catalog.entry(visitor.system).summary,
        "reads": visitor.reads,
        "tab": (held or visitor.reads)[0],
        "sample": visitor.sample,
        "questions": visitor.questions,
        "sheets": {kind: sheet.view() for kind, sheet in visitor.sheets.items()},
        "notice": notice,
    }


class Handlers:
    def __init__(self, visitors: Visitors, ratings: ChatRatings) -> None:
        self._visitors = visitors
        self._ratings = ratings

    def open(self, visitor_id: str) -> News:
        """Resume the visitor's work, or start afresh."""
        notice = ""
        try:
            visitor = self._visitors.get(visitor_id)
        except VisitorGoneError:
            visitor = self._visitors.add()
            if visitor_id:
                notice = "The server no longer held your tables and conversation, so this is a fresh start."
        with visitor.lock:
            return _work(visitor, notice) | {"turns": list(visitor.turns), "maxBytes": MAX_FILE_BYTES}

    def send(self, visitor_id: str, message: str) -> News:
        try:
            return {"turn": self._visitors.get(visitor_id).say(message, self._ratings.sign)}
        except InputError as error:
            return {"error": str(error)}
        except Exception:  # its text may hold paths, so it goes to the log and not to the visitor
            logger.exception("A message could not be answered.")
            return {"error": "The system failed to answer. The server's log has the cause."}

    def new_chat(self, visitor_id: str) -> News:
        return self._change(visitor_id, Visitor.new_chat) | {"turns": []}

    def choose_system(self, visitor_id: str, name: str) -> News:
        return self._change(visitor_id, lambda visitor: "" if name == visitor.system else visitor.choose_system(name))

    def load_sample(self, visitor_id: str, name: str) -> News:
        return self._change(visitor_id, lambda visitor: visitor.load_sample(name))

    def switch_sample(self, visitor_id: str, name: str | None) -> News:
        """Load it unless it is loaded already: the picker also reports its value whenever it loses the focus."""
        if not name or name == self._visitors.get(visitor_id).sample:
            return self._change(visitor_id, lambda _: None)
        return self.load_sample(visitor_id, name)

    def _change(self, visitor_id: str, action: Callable[[Visitor], str | None]) -> News:
        visitor = self._visitors.get(visitor_id)
        with visitor.lock:
            system, sample = visitor.system, visitor.sample
            notice = action(visitor)
            if visitor.system != system:
                warm(visitor.system)
            work = _work(visitor, notice or "")
            return work | {"tab": None} if (system, sample) == (visitor.system, visitor.sample) else work
