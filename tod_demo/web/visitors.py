"""Everyone's work, kept in memory within bounds."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable

from tod_demo.web.visitor import Visitor

MAX_IDLE_SECONDS = 12 * 3600
MAX_VISITORS = 500
MAX_BYTES = 400_000_000


class VisitorGoneError(LookupError):
    """The server has restarted, or has dropped this visitor's work to free memory."""


class Visitors:
    """Past a bound, whoever has been idle longest is dropped; those who never did anything go first."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._seen: OrderedDict[str, tuple[Visitor, float]] = OrderedDict()
        self._lock = threading.Lock()

    def add(self) -> Visitor:
        visitor = Visitor()
        with self._lock:
            return self._touch(visitor)

    def get(self, visitor_id: str) -> Visitor:
        with self._lock:
            if visitor_id not in self._seen:
                raise VisitorGoneError
            return self._touch(self._seen[visitor_id][0])

    def _touch(self, visitor: Visitor) -> Visitor:
        self._seen.pop(visitor.id, None)
        now = self._clock()
        for other, seen in list(self._seen.values()):
            if now - seen > MAX_IDLE_SECONDS:
                del self._seen[other.id]
        others = [other for other, _ in self._seen.values()]
        weight = visitor.weight + sum(other.weight for other in others)
        while others and weight > MAX_BYTES:
            weight -= self._seen.pop(others.pop(0).id)[0].weight
        if len(others) >= MAX_VISITORS:
            del self._seen[min(others, key=lambda other: other.has_worked).id]
        self._seen[visitor.id] = visitor, now
        return visitor
