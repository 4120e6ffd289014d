import pytest

from tod_demo.core import Knowledge, Table
from tod_demo.core.plan import Relation
from tod_demo.corpora.wikisql import Aggregate, Question
from tod_demo.evaluation import sgd, wikisql

TABLE = Table(("team", "town", "wins"), (("Owls", "Ayr", "3"), ("Elks", "Ayr", "1,005"), ("Rams", "Ely", "7")))


@pytest.mark.parametrize(
    ("aggregate", "town", "rows", "computed", "right"),
    [
        (Aggregate.NONE, "ayr", [0, 1], None, True),
        (Aggregate.NONE, "ayr", [0], None, False),
        (Aggregate.NONE, "ely", [1, 2], None, False),
        (Aggregate.MAX, "ayr", [1], None, True),
        (Aggregate.MAX, "ayr", [0, 1], None, False),
        (Aggregate.SUM, "ayr", [], 1008, True),
        (Aggregate.AVG, "ayr", [], 504.5, False),
        (Aggregate.COUNT, "ayr", [], 2, True),
        (Aggregate.COUNT, "ely", [2], None, False),
        (Aggregate.COUNT, "rye", [], 0, True),
        (Aggregate.NONE, "rye", [2], None, False),
    ],
)
def test_wikisql_replies_are_judged_by_their_values(aggregate, town, rows, computed, right):
    question = Question("", TABLE, 2, aggregate, ((1, Relation.IS, town),))
    prediction = {"cells": [[row, "wins"] for row in rows], "computed": computed, "found": True}
    assert wikisql.is_right(question, prediction) == right


def test_sgd_wants_a_right_row_and_no_other():
    examples = [sgd.Example(("?",), Knowledge(TABLE), frozenset({1}))] * 4
    assert sgd.score(examples, [{"rows": rows} for rows in ([1], [0], [0, 1], [])])["accuracy"] == 25
