"""What the parser is trained on: generated messages and the labelled corpora, mixed."""

from collections import defaultdict
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from tod_demo.core import Table
from tod_demo.core.plan import Context, Labelled, Operation, Plan
from tod_demo.corpora import camrest, dialogue_plans, dstc, incar, sgd, spider, wikisql
from tod_demo.corpora.labelling import without_asked_column
from tod_demo.corpora.phrasebook.book import Field, Subject, read_subjects
from tod_demo.corpora.phrasebook.compose import generate
from tod_demo.models.open_kb.words import stem, terms

# Messages in an epoch.
PHRASEBOOK, WIKI_TABLES, WIKISQL, SGD, SPIDER, DIALOGUES, FAQ = 38_000, 3_000, 16_000, 4_000, 1_800, 1_500, 1_200
_WITHOUT_COLUMN = 0.05
_HELD_OUT = 20  # every twentieth table of the phrasebook is for choosing the epoch


def _subject(table: Table) -> Subject:
    """A WikiSQL table as a phrasebook entry that has only its headers for wording."""
    fields = []
    for place, name in enumerate(table.columns):
        values = sorted({row[place] for row in table.rows if 0 < len(row[place].strip()) < 40} - {"@"})
        if values and not values[0].startswith("@") and not set(name) & set("{}<>|"):
            ordered = ["yes"] if all(value.replace(",", "").replace(".", "", 1).isdigit() for value in values) else []
            fields.append(Field(str(place), {"headers": [name], "values": values, "ordered": ordered}))
    return Subject([("one", "ones"), ("entry", "entries"), ("row", "rows")], False, fields, [])


def _unanswerable(data: Path, subjects: list[Subject]) -> list[Labelled]:
    """DSTC9's FAQ questions that name nothing, each beside a table that shares none of its longer words."""
    questions = [turn.history[-1] for turn in dstc.read(data, "dstc9", "train-turns") if turn.target]
    examples = []
    for question, beside in zip(dict.fromkeys(questions), generate(subjects, Random(0)), strict=False):
        held = set(map(stem, terms(" ".join([*beside.table.columns, *beside.table.rows[0]]))))
        if question[1:].replace(" I", "").islower() and not any(
            len(w) > 3 and stem(w) in held for w in terms(question)
        ):
            examples.append(Labelled(question, beside.table, Plan(Operation.MISSING, context=Context.FOCUS)))
    return examples


class Curriculum:
    def __init__(self, data: Path) -> None:
        subjects = read_subjects()
        self._subjects = [subject for place, subject in enumerate(subjects, 1) if place % _HELD_OUT]
        self.development = {
            "phrasebook": list(islice(generate(subjects[_HELD_OUT - 1 :: _HELD_OUT], Random(0)), 1500)),
            "wikisql": list(wikisql.labelled(data, "dev"))[::3],
        }
        questions = list(wikisql.labelled(data, "train"))
        tables = list(dict.fromkeys(example.table for example in questions))
        self._wiki_subjects = [
            subject
            for subject in map(_subject, tables[::2])
            if len(subject.fields) > 2 and not subject.fields[0].ordered and len(subject.fields[0]["values"]) > 4
        ]
        cells: dict[str, list[str]] = defaultdict(list)
        for table in tables:
            for name, cell in zip(table.columns, table.rows[0], strict=True):
                cells[name.lower().split()[-1]].append(cell)
        turns = list(sgd.labelled(data, "train"))
        common = (Operation.AGREE, Operation.DECLINE, Operation.THANK, Operation.LEAVE, Operation.ACT)
        turns = [turn for place, turn in enumerate(turns) if turn.plan.operation not in common or place % 3 == 0]
        self._corpora = [
            (questions, WIKISQL),
            (turns, SGD),
            (list(spider.labelled(data, cells, Random(0))), SPIDER),
            (list(dialogue_plans.labelled([*incar.read(data, "train"), *camrest.read(data, "train")])), DIALOGUES),
            (_unanswerable(data, self._subjects), FAQ),
        ]

    def epoch(self, rng: Random) -> list[Labelled]:
        examples = [
            *islice(generate(self._subjects, rng), PHRASEBOOK),
            *islice(generate(self._wiki_subjects, rng), WIKI_TABLES),
        ]
        for corpus, count in self._corpora:
            for example in rng.sample(corpus, min(count, len(corpus))):
                if rng.random() < _WITHOUT_COLUMN:
                    example = without_asked_column(example) or example
                if rng.random() < 0.3 and example.message.isascii():
                    example = replace(example, message=example.message.lower())
                examples.append(example)
        return examples
