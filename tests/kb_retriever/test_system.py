import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tod_demo import Chat, catalog
from tod_demo.core import Cell, Knowledge, Table
from tod_demo.files import read_table
from tod_demo.files.samples import SAMPLES
from tod_demo.models.kb_retriever import search
from tod_demo.models.kb_retriever.view import MAX_ROWS

GUMBEL = "kb-retriever-gumbel"
TABLES = {name: read_table(SAMPLES[name].table) for name in ("navigation", "weather", "calendar", "restaurants")}
FIGURE_4 = TABLES["navigation"]
ADDRESS = "Address to the gas station"


def ask(table, *messages, system=GUMBEL):
    chat = Chat(table, system=system)
    return [chat.say(message) for message in messages][-1]


def stated(reply):
    return {cell.value for cell in reply.cells}


def edited(table, old, new):
    return Table(table.columns, tuple(tuple(new if cell == old else cell for cell in row) for row in table.rows))


def keeping(table, positions):
    columns, *rows = (tuple(line[position] for position in positions) for line in (table.columns, *table.rows))
    return Table(columns, tuple(rows))


@pytest.mark.parametrize("system", [GUMBEL, "kb-retriever-distant"])
def test_figure_4(system):
    reply = ask(FIGURE_4, ADDRESS, system=system)
    assert reply.text == "Valero is located at 200 Alester Ave."
    trace = reply.trace
    assert trace.rows.labels == ("hop 1", "hop 2", "hop 3")
    assert trace.rows.values[-1][3] > 0.9
    step = [token.cell for token in trace.tokens].index(Cell(3, "Address", "200 Alester Ave"))
    assert trace.columns.values[step][0] > 0.8


@pytest.mark.parametrize(
    ("sample", "messages", "values"),
    [
        ("navigation", [ADDRESS, "How far is the hospital?"], {"Stanford Childrens Health", "5 miles"}),
        ("navigation", ["Where is the nearest grocery store?", "What's the address?"], {"638 Amherst St"}),
        ("weather", ["What is the weather in Larkhaven on Tuesday?"], {"rain", "40F", "50F"}),
        ("weather", ["What is the highest temperature in Dunmarrow on Saturday?"], {"90F"}),
        ("calendar", ["When is my dentist appointment?"], {"9am", "tuesday"}),
        ("calendar", ["Who is coming to dinner?"], {"Tobias"}),
        ("restaurants", ["I want a cheap Italian restaurant", "What is their phone number?"], {"01632 960114"}),
    ],
)
def test_answers_from_each_kind_of_table(sample, messages, values):
    assert values <= stated(ask(TABLES[sample], *messages))


def test_an_edit_counts_from_the_next_message():
    chat = Chat(FIGURE_4, system=GUMBEL)
    chat.say(ADDRESS)
    chat.update(edited(FIGURE_4, "200 Alester Ave", "7 rue d'Été , Apt_4"))
    text = chat.say("What is the address?").text
    assert "7 rue d'Été , Apt_4" in text and "Alester" not in text


def test_a_new_row_of_unseen_words_is_found():
    row = ("9 Quibble Mews", "0.4 km", "Pharmacy", "Zoë's Drugs & Co.", "light traffic")
    for message in ("address of the PHARMACY?", "what's the address of zoe’s drugs"):
        assert {row[0], row[3]} <= stated(ask(Table(FIGURE_4.columns, (*FIGURE_4.rows, row)), message))


def test_columns_may_come_in_any_order_case_and_spacing():
    table = Table(("TRAFFIC_INFO", " poi", "poiType", "distance", "address "), keeping(FIGURE_4, range(4, -1, -1)).rows)
    reply, usual = ask(table, ADDRESS), ask(FIGURE_4, ADDRESS)
    assert reply.text == usual.text
    assert [line[::-1] for line in reply.trace.columns.values] == list(usual.trace.columns.values)


def test_an_unknown_column_is_named_and_the_rest_still_answer():
    table = Table((*FIGURE_4.columns, "Rating"), tuple((*row, "4") for row in FIGURE_4.rows))
    reply = ask(table, ADDRESS, "How far is it?")
    assert "2 miles" in stated(reply) and 'not trained for the column "Rating"' in reply.text


def test_a_missing_column_is_admitted_only_when_it_is_wanted():
    reply = ask(keeping(FIGURE_4, range(4)), ADDRESS)
    assert "200 Alester Ave" in stated(reply) and "The table has no" not in reply.text
    assert "The table has no address" in ask(keeping(FIGURE_4, range(1, 5)), ADDRESS).text


def test_a_row_with_no_name_still_answers():
    for table in (keeping(FIGURE_4, [0, 1, 2, 4]), edited(FIGURE_4, "Valero", " ")):
        assert ask(table, ADDRESS).text == "That place is located at 200 Alester Ave."


def test_a_table_of_no_known_kind_gets_the_known_columns():
    reply = ask(Table(("Name", "Extension"), (("Kenji", "204"),)), "What's Kenji's extension?")
    assert reply.source == "none"
    assert all(part in reply.text for part in ("not trained", '"Extension"', "traffic info", "pricerange", "agenda"))


def test_today_is_the_day_that_the_table_says():
    reply = ask(edited(TABLES["weather"], "monday", "Thursday"), "What is the weather in Frostmere tomorrow?")
    assert Cell(1, "friday weather", "snow") in reply.cells and "Tuesday" not in reply.text


def test_a_reminder_repeats_the_users_own_words():
    reply = ask(TABLES["calendar"], "Set a reminder for pilates with Ottoline on Sunday at 5:30pm")
    assert all(part in reply.text for part in ("pilates", "Ottoline", "Sunday", "5:30pm"))


def test_a_large_table_is_searched_whole():
    rows = tuple(
        (f"{n} Long Rd", f"{3 + n % 50} miles", "gas station", f"Fuel {n}", "no traffic") for n in range(100_000)
    )
    table = Table(FIGURE_4.columns, rows + FIGURE_4.rows)
    assert "Valero" in stated(ask(table, "Where is the nearest gas station?"))
    reply = ask(table, "What's the address of Fuel 77777?")
    assert Cell(77777, "Address", "77777 Long Rd") in reply.cells
    assert len(reply.trace.rows.targets) == MAX_ROWS


@pytest.mark.parametrize(
    ("row", "user", "allowed"), [((), (), False), (("no", "traffic"), (), True), ((), ("no", "traffic"), True)]
)
def test_words_may_not_spell_another_rows_value(row, user, allowed):
    no, traffic = (search.Piece((word,), None, ()) for word in ("no", "traffic"))
    assert search.may_follow(search.Draft((no,)), traffic, (row,), frozenset(user), {("no", "traffic")}) is allowed


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(list(TABLES)), st.lists(st.text(max_size=20), min_size=1, max_size=4), st.integers(0, 999))
def test_any_text_gets_a_reply_from_one_row_with_a_whole_trace(sample, texts, seed):
    rng, source = random.Random(seed), TABLES[sample]
    rows = rng.sample(source.rows, rng.randint(0, 4))
    table = Table(source.columns, tuple(tuple(rng.choice([cell, cell, *texts]) for cell in row) for row in rows))
    history = [*texts[1:], f"{rng.choice(['', *SAMPLES[sample].questions])} {texts[0]}"]
    reply = catalog.load(GUMBEL).respond(history, Knowledge(table))
    trace = reply.trace
    assert reply.text and reply.text == "".join(token.text for token in trace.tokens)
    assert not any(mark in reply.text for mark in ("<unknown>", "<pad>", "<end>"))
    assert len(trace.columns.values) == len(trace.tokens)
    assert all(sum(line) < 1.001 for line in trace.columns.values)
    for cell in reply.cells:
        assert cell.row == max(zip(trace.rows.values[-1], trace.rows.targets, strict=True), key=lambda pair: pair[0])[1]
        assert table.rows[cell.row][table.columns.index(cell.column)] == cell.value
