"""From a right plan to the reply, word for word."""

import pytest

from tod_demo.core import Cell
from tod_demo.core.plan import Operation, Plan

SINGLE_TURNS = [
    ("how long is [tern|Boat=]", "one", {"ask": ["length_m"]}, "Tern's length is 7.5 m."),
    (
        "[petrel|Boat=] fee, place",
        "one",
        {"ask": ["Harbour", "Fee"]},
        "For Petrel, the harbour is North Quay and the fee is £950.",
    ),
    ("[ines o broin|Skipper=]", "one", {"ask": ["Boat"]}, "Petrel's skipper is Ines Ó Broin."),
    ("[m03|Mooring=]", "one", {"ask": ["Launched"]}, "Petrel was launched on 2 May 2011."),
    ("[petrle|Boat=]", "one", {"ask": ["Sleeps"]}, "Petrel sleeps 6. (I read “petrle” as Petrel.)"),
    ("[M-04|Mooring=]", "one", {"ask": ["Fee"]}, "I can't find “M-04” in the table."),
    ("[Tom Lund|Skipper=]", "one", {"ask": ["Fee"]}, "There is no boat whose skipper is Tom Lund."),
    ("[Mario|Skipper=]", "one", {"ask": ["Fee"]}, "I can't find “Mario”. Did you mean Maria Lund?"),
    ("[Gannet|Boat=]", "one", {"ask": ["Fee"]}, "I can't find “Gannet” in the table."),
    ("[great auk|Boat=]", "one", {"ask": ["Mooring"]}, "Great Auk's mooring is not given."),
    ("[auk|Boat=]", "one", {"ask": ["Fee"]}, "Two boats match: Little Auk and Great Auk. Which one do you mean?"),
    ("cheapest", "one", {"lowest": "Fee"}, "Little Auk has the lowest fee: £400."),
    ("[second|@] longest", "one", {"highest": "length_m"}, "Petrel has the second highest length: 11 m."),
    ("newest", "one", {"highest": "Launched"}, "Little Auk was launched on 30 June 2022, the latest."),
    ("under [1k|Fee<]", "list", {}, "Two boats match: Petrel (fee £950) and Little Auk (£400)."),
    ("over [40|length_m>] ft", "list", {}, "Great Auk's length is 14 m."),
    ("after [2019|Launched>]", "list", {}, "Little Auk was launched on 30 June 2022."),
    (
        "[two|Sleeps>=] to [six|Sleeps<=]",
        "count",
        {},
        "There are 2 boats that sleep at least two and that sleep at most six.",
    ),
    (
        "not [saltings|Harbour!]",
        "count",
        {"yes": ["Has toilet"]},
        "There is 1 boat that has toilet and whose harbour is other than Saltings.",
    ),
    ("dearer than [Tern|Fee>]", "list", {}, "Great Auk's fee is £2,000."),
    ("total", "sum", {"ask": ["Fee"]}, "The total fee is £4,550.50, over the four boats."),
    ("mean", "avg", {"ask": ["length_m"]}, "The average length is about 9.43 m, over the four boats."),
    ("[tern|Boat=] in [saltings|Harbour=]", "check", {}, "No, Tern's harbour is North Quay."),
    (
        "[tern|Boat=] longer than [petrel|Boat=]",
        "check",
        {"highest": "length_m"},
        "No, Petrel has the highest length of those: 11 m.",
    ),
    ("is [great auk|Boat=] longest", "check", {"highest": "length_m"}, "Yes, Great Auk has the highest length: 14 m."),
    ("harbours", "list", {"ask": ["Harbour"]}, "There are two harbours: North Quay and Saltings."),
    ("fee", "one", {"ask": ["Fee"]}, "Which boat do you mean?"),
    ("sell [tern|Boat=]", "act", {}, "I can't do that for Tern: I can only answer questions."),
]


@pytest.mark.parametrize(("message", "operation", "parts", "expected"), SINGLE_TURNS)
def test_single_turns(boats, message, operation, parts, expected):
    assert boats.say(message, operation, **parts).text == expected


def test_follow_ups_keep_the_row_or_the_question(boats):
    boats.say("fee for [tern|Boat=]", "one", ask=["Fee"])
    assert boats.say("and its skipper", "one", "focus", ask=["Skipper"]).text == "Tern's skipper is Maria Lund."
    assert boats.say("what about [petrel|Boat=]", "one", "again").text == "Petrel's skipper is Ines Ó Broin."
    boats.say("thanks", "thank")
    assert boats.say("no, the fee", "one", "again", ask=["Fee"]).text == "Petrel's fee is £950."


@pytest.mark.parametrize(("answer", "context"), [("the [great|Boat=] one", "again"), ("the [second|@]", "focus")])
def test_an_answer_to_which_one_finishes_the_question(boats, answer, context):
    boats.say("fee for the [auk|Boat=]", "one", ask=["Fee"])
    assert boats.say(answer, "one", context).text == "Great Auk's fee is £2,000."


def test_a_suggestion_is_used_only_once_accepted(boats):
    assert not boats.say("[Mario|Skipper=]'s fee", "one", ask=["Fee"]).text.count("£")
    assert boats.say("yes", "agree").text == "Tern's fee is £1,200.50."


def test_a_row_that_is_not_there_clears_the_focus(boats):
    boats.say("fee for [tern|Boat=]", "one", ask=["Fee"])
    boats.say("fee for [gannet|Boat=]", "one", ask=["Fee"])
    assert boats.say("and its skipper", "one", "focus", ask=["Skipper"]).text == "Which boat do you mean?"


def test_of_those_and_anything_else(boats):
    boats.say("in [saltings|Harbour=]", "count")
    assert boats.say("longest of those", "one", "focus", highest="length_m").cells[0].value == "Great Auk"
    assert boats.say("anything else", "more", "focus").cells[0].value == "Little Auk"
    assert boats.say("anything else", "more", "focus").text == "No, that's all of them."


def test_a_long_list_is_cut_and_goes_on(scripted):
    chat = scripted(["part", "bin"], [(f"P{number:03}", "A") for number in range(50)])
    first, second = chat.say("all", "list"), chat.say("more", "more", "focus")
    assert first.text.startswith("There are 50 parts: P000, ")
    assert first.text.endswith("P019 and 30 more.")
    assert second.cells[0] == Cell(20, "part", "P020")


def test_the_focus_is_the_row_that_the_earlier_reply_named(boats):
    boats.say("cheapest", "one", lowest="Fee")
    boats.history[-1] = "Tern is the cheapest."  # as it may have been before an edit
    assert boats.say("its skipper", "one", "focus", ask=["Skipper"]).text == "Tern's skipper is Maria Lund."


def test_a_line_of_totals_is_no_row(scripted):
    chat = scripted(["item", "cost"], [("rope", "1.234,50 €"), ("paint", "20,25 €"), ("Total", "1.254,75 €")])
    assert chat.say("dearest", "one", highest="cost").cells[0].value == "rope"
    assert "1.254,75 €" in chat.say("sum", "sum", ask=["cost"]).text


def test_dates_that_read_two_ways_are_refused_only_if_it_matters(scripted):
    chat = scripted(["job", "due"], [("mend", "03/04/2025"), ("paint", "04/03/2025"), ("sell", "01/01/2030")])
    assert chat.say("last", "one", highest="due").cells[0].value == "sell"
    assert "day or the month" in chat.say("first", "one", lowest="due").text


def test_mixed_currencies_are_not_added(scripted):
    chat = scripted(["item", "cost"], [("rope", "$5"), ("paint", "€7")])
    assert chat.say("sum", "sum", ask=["cost"]).text == "I can't add up “cost”: it mixes $ and €."


def test_the_trace_shows_each_step(boats):
    trace = boats.say("cheapest in [north quay|Harbour=]", "one", lowest="Fee").trace
    assert trace.understood == "harbour is North Quay; lowest fee"
    assert trace.rows.values == ((0.5, 0.5, 0, 0), (0, 1, 0, 0))
    assert len(trace.columns.values) == len(trace.tokens)


def test_a_yes_or_no_question_that_was_not_understood_gets_no_yes(boats):
    boats.say("fee for [tern|Boat=]", "one", ask=["Fee"])
    assert boats.say("is she seaworthy", "check", "focus").text.startswith("The table doesn't have that for Tern.")
    assert boats.say("any catamarans", "check").text.startswith("The table doesn't have that")


@pytest.mark.parametrize(
    ("message", "operation", "expected"),
    [
        ("how many in saltings", "count", "There are 2 boats whose harbour is Saltings."),
        ("[petrel|Boat=] got a toilet", "check", "No, Petrel does not have toilet."),
        ("[great|Boat=] [auk|Boat=] lenght", "one", "Great Auk's length is 14 m."),
    ],
)
def test_what_the_parser_overlooked_is_repaired(boats, message, operation, expected):
    assert boats.say(message, operation).text == expected


def test_who_else_shares_a_cell(boats):
    boats.say("fee for [tern|Boat=]", "one", ask=["Fee"])
    assert boats.say("what else is there", "more", "focus", ask=["Harbour"]).text == "Petrel's harbour is North Quay."


@pytest.mark.parametrize(
    ("message", "operation", "ask", "expected"),
    [
        ("any [fern|plant=] in stock", "check", [], "No, for Fern (012), the quantity in stock is 0."),
        ("what is out of stock", "list", [], "For Fern (012), the quantity in stock is 0."),
        ("suppliers", "list", ["supplier"], "There are two suppliers: GreenCo and Leaf Bros."),
        ("what is [007|sku=]", "one", ["sku"], "That is Ivy (007)."),
        ("[ivy|plant=] cost", "one", ["price"], "For Ivy (007), the price is TBC."),
        ("[leaf|supplier=] cost", "one", ["price"], "For Yucca (020, Leaf Bros), the price is 9."),
        ("[in the afternoon|watered=]", "count", [], "There are 2 plants that were watered in the afternoon."),
        ("[lunch|watered=]", "one", [], "I can't find “lunch” in the table."),
    ],
)
def test_a_stock_list(scripted, message, operation, ask, expected):
    lines = [
        "sku,plant,supplier,qty in stock,price,watered",
        "007,Ivy,GreenCo,4,TBC,09:00",
        "012,Fern,greenco,0,5,13:15",
    ]
    columns, *rows = (line.split(",") for line in [*lines, "020,Yucca,Leaf Bros,2,9,16:00"])
    assert scripted(columns, rows).say(message, operation, ask=ask).text == expected


def test_a_name_that_is_another_rows_cell_does_not_take_the_focus(scripted):
    chat = scripted(["name", "manager", "desk"], [("Ann", "Bob", "D1"), ("Bob", "Cy", "D2"), ("Cy", "", "D3")])
    chat.history = ["who should I ask?", "Try Ann, who reports to Bob."]
    chat.system.parser.plans["who should I ask?"] = Plan(Operation.MISSING)
    assert chat.say("her desk", "one", "focus", ask=["desk"]).text == "Ann's desk is D1."


def test_a_definite_question_tests_the_row_in_focus(boats):
    boats.say("fee for [tern|Boat=]", "one", ask=["Fee"])
    assert boats.say("is the boat in [saltings|Harbour=]", "one", "again").text == "No, Tern's harbour is North Quay."


def test_a_pronoun_for_a_row_that_was_not_found_is_not_taken_for_any_row(boats):
    boats.say("fee for [gannet|Boat=]", "one", ask=["Fee"])
    assert boats.say("does it have one", "check", "focus", yes=["Has toilet"]).text == "Which boat do you mean?"
    assert boats.say("[petrel|Boat=]", "one", "again").text == "No, Petrel does not have toilet."


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("which weren't launched since [2019|Launched>=]", {"Petrel", "Great Auk"}),
        ("which dont cost less than [1200|Fee<]", {"Tern", "Great Auk"}),
        ("I can't pay more than [950|Fee<=]", {"Petrel", "Little Auk"}),
        ("not sure which are over [10|length_m>]", {"Petrel", "Great Auk"}),
    ],
)
def test_a_negated_comparison_is_turned_round_once(boats, message, names):
    assert {cell.value for cell in boats.say(message, "list").cells if cell.column == "Boat"} == names
