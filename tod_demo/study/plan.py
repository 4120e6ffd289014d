"""Who rates what, in which order, and the checks and practice items that go among the outputs."""

import heapq
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from tod_demo.study import starter
from tod_demo.study.design import Design
from tod_demo.study.material import Item, Material
from tod_demo.study.outputs import read_contexts
from tod_demo.study.records import read_records

SCRAMBLED_WORDS = 10


def deal(items: Sequence[Item], design: Design) -> list[list[int]]:
    """Each annotator's outputs, as positions in `items`.

    All the outputs of a context go to the same k people, those with least to do. So everybody rates each system
    equally often, and an annotator's leniency cancels when two systems are compared.
    """
    rng = random.Random(design.seed)
    by_context = defaultdict(list)
    for number, item in enumerate(items):
        if item.kind == "output":
            by_context[item.context].append(number)
    shares: list[list[int]] = [[] for _ in design.annotators]
    queue = sorted((0, rng.random(), person) for person in range(len(shares)))
    for outputs in sorted(by_context.values(), key=lambda outputs: (-len(outputs), rng.random())):
        for _, _, person in [heapq.heappop(queue) for _ in range(design.ratings_per_output)]:
            shares[person] += outputs
            heapq.heappush(queue, (len(shares[person]), rng.random(), person))
    return shares


def shuffle(outputs: Iterable[tuple[int, str]], rng: random.Random) -> list[int]:
    """Outputs, given with their systems, in rounds that have one of each: tiredness then falls on all alike."""
    by_system = defaultdict(list)
    for number, system in outputs:
        by_system[system].append(number)
    rounds = zip_longest(*(rng.sample(numbers, len(numbers)) for numbers in by_system.values()))
    return [number for one in rounds for number in rng.sample(one, len(one)) if number is not None]


def scatter(checks: Sequence[int], outputs: Sequence[int], rng: random.Random) -> list[int]:
    """One check at a random place in each equal stretch of the outputs."""
    order = list(outputs)
    for stretch, check in reversed(list(enumerate(rng.sample(checks, len(checks))))):
        order.insert(round((stretch + rng.random()) * len(outputs) / len(checks)), check)
    return order


def _checks(material: Material, design: Design) -> list[Item]:
    """In turn, a jumble of words that should score low, and a reference that should score high."""
    rng = random.Random(design.seed)
    outputs = material.outputs
    words = [word for item in rng.sample(outputs, min(len(outputs), 200)) for word in item.response.split()]
    checks = []
    for number in range(design.checks):
        context = rng.choice(outputs).context
        if number % 2 and (reference := material.contexts[context].reference):
            checks.append(Item(context, "", reference, "check", "high"))
        else:
            jumble = " ".join(word.strip(".,?!") for word in rng.choices(words, k=SCRAMBLED_WORDS))
            checks.append(Item(context, "", f"{jumble}.", "check", "low"))
    return checks


def passes(answer: str, scores: Sequence[int], design: Design) -> bool:
    """Whether a check's mean score is on the right side of the middle of the scale."""
    lean = sum(scores) / len(scores) - (design.low + design.high) / 2
    return lean > 0 if answer == "high" else lean < 0


def with_extras(material: Material, design: Design) -> Material:
    """The material with the design's checks and practice items after its outputs."""
    frame = read_records(starter.PRACTICE, ("context", "history", "reference", "knowledge", "response", "hint"))
    texts = list(zip(frame["response"], frame["hint"], strict=True))[: design.practice]
    practice = [Item(at, "", text, "practice", hint) for at, (text, hint) in enumerate(texts, len(material.contexts))]
    return replace(
        material,
        contexts=[*material.contexts, *read_contexts(frame)[: design.practice]],
        items=[*material.items, *_checks(material, design), *practice],
    )


def orders(items: Sequence[Item], design: Design) -> list[list[int]]:
    """For each annotator: the practice items, then their share with the checks in it."""
    rng = random.Random(design.seed + 1)
    practice, checks = ([n for n, item in enumerate(items) if item.kind == kind] for kind in ("practice", "check"))
    shares = (shuffle(((number, items[number].system) for number in share), rng) for share in deal(items, design))
    return [practice + (scatter(checks, share, rng) if share else []) for share in shares]
