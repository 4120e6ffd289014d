"""GKS as `open-kb` uses it. A judge weighs each node's logit with the words that it shares with the question."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice
from pathlib import Path

import torch

from tod_demo import catalog
from tod_demo.core import Faq
from tod_demo.models.gks import tracking
from tod_demo.models.gks.index import Index, Scope
from tod_demo.models.gks.masking import mask, masked_entry, masked_question
from tod_demo.models.gks.names import FIRM
from tod_demo.models.gks.scorer import Scorer
from tod_demo.models.gks.selection import OWN_ENTRY_BONUS, SHORTLIST, Choices, Node
from tod_demo.models.gks.system import ANSWER_FROM, Consultation, Gks
from tod_demo.models.open_kb.faq.evidence import evidence
from tod_demo.models.open_kb.faq.follow_up import lone_entity, lone_topic, says_only, takes_up, with_topic
from tod_demo.models.open_kb.faq.replies import faq_exchanges

ODDS_IN_USE = 2.0
"""How much likelier a question is to have an answer in use than in the judge's data, which is rich in look-alikes."""


class Adviser(Gks):
    """It shares the networks and the embeddings of `gks`. The judge gives both the nodes' scores and the confidence."""

    @classmethod
    def load(cls, judge: Path) -> "Adviser":
        gks = catalog.load("gks")
        assert isinstance(gks, Gks)
        return cls(gks.selector, gks.domains, Scorer.load(judge), gks.embed)

    def _question(self, history: Sequence[str], index: Index, entity: str) -> str:
        """Only `follow_up` repeats a question: "where is Elm Lodge?" has no topic word, and yet is a new one."""
        return super()._question(history[-1:], index, entity)

    def _select(self, question: str, choices: Choices) -> list[Node]:
        by_scope: dict[Scope, list[Node]] = defaultdict(list)
        for node in super()._select(question, choices):
            by_scope[node.scope].append(node)
        judged = []
        for scope, nodes in by_scope.items():
            features = evidence(masked_question(question, scope.entity), nodes, self.embed)
            own = torch.tensor([OWN_ENTRY_BONUS * bool(node.snippet.entity) for node in nodes])
            scores = (self.confidence(features) + own).softmax(0) * sum(node.probability for node in nodes)
            judged += [
                replace(node, probability=score, evidence=tuple(line))
                for node, score, line in zip(nodes, scores.tolist(), features.tolist(), strict=True)
            ]
        return sorted(judged, key=lambda node: -node.probability)

    def _sureness(self, question: str, nodes: Sequence[Node]) -> float:
        fitted = super()._sureness(question, nodes)
        return ODDS_IN_USE * fitted / (ODDS_IN_USE * fitted + 1 - fitted)

    def _last_question(self, history: Sequence[str], index: Index) -> str:
        """What was being asked before the last of `history`: the question of the entry given, or the user's own."""
        for said, replied in faq_exchanges(history, index.answers):
            titles = {masked_entry(entry)[0] for entry in index.snippets if entry.answer == replied}
            if len(titles) == 1:
                return titles.pop()
            if not lone_topic(said) and not lone_entity(said, index) and not says_only(said, replied):
                return reduce(mask, (name for one in index.mentions(said) for name in one.names), said)
        return ""

    @staticmethod
    def _in_full(history: Sequence[str], index: Index) -> list[str]:
        """`history` with whole names for the lone ones, which the tracker would not follow."""
        turns = list(history[-tracking.REMEMBERED_TURNS :])
        turns[-3::-2] = [lone_entity(said, index) or said for said in turns[-3::-2]]
        return turns

    def _subject(self, history: Sequence[str], index: Index, row: str | None) -> str | None:
        """The row in focus, unless the user has since asked the FAQ about another entity."""
        for said, _ in faq_exchanges(history, index.answers):
            if row and row.casefold() in f"{history[-1]} {said}".casefold():
                break
            if named := [one for one in index.mentions(said) if one.strength >= FIRM and len(one.names) == 1]:
                return named[-1].names[0]
        return row

    def advise(self, history: Sequence[str], faq: Faq, row: str | None) -> Consultation:
        """`row` is the name of the table's row in focus."""
        index = self.index(faq)
        history = self._in_full(history, index)
        return self.consult(history, faq, row and self._subject(history, index, row))

    def follow_up(self, history: Sequence[str], faq: Faq, row: str | None, row_as_said: str) -> Consultation | None:
        """The last question again, if the message gives only another entity, or a topic that the FAQ has it for."""
        index, (*earlier, message) = self.index(faq), history
        if not (question := self._last_question(history, index)):
            return None
        if entity := row if row_as_said and says_only(message, row_as_said) else lone_entity(message, index):
            return self.consult([question], faq, entity)
        if not (topic := lone_topic(message)):
            return None
        found = self.advise([*earlier, with_topic(question, topic, self.embed)], faq, row)
        entries = found.reply.snippets if found.confidence >= ANSWER_FROM else ()
        fits = entries and takes_up(f"{entries[0].question} {entries[0].answer}", question, topic, self.embed)
        return found if fits else None

    def nearest_of_others(self, question: str, words: Sequence[str], faq: Faq) -> float:
        """The cosine of `question` with the nearest that is answered for some entity, of a few that use `words`."""
        entries = (entry for word in words for entry in self.index(faq).using(word) if entry.entity)
        return self.nearest(question, [masked_entry(entry)[0] for entry in islice(entries, SHORTLIST)])

    def nearest(self, text: str, others: Sequence[str]) -> float:
        vectors = self.embed([text, *others])
        return max((vectors[1:] @ vectors[0]).tolist(), default=0.0)
