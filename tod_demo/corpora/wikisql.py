"""WikiSQL (Zhong et al. 2017): questions about single tables, each with its query."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from tod_demo.core import Table
from tod_demo.core.plan import Labelled, Mention, Operation, Plan, Relation
from tod_demo.corpora.labelling import find, read_json_lines, with_distinct_names
from tod_demo.corpora.table_dialogue import check_split

Aggregate = IntEnum("Aggregate", "NONE MAX MIN COUNT SUM AVG", start=0)

_RELATIONS = (Relation.IS, Relation.ABOVE, Relation.BELOW)
_NUMBER = re.compile(r"[-+]?\d[\d,]*(?:\.\d+)?|\.\d+")
_SUPERLATIVE = re.compile(r"\w\west\b|\b(max|min|most|least|top|first|last|best|worst|high|low)")
_HOW_MANY = re.compile(r"how (many|much|often)|number|total|count|amount|\bsum\b")
_COUNTABLE = re.compile(r"year|season|week|game\b|round|rank|pick|episode|series|lane|place|pos|grid|date|#|\bno\b")


@dataclass(frozen=True)
class Question:
    text: str
    table: Table
    column: int
    aggregate: Aggregate
    conditions: tuple[tuple[int, Relation, str], ...]

    def rows(self) -> list[int]:
        """The rows that the query selects."""
        return [
            place
            for place, row in enumerate(self.table.rows)
            if all(_holds(row[column], relation, value) for column, relation, value in self.conditions)
        ]


def number(text: str) -> float | None:
    """The first number in `text`, as WikiSQL's own engine takes it."""
    return float(found[0].replace(",", "")) if (found := _NUMBER.search(text)) else None


def _holds(cell: str, relation: Relation, value: str) -> bool:
    if relation == Relation.IS:
        both_numbers = _NUMBER.fullmatch(cell) and _NUMBER.fullmatch(value)
        return number(cell) == number(value) if both_numbers else cell.lower().strip() == value.lower().strip()
    left, right = number(cell), number(value)
    return left is not None and right is not None and (left > right if relation == Relation.ABOVE else left < right)


def read(data: Path, split: str) -> list[Question]:
    check_split(split)
    tables = {
        entry["id"]: with_distinct_names(entry["header"], entry["rows"])
        for entry in read_json_lines(data / "wikisql" / f"{split}.tables.jsonl")
    }
    return [
        Question(
            entry["question"],
            tables[entry["table_id"]],
            entry["sql"]["sel"],
            Aggregate(entry["sql"]["agg"]),
            tuple((column, _RELATIONS[sign], str(value)) for column, sign, value in entry["sql"]["conds"]),
        )
        for entry in read_json_lines(data / "wikisql" / f"{split}.jsonl")
    ]


def _operation(question: Question) -> Operation:
    """WikiSQL often marks a plain look-up ("how many losses does X have?") as an aggregate. This undoes that."""
    text, rows = question.text.lower(), question.table.rows
    numeric = sum(bool(_NUMBER.fullmatch(row[question.column])) for row in rows) > len(rows) / 2
    is_quantity = numeric and not _COUNTABLE.search(question.table.columns[question.column].lower())
    if question.aggregate == Aggregate.AVG and re.search(r"average|mean|avg", text):
        return Operation.AVG
    if question.aggregate not in (Aggregate.COUNT, Aggregate.SUM) or not _HOW_MANY.search(text):
        return Operation.ONE
    if question.aggregate == Aggregate.COUNT and (not is_quantity or "how many times" in text):
        return Operation.COUNT
    return Operation.SUM if re.search(r"total|\bsum\b", text) or len(question.rows()) > 1 else Operation.ONE


def labelled(data: Path, split: str) -> Iterator[Labelled]:
    """The questions that quote all of their values, as plans."""
    for question in read(data, split):
        mentions: list[Mention] = []
        for column, relation, value in sorted(question.conditions, key=lambda condition: -len(condition[2])):
            if span := find(value, question.text, mentions):
                mentions.append(Mention(*span, relation, column))
        if len(mentions) < len(question.conditions):
            continue
        operation = _operation(question)
        is_extreme = question.aggregate in (Aggregate.MAX, Aggregate.MIN) and _SUPERLATIVE.search(question.text.lower())
        plan = Plan(
            operation,
            asked=() if operation == Operation.COUNT else (question.column,),
            mentions=tuple(mentions),
            extreme=(question.column, question.aggregate == Aggregate.MAX) if is_extreme else None,
        )
        yield Labelled(question.text, question.table, plan)
