"""What holds for any table."""

import itertools
import random
import re
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from tod_demo.core import Knowledge, Table
from tod_demo.corpora.phrasebook.book import read_subjects
from tod_demo.corpora.phrasebook.compose import generate
from tod_demo.models.open_kb.index import index_of

quick = settings(max_examples=40, deadline=None, derandomize=True)
prices = st.lists(st.decimals(0, 99999, places=2), min_size=2, max_size=30)


def priced(scripted, amounts):
    return scripted(["item", "price"], [(f"X{number}", f"${amount:,}") for number, amount in enumerate(amounts)])


@quick
@given(prices, st.integers(0, 99999))
def test_counts_are_exact(scripted, amounts, limit):
    text = priced(scripted, amounts).say(f"under [{limit}|price<]", "count").text
    assert int(re.search(r"\d+", text)[0]) == sum(amount < limit for amount in amounts)


@quick
@given(prices)
def test_sums_are_exact(scripted, amounts):
    text = priced(scripted, amounts).say("sum", "sum", ask=["price"]).text
    assert Decimal(re.search(r"\$([\d,.]*\d)", text)[1].replace(",", "")) == sum(amounts)


@quick
@given(prices)
def test_the_lowest_rows_are_all_named(scripted, amounts):
    reply = priced(scripted, amounts[:8]).say("cheapest", "one", lowest="price")
    assert {cell.row for cell in reply.cells} == {row for row, x in enumerate(amounts[:8]) if x == min(amounts[:8])}


def test_replies_copy_cells_and_the_heatmap_holds_their_rows(scripted):
    system = scripted(["name"], []).system
    for example in itertools.islice(generate(read_subjects(), random.Random(0)), 1200):
        system.parser.plans[example.message], table = example.plan, example.table
        reply = system.respond([example.message], Knowledge(table))
        assert "".join(token.text for token in reply.trace.tokens) == reply.text
        for cell in reply.cells:
            assert table.rows[cell.row][table.columns.index(cell.column)] == cell.value
            assert reply.trace.rows.values[-1][cell.row] > 0 or "Did you mean" in reply.text


def test_a_late_row_of_a_large_table_is_found(scripted):
    chat = scripted(["code", "shelf"], [(f"db-{number:05}", f"S{number % 977}") for number in range(100_000)])
    reply = chat.say("[db-90000|code=]", "one", ask=["shelf"])
    assert reply.text == f"db-90000's shelf is S{90000 % 977}."
    assert dict(zip(reply.trace.rows.targets, reply.trace.rows.values[-1], strict=True))[90000] == 1


def test_an_edit_indexes_only_its_own_column():
    before = Table(("a", "b"), (("1", "x"), ("2", "y")))
    after = Table(("a", "b"), (("1", "x"), ("2", "z")))
    old, new = index_of(before).columns, index_of(after).columns
    assert old[0] is new[0]
    assert new[1].values == ["x", "z"]
