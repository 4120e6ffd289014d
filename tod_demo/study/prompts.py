"""Turns for built-in systems to answer: from a corpus, a file of dialogues, or the chats that were rated in the app."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from tod_demo.core import InputError, Knowledge
from tod_demo.evaluation.protocols import protocol
from tod_demo.files import read_faq, read_table
from tod_demo.files.samples import SAMPLES
from tod_demo.files.table import naming
from tod_demo.study.database import Database
from tod_demo.study.outputs import read_contexts
from tod_demo.study.records import read_records, refuse_first
from tod_demo.study.schema import chat_replies


@dataclass(frozen=True)
class Prompt:
    """`gold` has the ids of the right FAQ entries, if they are known. `position` is the turn's place in its corpus."""

    label: str
    history: tuple[str, ...]
    knowledge: Knowledge
    reference: str = ""
    gold: tuple[str, ...] = ()
    position: int = 0


def read_knowledge(table: Path | None, faq: Path | None) -> Knowledge:
    return Knowledge(read_table(table) if table else None, read_faq(faq) if faq else None)


def _samples() -> dict[str, Knowledge]:
    return {name: read_knowledge(sample.table, sample.faq) for name, sample in SAMPLES.items()}


def from_corpus(data: Path, corpus: str, split: str) -> tuple[list[Prompt], int]:
    """The turns to rate (of DSTC, those that seek knowledge), and how many the split has in all."""
    examples = protocol(corpus).load(data, corpus, split)
    prompts = [
        Prompt(
            getattr(example, "id", str(position)),
            tuple(example.history),
            example.knowledge,
            getattr(example, "reply", "") or getattr(example, "response", ""),
            getattr(example, "gold", ()),
            position,
        )
        for position, example in enumerate(examples)
        if getattr(example, "target", True)
    ]
    return prompts, len(examples)


def from_dialogues(path: Path, own: Knowledge) -> list[Prompt]:
    """Each dialogue is about `own`, unless its `sample` names one of the app's samples."""
    frame = read_records(path, ("context", "history"), ("reference", "sample")).assign(knowledge="")
    known = _samples() | ({"": own} if own.table or own.faq else {})
    with naming(path):
        refuse_first(frame, ~frame["sample"].isin(known), "is about no known sample: give a table or an FAQ with it")
        refuse_first(frame, frame.duplicated("context"), 'repeats the context "{context}"')
        pairs = zip(read_contexts(frame), frame["sample"], strict=True)
        return [Prompt(context.label, context.history, known[sample], context.reference) for context, sample in pairs]


def from_chats(database: Database, own: Knowledge) -> tuple[list[Prompt], int]:
    """The saved chats that were about a sample or about `own`, and the number of the others.

    A chat is saved with only a digest of its table and FAQ, by which they are recognised.
    """
    wholes = [*_samples().values(), own]
    parts = [part for k in wholes for part in (k, Knowledge(table=k.table), Knowledge(faq=k.faq))]
    known = {knowledge.version: knowledge for knowledge in parts}
    with database.snapshot() as connection:
        rows = connection.execute(select(chat_replies).order_by(chat_replies.c.id)).all()
    chats = {(tuple(row.history), row.knowledge_version): row.id for row in rows}
    prompts = [
        Prompt(f"chat-{id[:8]}", said, known[version]) for (said, version), id in chats.items() if version in known
    ]
    if not prompts:
        raise InputError(
            "No saved chat is about a sample, or about the table and FAQ given. "
            "A chat is saved when one of its replies is rated."
        )
    return prompts, len(chats) - len(prompts)
