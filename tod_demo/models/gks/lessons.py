"""The graphs that the selector is trained on."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tod_demo.core import Snippet
from tod_demo.corpora import dstc, faqs
from tod_demo.models.gks.embedder import Embedder
from tod_demo.models.gks.masking import masked_entry, masked_question
from tod_demo.models.gks.network import Graph
from tod_demo.models.gks.speech import transcribed

UNLABELLED_QUESTIONS = 5000
SPOKEN_SHARE = 0.25
GOLD_REMOVED_SHARE = 0.15
SAME_QUESTION = 0.8
"""The cosine above which two questions are taken to ask the same thing."""


@dataclass(frozen=True)
class Question:
    """A masked question, the entries to choose among, and the one that answers it, if any does."""

    text: str
    entries: tuple[Snippet, ...]
    gold: Snippet | None


@dataclass(frozen=True)
class Lesson:
    """`related` has 1 for the gold node, 0 for a wrong one, and None for one too like the gold to be called wrong."""

    graph: Graph
    related: tuple[int | None, ...]


def labelled(examples: Iterable[dstc.Example]) -> list[Question]:
    """Each distinct question of `examples`, set against the entries of its gold entity."""
    questions: dict[tuple[str, ...], Question] = {}
    for example in examples:
        assert example.knowledge.faq
        entries = example.knowledge.faq.snippets
        gold = next((entry for entry in entries if entry.id in example.gold), None)
        if gold:
            entries = tuple(entry for entry in entries if entry.entity == gold.entity and entry.domain == gold.domain)
        text = masked_question(example.history[-1], gold.entity if gold else "")
        questions[text.lower(), entries[0].id] = Question(text, entries, gold)
    return list(questions.values())


def _by_neighbours(texts: Sequence[str], known: Sequence[Question], embed: Embedder) -> list[Question]:
    """Give each text the label of the nearest known question, if that is near and the next nearest agrees."""
    nearest = (embed(texts) @ embed([question.text for question in known]).T).topk(2)
    titles = embed([masked_entry(question.gold)[0] for question in known if question.gold])
    return [
        Question(text, known[first].entries, known[first].gold)
        for text, (cosine, _), (first, second) in zip(texts, nearest.values, nearest.indices.tolist(), strict=True)
        if cosine >= SAME_QUESTION and titles[first] @ titles[second] >= SAME_QUESTION
    ]


def _across_entities(entries: Sequence[Snippet], embed: Embedder, rng: random.Random) -> list[Question]:
    """Ask each entry's question of another entity that has the same question in other words."""
    owned = defaultdict(list)
    for entry in entries:
        owned[entry.entity].append(entry)
    questions = []
    for entry in entries:
        text, others = masked_entry(entry)[0], rng.choice(list(owned.values()))
        cosines = embed.cosines(masked_entry(entry)[1], others)
        gold = others[int(cosines.argmax())]
        if cosines.max() >= SAME_QUESTION - 0.1 and text.lower() != masked_entry(gold)[0].lower():
            questions.append(Question(text, tuple(others), gold))
    return questions


def sources(data: Path, embed: Embedder, rng: random.Random) -> dict[str, list[Question]]:
    """Training questions by where they come from. Of the validation dialogues, only `val-train` is read."""
    examples = [e for split in ("val-train", "train-pairs") for e in dstc.read(data, "dstc9", split) if e.target]
    unlabelled = [example for example in dstc.read(data, "dstc9", "train-turns") if example.target]
    unlabelled = rng.sample(unlabelled, min(UNLABELLED_QUESTIONS, len(unlabelled)))
    known, faq = labelled(examples), examples[0].knowledge.faq
    assert faq
    found = {"labelled": known, "written": labelled(faqs.read("train")), "neighbours": [], "faq": []}
    seen = {question.text for question in known}
    for domain in sorted({example.domain for example in unlabelled}):
        texts = sorted({example.history[-1] for example in unlabelled if example.domain == domain} - seen)
        found["neighbours"] += _by_neighbours(texts, [q for q in known if q.gold and q.gold.domain == domain], embed)
        found["faq"] += _across_entities([e for e in faq.snippets if e.domain == domain and e.entity], embed, rng)
    return found


def lesson(question: Question, nodes: int, embed: Embedder, keep_gold: bool = True) -> Lesson:
    """The gold entry and its nearest rivals or, without `keep_gold`, the nearest entries that are unlike the gold."""
    entries = question.entries
    cosines = embed.cosines(question.text, entries).tolist()
    related: list[int | None] = [0] * len(entries)
    if question.gold:
        likeness = embed.cosines(masked_entry(question.gold)[0], entries).tolist()
        related = [None if cosine >= SAME_QUESTION - 0.15 else 0 for cosine in likeness]
        related[entries.index(question.gold)] = 1
    allowed = [n for n in range(len(entries)) if keep_gold or related[n] == 0] or range(len(entries))
    kept = sorted(allowed, key=lambda n: (related[n] != 1, -cosines[n]))[:nodes]
    graph = Graph(question.text, tuple(masked_entry(entries[n])[1] for n in kept), tuple(cosines[n] for n in kept))
    return Lesson(graph, tuple(related[n] for n in kept))


def varied_lessons(questions: Sequence[Question], nodes: int, embed: Embedder, rng: random.Random) -> list[Lesson]:
    """Lessons of which some are spoken and some have lost their gold entry."""
    varied = [
        Question(transcribed(q.text, rng), q.entries, q.gold) if rng.random() < SPOKEN_SHARE else q for q in questions
    ]
    embed([question.text for question in varied])  # in large batches now, rather than one by one below
    return [lesson(question, nodes, embed, rng.random() >= GOLD_REMOVED_SHARE) for question in varied]
