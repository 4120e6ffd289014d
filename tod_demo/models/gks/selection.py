"""From a conversation to scored entries: weigh the scopes, shortlist each by cosine, and run the graphs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from tod_demo.core import Snippet
from tod_demo.models.gks.domains import domain_features, domain_prior, leading_scopes
from tod_demo.models.gks.embedder import Embedder
from tod_demo.models.gks.index import Index, Scope
from tod_demo.models.gks.masking import masked_entry, masked_question
from tod_demo.models.gks.names import STRONG
from tod_demo.models.gks.network import Graph, Selector
from tod_demo.models.gks.scorer import Scorer
from tod_demo.models.gks.tracking import Sighting

SHORTLIST, RIVAL_SHORTLIST = 8, 3
MAX_SCOPES = 3
LEAST_PRIOR = 0.004
EARLIER_ENTITY = 0.04
"""The weight of the entity named before the latest: enough to be listed, never enough to be chosen."""
OWN_ENTRY_BONUS = 1.5
"""Added to the logit of an entity's own entries, since they override the general ones."""
Choices = dict[Scope, tuple[float, Sequence[Snippet]]]


@dataclass(frozen=True)
class Node:
    """`probability` is the scope's times the node's own in its graph. `evidence` is what the confidence is made of.

    `logit` is the network's, before the softmax.
    """

    snippet: Snippet
    scope: Scope
    probability: float
    evidence: tuple[float, ...]
    logit: float


def tied(sightings: Sequence[Sighting], scope: Scope) -> list[Scope]:
    """`scope`, and the others of its domain that the same turn named as clearly."""
    peers = [one for one in sightings if one.scope.domain == scope.domain]
    if not peers or peers[0].scope != scope:
        return [scope]
    clear = min(peers[0].strength, STRONG)
    return [one.scope for one in peers if one.age == peers[0].age and one.strength >= clear]


def weigh_scopes(
    history: Sequence[str], index: Index, sightings: Sequence[Sighting], embed: Embedder, domains: Scorer
) -> dict[Scope, float]:
    """The few scopes that the last turn may be about, likeliest first, with their probabilities."""
    leading, shares = leading_scopes(index, sightings), [1.0]
    if len(leading) > 1:
        logits = domains(domain_features(history, index, sightings, embed)) + domain_prior(history, index, sightings)
        shares = logits.softmax(0).tolist()
    priors: dict[Scope, float] = {}
    for scope, share in zip(leading, shares, strict=True):
        equals = tied(sightings, scope)
        priors |= {equal: share / len(equals) for equal in equals}
        peers = [one for one in sightings if one.scope.domain == scope.domain]
        if len(equals) == 1 and len(peers) > 1 and peers[0].age:
            priors[peers[1].scope] = share * EARLIER_ENTITY
    best = sorted(priors, key=lambda scope: -priors[scope])[:MAX_SCOPES]
    return {scope: priors[scope] for scope in best if scope == best[0] or priors[scope] >= LEAST_PRIOR}


def shortlist(question: str, entries: Sequence[Snippet], size: int, embed: Embedder) -> tuple[list[Snippet], Graph]:
    """The entries nearest to `question`. A general entry is left out if the entity has its own with that question."""
    own = {masked_entry(entry)[0].casefold() for entry in entries if entry.entity}
    entries = [entry for entry in entries if entry.entity or masked_entry(entry)[0].casefold() not in own]
    cosines, order = embed.cosines(question, entries).sort(descending=True, stable=True)
    kept = [entries[position] for position in order[:size].tolist()]
    return kept, Graph(question, tuple(masked_entry(entry)[1] for entry in kept), tuple(cosines[:size].tolist()))


def _evidence(cosines: Tensor, related: Tensor, probabilities: Tensor) -> Tensor:
    return torch.stack([cosines * 4, related / 4, probabilities], 1)


def select(question: str, choices: Choices, embed: Embedder, network: Selector) -> list[Node]:
    """One graph for each scope, given as its probability and its entries. The nodes come best first and sum to 1."""
    scopes = [scope for scope, (_, entries) in choices.items() if entries]
    if not scopes:
        return []
    total = sum(choices[scope][0] for scope in scopes)
    lists = [
        shortlist(masked_question(question, s.entity), choices[s][1], RIVAL_SHORTLIST if n else SHORTLIST, embed)
        for n, s in enumerate(scopes)
    ]
    scores = network([graph for _, graph in lists])
    nodes: dict[Snippet, Node] = {}
    for scope, (kept, graph), logits, related in zip(scopes, lists, scores.logits, scores.related, strict=True):
        own = torch.tensor([OWN_ENTRY_BONUS * bool(entry.entity) for entry in kept])
        probabilities = (logits[: len(kept)] + own).softmax(0)
        evidence = _evidence(torch.tensor(graph.cosines), related[: len(kept)], probabilities).tolist()
        for entry, probability, line, logit in zip(
            kept, probabilities.tolist(), evidence, logits.tolist(), strict=False
        ):
            first = nodes.get(entry, Node(entry, scope, 0, tuple(line), logit))  # a general entry is in several graphs
            share = first.probability + probability * choices[scope][0] / total
            nodes[entry] = replace(first, probability=share)
    return sorted(nodes.values(), key=lambda node: -node.probability)
