"""Retrieve a row, then search for the reply. A piece of a reply is a word or a whole cell."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import torch

from tod_demo.models.kb_retriever.batch import END, SPECIALS, Inputs, Prefix, prefix_arrays, scene_arrays, stack
from tod_demo.models.kb_retriever.domains import DOMAINS, Domain
from tod_demo.models.kb_retriever.features import Row, Scene
from tod_demo.models.kb_retriever.network import Encoded, Network
from tod_demo.models.kb_retriever.supervision import MAX_PIECES
from tod_demo.models.kb_retriever.text import Words, content

BEAM = 4
FLOOR = 0.02  # a piece less likely than this is never said, even if all likelier ones are ruled out
WORD_BONUS = 0.6  # added to the log probability for each piece, or the shortest reply would always win
CELL_BONUS = 0.5  # added again for each column that is stated


@dataclass(frozen=True)
class Piece:
    """`column` is set if it was copied from the row. `columns` is each column's copy probability at this step."""

    words: Words
    column: int | None
    columns: tuple[float, ...]


@dataclass(frozen=True)
class Draft:
    pieces: tuple[Piece, ...] = ()
    score: float = 0.0

    @property
    def finished(self) -> bool:
        return bool(self.pieces) and self.pieces[-1].words == (SPECIALS[END],)


@dataclass(frozen=True)
class Answer:
    """`pieces` ends with the end mark, or is empty. `blanks` are empty cells that the network wanted to state."""

    hops: list[list[float]]
    row: int
    pieces: tuple[Piece, ...]
    blanks: tuple[int, ...]


@torch.inference_mode()
def answer(network: Network, scene: Scene, values: Collection[Words]) -> Answer:
    """Beam search. `values` are all the table's: the reply spells none that neither the row nor the user gave."""
    vocabulary = network.config.vocabulary
    inputs = Inputs(*stack([scene_arrays(scene, vocabulary)]))
    hops = network.retriever(inputs)[0].exp()
    chosen = int(hops[-1].argmax())
    row, user_words = _named(scene.rows[chosen], DOMAINS[network.config.domain]), scene.user_words
    encoded = network.encode(inputs, torch.eye(len(scene.rows))[chosen][None])
    options = [(word,) for word in (*vocabulary.words[: vocabulary.spoken], *scene.words)] + list(row)
    drafts, finished, blanks = [Draft()], [], []
    for _ in range(MAX_PIECES):
        said = [prefix_arrays([(p.words, p.column) for p in draft.pieces], scene, row, vocabulary) for draft in drafts]
        copies = Encoded(*(part.expand(len(drafts), *part.shape[1:]) for part in encoded))
        steps = torch.cat([part[:, -1] for part in network.decode(copies, Prefix(*stack(said)))], dim=-1).exp()
        blanks += [c for c, chance in enumerate(steps[0, -len(row) :].tolist()) if chance > 0.5 and not row[c]]
        longer = [
            _extend(draft, piece, chance)
            for draft, step in zip(drafts, steps, strict=True)
            for piece, chance in _next_pieces(step, options, len(row))
            if may_follow(draft, piece, row, user_words, values)
        ]
        best = sorted(longer, key=lambda draft: -draft.score)[:BEAM]
        finished += [draft for draft in best if draft.finished]
        drafts = [draft for draft in best if not draft.finished]
        if not drafts or (len(finished) >= BEAM and drafts[0].score < max(draft.score for draft in finished)):
            break
    reply = max(finished, key=lambda draft: draft.score, default=Draft())
    return Answer(hops.tolist(), chosen, reply.pieces, tuple(dict.fromkeys(blanks)))


def _named(row: Row, domain: Domain) -> Row:
    name = domain.name_positions[0]
    return (*row[:name], (domain.nameless,), *row[name + 1 :]) if any(row) and not row[name] else row


def _next_pieces(step: torch.Tensor, options: list[Words], width: int) -> Iterator[tuple[Piece, float]]:
    """The likely pieces, each with the summed probability of the ways to say it, and marked by the likeliest way."""
    columns = tuple(step[-width:].tolist())
    ways: dict[Words, list[tuple[float, int]]] = {}
    top = step.topk(4 * BEAM)
    for chance, option in zip(top.values.tolist(), top.indices.tolist(), strict=True):
        if options[option] and option >= END:
            ways.setdefault(options[option], []).append((chance, option - len(options) + width))
    for words, found in ways.items():
        if (total := sum(chance for chance, _ in found)) >= FLOOR:
            column = found[0][1]
            yield Piece(words, column if column >= 0 else None, columns), total


def may_follow(draft: Draft, piece: Piece, row: Row, user_words: frozenset[str], values: Collection[Words]) -> bool:
    said = [earlier.words for earlier in (*draft.pieces, piece)]
    runs = list(zip(said, said[1:], said[2:], strict=False))
    if len(set(runs)) < len(runs) or said[-2:-1] == [piece.words] or said == [(SPECIALS[END],)]:
        return False
    spelt: Words = ()
    for earlier in reversed((*draft.pieces, piece)):
        if earlier.column is not None:
            break
        spelt = earlier.words + spelt
        if spelt in values and spelt not in row and not content(spelt) <= user_words:
            return False
    return True


def _extend(draft: Draft, piece: Piece, chance: float) -> Draft:
    news = piece.column is not None and all(piece.column != earlier.column for earlier in draft.pieces)
    score = draft.score + math.log(chance) + WORD_BONUS + CELL_BONUS * news
    return replace(draft, pieces=(*draft.pieces, piece), score=score)
