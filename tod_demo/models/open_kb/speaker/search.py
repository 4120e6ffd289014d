"""From the slots that a reply should state to its wording, by beam search. Each slot is stated exactly once."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray

from tod_demo.models.open_kb.speaker.honesty import CANNOT
from tod_demo.models.open_kb.speaker.layout import Style
from tod_demo.models.open_kb.speaker.network import Brief, Manner, SpeakerNetwork
from tod_demo.models.open_kb.speaker.scene import Piece, Topic

END = "<end>"
MAX_PIECES = 48
MOST_DAYS = 2  # a longer forecast is said day by day, with no decoding
BEAM = 4
WORD_BONUS = 0.3  # added to the log probability for each piece, or the shortest reply would always win
FLOOR = -7.0  # a piece with a lower log probability is never said


@dataclass(frozen=True)
class Vocabulary:
    styles: Sequence[Style]
    plain: Sequence[str]

    @cached_property
    def spoken(self) -> list[str]:
        return [END, *sorted({word for style in self.styles for word in style.spoken})]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.spoken)}


@dataclass(frozen=True)
class Draft:
    """`chances` has, for each piece, the probability that was given there to each of the chosen slots."""

    pieces: tuple[Piece, ...] = ()
    chances: tuple[Mapping[int, float], ...] = ()
    score: float = 0.0

    @classmethod
    def by_rule(cls, pieces: Sequence[Piece]) -> "Draft":
        return cls(tuple(pieces), tuple({piece: 1.0} if isinstance(piece, int) else {} for piece in pieces))


def manner_of(pieces: Sequence[Piece]) -> Manner:
    return Manner.REFUSES if CANNOT in pieces else Manner.TELLS


def steps(pieces: Sequence[Piece], chosen: Sequence[int]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Before each piece and the end: which of `chosen` are still to come, and which follows the last piece."""
    unsaid = [[slot in pieces[place:] for slot in chosen] for place in range(len(pieces) + 1)]
    follows = [[slot - 1 == piece for slot in chosen] for piece in (END, *pieces)]
    return np.array(unsaid), np.array(follows)


def _may_follow(pieces: Sequence[Piece], piece: Piece, unsaid: Sequence[int], topic: Topic) -> bool:
    """Only pairs that a training sentence had; no phrase twice; and one day finished before the next."""
    if topic.kind(piece) not in topic.scene.layout.style.successors.get(topic.kind(pieces[-1] if pieces else END), ()):
        return False
    if piece == END:
        return not unsaid
    if isinstance(piece, str):
        return (*pieces[-3:], piece) not in [tuple(pieces[at : at + 4]) for at in range(len(pieces) - 3)]
    days = topic.slot_days
    last = next((days[p] for p in pieces[::-1] if isinstance(p, int) and days[p] is not None), None)
    return last is None or days[piece] in (None, last) or all(days[slot] != last for slot in unsaid)


def drafts(
    network: SpeakerNetwork,
    brief: Brief,
    chosen: Sequence[int],
    topic: Topic,
    spoken: Sequence[str],
    barred: Collection[str],
) -> list[Draft]:
    """Whole replies that state all of `chosen` and none of the `barred` words, the likeliest first."""
    options: list[Piece] = [*spoken, *(chosen or [0])]
    beam, finished = [Draft()], list[Draft]()
    previous, state = [0], None
    for _ in range(MAX_PIECES):
        unsaid = [[slot for slot in chosen if slot not in draft.pieces] for draft in beam]
        marks = torch.tensor(
            [
                [[[slot in left, draft.pieces[-1:] == (slot - 1,)] for slot in chosen or [-1]]]
                for draft, left in zip(beam, unsaid, strict=True)
            ]
        )
        copies = Brief(*(part.expand(len(beam), *part.shape[1:]) for part in brief))
        logits, state = network.decode(copies, torch.tensor(previous)[:, None], marks[..., 0], marks[..., 1], state)
        scores = logits[:, 0].log_softmax(1)
        pointed, (best, numbers) = scores[:, len(spoken) :].exp().tolist(), scores.topk(2 * BEAM)
        longer = [
            (beam[at].score + score + WORD_BONUS, at, number)
            for at, ranked in enumerate(zip(best.tolist(), numbers.tolist(), strict=True))
            for score, number in zip(*ranked, strict=True)
            if score > FLOOR
            and options[number] not in barred
            and _may_follow(beam[at].pieces, options[number], unsaid[at], topic)
        ]
        longer = sorted(longer, reverse=True)[:BEAM]
        finished += [Draft(beam[at].pieces, beam[at].chances, score) for score, at, number in longer if not number]
        longer = [step for step in longer if step[2]]
        if not longer or (finished and longer[0][0] < max(draft.score for draft in finished) - 2):
            break
        chances = [dict(zip(chosen, line, strict=False)) for line in pointed]
        beam = [
            Draft((*beam[at].pieces, options[number]), (*beam[at].chances, chances[at]), score)
            for score, at, number in longer
        ]
        parents, previous = [at for _, at, _ in longer], [number for _, _, number in longer]
        state = (state[0][:, parents], state[1][:, parents])
    return sorted(finished, key=lambda draft: -draft.score)
