"""WikiSQL, judged by the reply: it must give what the labelled query computes, however noisy that label is."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from tod_demo.core import Knowledge, Reply
from tod_demo.corpora import wikisql
from tod_demo.corpora.wikisql import Aggregate, Question

SIGNATURE = "wikisql|right answer in the reply|labels as published|v1"
MOST_OTHER_COLUMNS = 3  # a name, an id, and a cell that tells namesakes apart


@dataclass(frozen=True)
class Example:
    question: Question

    @property
    def history(self) -> tuple[str, ...]:
        return (self.question.text,)

    @property
    def knowledge(self) -> Knowledge:
        return Knowledge(table=self.question.table)


def load(data: Path, corpus: str, split: str) -> list[Example]:
    return list(map(Example, wikisql.read(data, split)))


def record(example: Example, reply: Reply) -> dict[str, Any]:
    """`computed` is the first number that the reply does not copy from a cell."""
    own_words = " ".join(token.text for token in reply.trace.tokens if not token.cell) or reply.text
    number = re.search(r"(?<![\w“.])[$£€]?(-?\d[\d,]*(?:\.\d+)?)", own_words)
    return {
        "reply": reply.text,
        "cells": [[cell.row, cell.column] for cell in reply.cells],
        "computed": wikisql.number(number[1]) if number and not reply.cells else None,
        "found": reply.source == "table",
    }


def is_right(question: Question, prediction: dict[str, Any]) -> bool:
    table, rows, computed = question.table, question.rows(), prediction["computed"]
    cells = [(row, table.columns.index(name)) for row, name in prediction["cells"]]
    if (
        len({column for _, column in cells} - {question.column, *(c[0] for c in question.conditions)})
        > MOST_OTHER_COLUMNS
    ):
        return False
    stated = {table.rows[row][question.column].lower() for row, column in cells if column == question.column}
    gold = [table.rows[row][question.column].lower() for row in rows]
    if not rows:
        return not cells and (not prediction["found"] or computed == 0)
    if question.aggregate == Aggregate.NONE:
        return stated == set(gold)
    if question.aggregate == Aggregate.COUNT:
        return bool(computed == len(rows))
    if not (numbers := [number for number in map(wikisql.number, gold) if number is not None]):
        return stated == set(gold)
    results = {Aggregate.MAX: max(numbers), Aggregate.MIN: min(numbers), Aggregate.SUM: math.fsum(numbers)}
    given = {wikisql.number(value) for value in stated} or {computed if prediction["found"] else None}
    answer = given.pop()
    return not given and answer is not None and abs(answer - results.get(question.aggregate, fmean(numbers))) < 0.0051


def score(examples: Sequence[Example], records: Sequence[dict[str, Any]]) -> dict[str, Any]:
    marks = [(e.question.aggregate, is_right(e.question, r)) for e, r in zip(examples, records, strict=True)]
    by_aggregate = {
        kind.name.lower(): round(100 * fmean(own), 1)
        for kind in Aggregate
        if (own := [right for aggregate, right in marks if aggregate == kind])
    }
    accuracy = round(100 * fmean(right for _, right in marks), 1)
    return {"accuracy": accuracy, "turns": len(marks), "by_aggregate": by_aggregate, "signature": SIGNATURE}
