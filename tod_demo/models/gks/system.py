"""The `gks` system: it replies with the FAQ entry that the selector chooses, or says that there is none."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from weakref import WeakKeyDictionary

import torch

from tod_demo.core import Faq, InputError, Knowledge, Reply, ScoredSnippet, Token, Trace
from tod_demo.models.gks import tracking
from tod_demo.models.gks.embedder import Embedder
from tod_demo.models.gks.index import Index, Scope
from tod_demo.models.gks.masking import masked_question
from tod_demo.models.gks.names import FIRM
from tod_demo.models.gks.network import Graph, Selector
from tod_demo.models.gks.scorer import Scorer
from tod_demo.models.gks.selection import Choices, Node, select, tied, weigh_scopes
from tod_demo.models.gks.words import terms

ANSWER_FROM, SURE = 0.5, 0.8
NAMES_OFFERED = 3
UNANSWERED = "The FAQ does not answer that"
WORDED_ALIKE = 0.6


@dataclass(frozen=True)
class Consultation:
    """`confidence` is the probability that the top entry answers the question; under `ANSWER_FROM` none is given.

    It is also high when the reply asks which entity is meant, since the FAQ does cover the question. `entity` is the
    FAQ's name for the one that the reply is about, if there is one.
    """

    reply: Reply
    confidence: float
    entity: str = ""


def _reply(text: str, source: Literal["faq", "none"], nodes: Sequence[Node], understood: str) -> Reply:
    snippets = tuple(
        ScoredSnippet(n.snippet.id, n.snippet.question, n.snippet.answer, n.probability, n.snippet.entity)
        for n in nodes
    )
    return Reply(text, source, snippets, Trace(tokens=(Token(text),), understood=understood))


def _which(names: Sequence[str]) -> str:
    offered = [*names[:NAMES_OFFERED], *(["another"] if len(names) > NAMES_OFFERED else [])]
    return f"{tracking.WHICH}: {', '.join(offered[:-1])} or {offered[-1]}?"


class Gks:
    def __init__(self, selector: Selector, domains: Scorer, confidence: Scorer, embed: Embedder | None = None) -> None:
        self.selector, self.domains, self.confidence = selector, domains, confidence
        self.embed = embed or Embedder(selector.config.embedder)
        self._indexes: WeakKeyDictionary[Faq, Index] = WeakKeyDictionary()
        with torch.no_grad():  # a tokenizer's first call changes its settings, which two threads cannot do at once
            self.embed(["hello"])
            selector([Graph("hello", ("hello",), (1.0,))])

    def index(self, faq: Faq) -> Index:
        if faq not in self._indexes:
            self._indexes[faq] = Index(faq, self.embed.familiarity)
        return self._indexes[faq]

    def respond(self, history: Sequence[str], knowledge: Knowledge) -> Reply:
        if knowledge.faq is None:
            raise InputError("There is nothing to answer from: gks needs an FAQ.")
        return self.consult(history, knowledge.faq).reply

    def _question(self, history: Sequence[str], index: Index, entity: str) -> str:
        return tracking.question(history, index, entity)

    def _select(self, question: str, choices: Choices) -> list[Node]:
        return select(question, choices, self.embed, self.selector)

    def _nodes(self, question: str, index: Index, priors: dict[Scope, float]) -> list[Node]:
        choices = {scope: (prior, index.narrowed(question, index.entries(scope))) for scope, prior in priors.items()}
        return self._select(question, choices)

    def _sureness(self, question: str, nodes: Sequence[Node]) -> float:
        """A question with no topic, such as "where is it?", is answered only by an entry that is worded like it."""
        if not nodes:
            return 0.0
        masked = masked_question(question, nodes[0].scope.entity)
        if not terms(masked) and self.embed.cosines(masked, [nodes[0].snippet])[0] < WORDED_ALIKE:
            return 0.0
        return float(self.confidence(torch.tensor(nodes[0].evidence)).sigmoid())

    @torch.no_grad()
    def consult(self, history: Sequence[str], faq: Faq, entity: str | None = None) -> Consultation:
        """Answer the last of `history`. `entity` is the one in focus, unless that turn itself names another.

        Without it, the focus is tracked through `history`. Of an entity that the FAQ does not know, only general
        entries are given.
        """
        index, message = self.index(faq), history[-1]
        question = self._question(history, index, entity or "")
        sightings = tracking.track(history, index)
        if named := [one for one in sightings if one.age == 0 and one.strength >= FIRM]:
            sightings = named
        subject = tracking.stranger(message, index)
        if entity and (entity.casefold() in message.casefold() or not (named or subject)):
            subject, question, sightings = entity, masked_question(question, entity), []
            priors = dict.fromkeys(index.resolve(entity) or [index.general], 1.0)
        else:
            priors = weigh_scopes(history, index, sightings, self.embed, self.domains)
            if subject and (likeliest := next(iter(priors))).entity:
                priors = {Scope(likeliest.domain): 1.0}
        nodes = self._nodes(question, index, priors)
        scope = nodes[0].scope if nodes else next(iter(priors))
        confidence, subject = self._sureness(question, nodes), scope.entity or subject
        understood = f"A question about {subject or scope.domain}" if subject or scope.domain else "A general question"
        if (
            not subject
            and index.scopes_of
            and confidence < SURE
            and (len(index.domains) == 1 or confidence < ANSWER_FROM)
        ):
            unnamed = self._of_any_entity(question, index)
            if unnamed and unnamed.confidence > confidence:
                return unnamed
        choices = [equal.entity for equal in tied(sightings, scope)]
        if confidence >= ANSWER_FROM and nodes[0].snippet.entity and len(choices) > 1:
            return Consultation(_reply(_which(choices), "none", nodes, "It is unclear which is meant"), confidence)
        if confidence >= ANSWER_FROM:
            return Consultation(_reply(nodes[0].snippet.answer, "faq", nodes, understood), confidence, scope.entity)
        text = f"{UNANSWERED} for {subject}." if subject else f"{UNANSWERED}."
        return Consultation(_reply(text, "none", nodes, understood), confidence, scope.entity)

    def _of_any_entity(self, question: str, index: Index) -> Consultation | None:
        """No entity was named and no general entry surely answers: if some entity's does, ask which is meant."""
        entries = index.narrowed(question, [snippet for snippet in index.snippets if snippet.entity])
        nodes = self._select(question, {Scope(): (1.0, entries)})
        best = nodes[0]
        if (confidence := self._sureness(question, nodes)) < ANSWER_FROM:
            return None
        if len(index.scopes_of) == 1:
            name = best.snippet.entity
            return Consultation(_reply(best.snippet.answer, "faq", nodes, f"A question about {name}"), confidence, name)
        names = list(dict.fromkeys([*(node.snippet.entity for node in nodes), *index.scopes_of]))
        return Consultation(_reply(_which(names), "none", nodes, "It is unclear which is meant"), confidence)


def load(folder: Path) -> Gks:
    return Gks(Selector.load(folder / "selector"), Scorer.load(folder / "domains"), Scorer.load(folder / "confidence"))
