"""The shipped weights, through the public interface."""

import os
import random
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tod_demo import Chat, catalog
from tod_demo.evaluation import wikisql
from tod_demo.files.samples import SAMPLES

KILNS = pd.DataFrame(
    {
        "Kiln": ["Dragon", "Old Smoky", "Phoenix", "Little Smoky"],
        "Fuel": ["wood", "gas", "electric", "gas"],
        "volume_l": ["900", "450", "120", "80"],
        "Hire price": ["£210", "£95", "£40", "£35"],
        "Built": ["1998", "1974", "2021", "2009"],
        "Keeper": ["Noémie Faure", "Tam Iwata", "Ola Berg", "Rhys Gill"],
    }
)


def values(reply):
    return {cell.value for cell in reply.cells}


def test_a_conversation_over_an_unseen_table():
    chat = Chat(table=KILNS)
    assert chat.say("how much is it to hire the pheonix?").text.startswith("Phoenix's hire price is £40.")
    assert chat.say("and what fuel does it use").text == "Phoenix's fuel is electric."
    assert chat.say("what about Dragon?").text == "Dragon's fuel is wood."
    assert chat.say("how big is smoky").text.endswith("Old Smoky and Little Smoky. Which one do you mean?")
    assert chat.say("the little one").text == "Little Smoky's volume is 80 l."
    assert chat.say("how many gas kilns are there").text == "There are 2 kilns whose fuel is gas."
    assert chat.say("when was Salamander built?").text == "I can't find “Salamander” in the table."
    chat.update(table=KILNS.replace("£210", "£007"))
    assert values(chat.say("what's the cheapest kiln?")) == {"Dragon", "£007"}


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_rows_and_columns_leaves_the_answer(seed):
    rng = random.Random(seed)
    shuffled = KILNS.sample(frac=1, random_state=seed)[rng.sample(list(KILNS), len(KILNS.columns))]
    assert "1974" in values(Chat(table=shuffled).say("when was Old Smoky built"))
    assert "Dragon" in values(Chat(table=shuffled).say("which kiln has the largest volume?"))


def test_a_name_that_only_starts_like_a_row_is_not_that_row():
    names = ["Garden fork", "Claw hammer", "Bluebell Lodge", "Dell XPS 13", "Kenji Sato", "Sunrise Yoga"]
    tools = pd.DataFrame({"Name": names, "price": list("123456"), "shelf": list("ABCDEF")})
    assert Chat(table=tools).say("how much is the garden spade").text == "I can't find “garden spade” in the table."
    assert Chat(table=tools).say("how much is the dell laptop").text == "Dell XPS 13's price is 4."


def test_the_first_example_gives_the_papers_cell():
    sample = next(iter(SAMPLES.values()))
    assert {"Valero", "200 Alester Ave"} <= values(Chat(table=sample.table).say(sample.questions[0]))


WORDS = "how many not under the cheapest 5 1e999 -0,5 noon March and its total of top last ? é"
words = st.sampled_from(WORDS.split())
cells = st.one_of(words, st.text(max_size=8), st.sampled_from(["", "yes", "$5", "03/04/2025", "7:30"]))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(cells, cells, cells), max_size=4), st.lists(st.lists(cells, max_size=6), max_size=3))
def test_any_table_and_any_message_get_a_reply_that_copies_its_cells(rows, messages):
    chat = Chat(table=pd.DataFrame([("a", "b", "c"), *rows], columns=["name", "due", "cost"]))
    table = chat.knowledge.table
    for message in messages:
        reply = chat.say(" ".join(message) + " ?")
        assert reply.text
        assert all(table.rows[cell.row][table.columns.index(cell.column)] == cell.value for cell in reply.cells)


@pytest.mark.skipif("TOD_DEMO_DATA" not in os.environ, reason="needs the corpora")
def test_wikisql_accuracy_holds():
    examples, system = wikisql.load(Path(os.environ["TOD_DEMO_DATA"]), "wikisql", "dev")[::10], catalog.load("open-kb")
    records = [wikisql.record(example, system.respond(example.history, example.knowledge)) for example in examples]
    assert wikisql.score(examples, records)["accuracy"] >= 85
