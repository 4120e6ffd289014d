"""A study's material, gathered from wherever the owner says it is."""

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from tod_demo import catalog
from tod_demo.core import InputError, Reply, Table
from tod_demo.files import limits
from tod_demo.study import starter
from tod_demo.study.database import Database
from tod_demo.study.design import checked_name
from tod_demo.study.excerpt import excerpt
from tod_demo.study.material import Context, Item, Material
from tod_demo.study.outputs import read_outputs
from tod_demo.study.prompts import Prompt, from_chats, from_corpus, from_dialogues, read_knowledge
from tod_demo.study.text import one_line

DEFAULT_CONTEXTS = 100
MAX_CONTEXTS_TO_RUN = 2000

Draw = Callable[[Reply, Table | None], dict[str, Any]]
T = TypeVar("T")


@dataclass(frozen=True)
class Source:
    """At most one of `outputs`, `corpus`, `dialogues` and `chats`; with none, the example dialogues.

    `predictions` are files from `predict`, named after their systems. `contexts` is the size of a random sample.
    """

    outputs: Path | None = None
    corpus: str | None = None
    dialogues: Path | None = None
    chats: bool = False
    systems: Sequence[str] = ()
    predictions: Sequence[Path] = ()
    split: str = "test"
    data: Path = Path("data")
    table: Path | None = None
    faq: Path | None = None
    contexts: int | None = None
    seed: int = 0

    def sample(self, population: Sequence[T], default: int) -> list[T]:
        size = min(self.contexts or default, len(population))
        return [population[i] for i in sorted(random.Random(self.seed).sample(range(len(population)), size))]


def _sampled(size: int, total: int, origin: str, seed: int) -> str:
    return origin if size == total else f"a random sample (seed {seed}) of the {total:,} in {origin}"


def _from_file(source: Source, path: Path) -> Material:
    whole = read_outputs(path)
    kept = {old: new for new, old in enumerate(source.sample(range(len(whole.contexts)), len(whole.contexts)))}
    items = [replace(item, context=kept[item.context]) for item in whole.items if item.context in kept]
    origin = _sampled(len(kept), len(whole.contexts), whole.source, source.seed)
    return Material(origin, whole.systems, [whole.contexts[old] for old in kept], items)


def _predicted(path: Path, turns: int, prompts: Sequence[Prompt]) -> dict[int, str]:
    """The replies by position. A turn that a DSTC system did not detect has none."""
    try:
        limits.check(path.stat().st_size, limits.MAX_FILE_BYTES, "bytes in the file")
        records = json.loads(path.read_bytes())
        if not isinstance(records, list) or not 0 < len(records) <= turns:
            raise InputError(f"it should be a list of up to {turns:,} predictions")
        for prompt in prompts:
            if prompt.position < len(records):
                if records[prompt.position].get("message", prompt.history[-1]) != prompt.history[-1]:
                    raise InputError(f"prediction {prompt.position + 1} answers another message")
        texts = (r["reply"] if "reply" in r else r["response"] if r["target"] else "" for r in records)
        return dict(enumerate(map(one_line, texts)))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path.name} is not what predict writes for this corpus and split ({error}).") from error


def _can_read(system: str, prompt: Prompt) -> bool:
    return any(getattr(prompt.knowledge, kind) for kind in catalog.entry(system).reads)


def _answer(system: str, number: int, prompt: Prompt, draw: Draw) -> Item | None:
    if not _can_read(system, prompt):
        return None
    reply = catalog.load(system).respond(prompt.history, prompt.knowledge)
    return Item(number, system, one_line(reply.text), figures=draw(reply, prompt.knowledge.table))


def _from_prediction(system: str, number: int, prompt: Prompt, text: str, draw: Draw) -> Item:
    """A built-in system's reply gets its heatmap, if the system still says the same."""
    again = _answer(system, number, prompt, draw) if text and system in catalog.SYSTEMS else None
    return again if again and again.response == text else Item(number, system, text)


def _prompts(source: Source, database: Database) -> tuple[list[Prompt], dict[str, dict[int, str]], str, list[str]]:
    """The turns, the replies that were predicted for them, where they are from, and notes for the owner."""
    if source.corpus:
        prompts, turns = from_corpus(source.data, source.corpus, source.split)
        made = {checked_name(path.stem): _predicted(path, turns, prompts) for path in source.predictions}
        reach = min(map(len, made.values()), default=turns)  # predict --limit writes only the first turns
        origin = f"the {source.split} split of {source.corpus}"
        origin = origin if reach == turns else f"the first {reach:,} turns of {origin}"
        return [prompt for prompt in prompts if prompt.position < reach], made, origin, []
    own = read_knowledge(source.table, source.faq)
    if source.chats:
        prompts, others = from_chats(database, own)
        note = f"Saved chats left out, as they were about another table or FAQ: {others:,}."
        return prompts, {}, "chats saved in tod-demo", [note] if others else []
    origin = f"the file {source.dialogues.name}" if source.dialogues else "the example dialogues of tod-demo"
    return from_dialogues(source.dialogues or starter.DIALOGUES, own), {}, origin, []


def _check(source: Source) -> None:
    if sum(map(bool, (source.outputs, source.corpus, source.dialogues, source.chats))) > 1:
        raise InputError("Give only one of: a file of outputs, a corpus, a file of dialogues, the saved chats.")
    if source.predictions and not source.corpus:
        raise InputError("Files from predict need the corpus and split that they were made for.")
    if source.outputs and (source.systems or source.table or source.faq):
        raise InputError("A file of outputs has its own systems and knowledge, so give no others with it.")
    names = [*set(source.systems), *(path.stem for path in source.predictions)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two systems are named {twice[0]}. Name each file of predictions after its own system.")
    if source.contexts is not None and source.contexts < 1:
        raise InputError("A sample needs at least one context.")
    if not source.outputs:
        limits.check(source.contexts or 0, MAX_CONTEXTS_TO_RUN, "contexts")
    for system in source.systems:
        catalog.entry(system)


def gather(source: Source, database: Database, draw: Draw) -> Material:
    """With no systems and no predictions, every built-in system that can read all the contexts is run."""
    _check(source)
    if source.outputs:
        return _from_file(source, source.outputs)
    every, predicted, origin, notes = _prompts(source, database)
    prompts = source.sample(every, DEFAULT_CONTEXTS)
    systems = list(dict.fromkeys(source.systems))
    if not systems and not predicted:
        systems = [name for name in catalog.SYSTEMS if all(_can_read(name, prompt) for prompt in prompts)]
    contexts: list[Context] = []
    items: list[Item] = []
    for number, prompt in enumerate(prompts):
        made = [_answer(system, number, prompt, draw) for system in systems]
        made += [_from_prediction(s, number, prompt, texts[prompt.position], draw) for s, texts in predicted.items()]
        given = [item for item in made if item and item.response]
        replies = list(filter(None, [prompt.reference, *(item.response for item in given)]))
        shown = excerpt(prompt.knowledge, prompt.history, replies, prompt.gold)
        contexts.append(Context(prompt.label, prompt.history, prompt.reference, shown))
        items += given
    origin = _sampled(len(prompts), len(every), origin, source.seed)
    return Material(origin, [*systems, *predicted], contexts, items, notes)
