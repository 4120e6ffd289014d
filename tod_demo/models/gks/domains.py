"""The evidence for each domain of an FAQ that has several. No feature depends on which domains those are."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from tod_demo.models.gks.embedder import Embedder
from tod_demo.models.gks.index import Index, Scope
from tod_demo.models.gks.masking import MAX_CHARACTERS, masked_entry, masked_question
from tod_demo.models.gks.names import FIRM
from tod_demo.models.gks.tracking import REMEMBERED_TURNS, Sighting
from tod_demo.models.gks.words import terms, without_fillers

CONTEXT_TURNS = 4
NEVER = 1000
LATEST_DOMAIN, UNNAMED_DOMAIN, LEFT_DOMAIN = 3.0, 3.0, 8.0


def leading_scopes(index: Index, sightings: Sequence[Sighting]) -> list[Scope]:
    """For each domain, its likeliest entity, or the domain at large if none has been named."""
    return [next((s.scope for s in sightings if s.scope.domain == domain), Scope(domain)) for domain in index.domains]


def _recency(age: int) -> list[float]:
    return [age == 0, age <= 1, age <= 2, age <= 4, 1 / (1 + age / 4), age == NEVER]


def _said(history: Sequence[str]) -> list[str]:
    return [without_fillers(text)[-MAX_CHARACTERS:] for text in history[: -REMEMBERED_TURNS - 1 : -1]]


def _named_ages(history: Sequence[str], index: Index) -> list[int]:
    """How many turns ago each domain's own name was said."""
    said = [{term.removesuffix("s") for term in terms(text)} for text in _said(history)]
    names = [{term.removesuffix("s") for term in terms(domain)} for domain in index.domains]
    return [next((age for age, words in enumerate(said) if name and name <= words), NEVER) for name in names]


def domain_prior(history: Sequence[str], index: Index, sightings: Sequence[Sighting]) -> Tensor:
    """Logits for the latest domain named, itself or by an entity, and against those never named or since left.

    The scorer learns from dialogues that nearly always say "hotel" or "train". Nobody says "attraction".
    """
    firm = [one for one in sightings if one.strength >= FIRM]
    entities = [min((one.age for one in firm if one.scope.domain == domain), default=NEVER) for domain in index.domains]
    ages = torch.tensor([_named_ages(history, index), entities]).amin(0)
    left = torch.tensor([min(entities) < age <= own < NEVER for age, own in zip(ages.tolist(), entities, strict=True)])
    return LATEST_DOMAIN * (ages == ages.min()) - UNNAMED_DOMAIN * (ages == NEVER) - LEFT_DOMAIN * left


def domain_features(history: Sequence[str], index: Index, sightings: Sequence[Sighting], embed: Embedder) -> Tensor:
    """[domains, features]: how lately each and its entities were named, and how well the last turns fit its entries."""
    turns = _said(history)
    context = embed([turns[min(age, len(turns) - 1)] for age in range(CONTEXT_TURNS)]).float()
    lines, fits, ages = [], [], []
    for scope, named in zip(leading_scopes(index, sightings), _named_ages(history, index), strict=True):
        sighting = next((one for one in sightings if one.scope == scope), Sighting(scope, NEVER, 0))
        question = masked_question(history[-1], scope.entity)
        entries = index.narrowed(question, index.entries(scope))
        vectors = embed([scope.domain, *(masked_entry(entry)[1] for entry in entries)]).float()
        best = embed.cosines(question, entries).max() if entries else torch.tensor(0.0)
        centre = functional.normalize(vectors.mean(0), dim=0)
        fits.append(torch.cat([best[None], context @ vectors[0], context @ centre]))
        lines.append([*_recency(named), *_recency(sighting.age), sighting.strength, not entries])
        ages.append(min(named, sighting.age))
    fit, age = torch.stack(fits), torch.tensor(ages)
    newer = (age[None] < age[:, None]).sum(1, keepdim=True)
    return torch.cat([torch.tensor(lines), newer == 0, newer <= 1, 5 * (fit - fit.amax(0)), fit[:, :1]], 1).float()
