"""Follow a conversation over one table, up to the result for its last message."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from tod_demo.models.open_kb.bind import bind
from tod_demo.models.open_kb.dialogue import State, after, in_context
from tod_demo.models.open_kb.index import Index
from tod_demo.models.open_kb.match import Matcher
from tod_demo.models.open_kb.parser import Parser
from tod_demo.models.open_kb.phrases import Phrases
from tod_demo.models.open_kb.query import Query
from tod_demo.models.open_kb.quoting import rows_spoken_of
from tod_demo.models.open_kb.repair import repair
from tod_demo.models.open_kb.retrieve import Result, retrieve
from tod_demo.models.open_kb.summaries import Answer
from tod_demo.models.open_kb.wording import Wording

REMEMBERED_EXCHANGES = 6


@dataclass(frozen=True)
class Reading:
    """`state` is the conversation before the last message, and `query` is that message alone."""

    state: State
    query: Query
    result: Result
    answer: Answer


def _understand(parser: Parser, matcher: Matcher, message: str) -> Query:
    return bind(repair(parser.parse(message, matcher.index.columns), message, matcher.index), message, matcher)


class Reader:
    """Holds no conversation: the latest exchanges are gone through again for each reply, from cached parses."""

    def __init__(self, parser: Parser, index: Index) -> None:
        self.index, self.phrases = index, Phrases(index)
        cached = lru_cache(maxsize=4 * REMEMBERED_EXCHANGES)
        self._understand = cached(partial(_understand, parser, Matcher(index, parser.featuriser.is_known_word)))
        self._spoken_of = cached(partial(rows_spoken_of, index=index))

    def _turn(self, query: Query, state: State) -> Reading:
        result = retrieve(in_context(query, state, self.index), self.index)
        return Reading(state, query, result, Wording(result, self.phrases).answer())

    def read(self, history: Sequence[str], faq_answers: Container[str] = ()) -> Reading:
        """An earlier turn that got one of `faq_answers` was no question for the table, but may have named a row."""
        *earlier, message = history[-2 * REMEMBERED_EXCHANGES - 1 :]
        state = State()
        if len(earlier) % 2:  # the system spoke first
            state = State(focus=self._spoken_of(earlier.pop(0)))
        for said, replied in zip(earlier[::2], earlier[1::2], strict=True):
            query = self._understand(said)
            turn = self._turn(query.beyond_table() if replied in faq_answers else query, state)
            state = after(state, turn.result, turn.answer, replied, self._spoken_of(replied))
        return self._turn(self._understand(message), state)
