"""Routing, with the shipped FAQ networks and scripted plans, some of them wrong as the parser tends to be."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tod_demo.core import Faq, Snippet
from tod_demo.corpora import faqs
from tod_demo.models.gks.report import outcomes
from tod_demo.models.open_kb.faq.follow_up import lone_topic, says_only

ENTRIES = """Are pets allowed at Larch End?|Yes, up to two dogs.|Larch End
Are pets allowed at Millrace?|Only assistance animals.|Millrace
Where do I park at Millrace?|In the cobbled yard.|Millrace
Are pets allowed at Lodge Max?|Any pet is welcome.|Lodge Max
Are pets allowed at Lodge Mini?|It is too small for pets.|Lodge Mini
Where do I park at Lodge Max?|In the garage.|Lodge Max
Where do I park at Lodge Mini?|On the lane.|Lodge Mini
How much is it to hire a bike?|Bikes are £9 a day.|
How much is it to hire a canoe?|Canoes are £30 a day.|
Who do I tell if something breaks?|Ring the warden.|"""
FAQ = Faq(tuple(Snippet(str(n), *line.split("|")) for n, line in enumerate(ENTRIES.splitlines())))
COLUMNS = ["Cottage", "Village", "Price", "Owner"]
ROWS = [
    ["Larch End", "Elterby", "£640", "Mina Rao"],
    ["Millrace", "Harby", "£870", "Joe Birch"],
    ["Puffin View", "Sandwick", "£420", "Ann Dale"],
]


@pytest.fixture
def both(scripted):
    return scripted(COLUMNS, ROWS, FAQ)


@pytest.fixture
def alone(scripted):
    chat = scripted([], [], FAQ)
    return lambda message, operation="missing": chat.say(message, operation).text


def test_the_row_in_focus_is_shared(both):
    assert both.say("price of [Larch End|Cottage=]", "one", ask=["Price"]).source == "table"
    assert both.say("can I bring my spaniel", "missing", "focus").text == "Yes, up to two dogs."
    assert both.say("thanks", "thank").text == "You're welcome!"
    assert both.say("what about [Millrace|Cottage=]?", "one", "again").text == "Only assistance animals."
    assert [cell.value for cell in both.say("who owns it", "one", "focus", ask=["Owner"]).cells][-1] == "Joe Birch"


def test_a_sure_entry_beats_a_column_that_no_word_supports(both):
    reply = both.say("where do we leave the car at [Millrace|Cottage=]", "one", ask=["Village"])
    assert (reply.text, reply.source, reply.snippets[0].answer) == ("In the cobbled yard.", "faq", reply.text)
    scores = [snippet.score for snippet in reply.snippets]
    assert scores == sorted(scores, reverse=True) and sum(scores) == pytest.approx(1)


@pytest.mark.parametrize(
    ("message", "operation", "asked", "cell"),
    [
        ("where is [Millrace|Cottage=]", "one", ["Village"], "Harby"),
        ("how much is [Millrace|Cottage=]", "one", ["Price"], "£870"),
        ("tell me about [Millrace|Cottage=]", "describe", [], "Joe Birch"),
        ("and the price?", "one", ["Price"], "£640"),
    ],
)
def test_the_table_keeps_its_turns_after_an_faq_answer(both, message, operation, asked, cell):
    both.say("are dogs allowed at [Larch End|Cottage=]", "missing")
    assert cell in both.say(message, operation, ask=asked).text


def test_the_faq_is_not_asked_when_every_word_is_accounted_for(both, monkeypatch):
    monkeypatch.setattr(both.system.router.adviser, "consult", None)
    assert "£870" in both.say("what does [Millrace|Cottage=] cost", "one", ask=["Price"]).text


@pytest.mark.parametrize(
    ("message", "operation", "asked", "missing"),
    [
        ("is there a sauna", "missing", [], "that for Millrace"),
        ("is it haunted", "check", [], "that for Millrace"),
        ("are pets allowed at [Puffin View|Cottage=]", "missing", [], "that for Puffin View"),
        ("where do I park at [Larch End|Cottage=]", "one", ["Village"], "that for Larch End"),
        ("are pets allowed at [rookery|Cottage=]", "missing", [], "“rookery”"),
    ],
)
def test_what_neither_holds(both, message, operation, asked, missing):
    both.say("price of [Millrace|Cottage=]", "one", ask=["Price"])
    reply = both.say(message, operation, ask=asked)
    assert (reply.text, reply.source) == (f"I can't find {missing} in the table or the FAQ.", "none")


def test_an_entity_that_only_the_faq_has_takes_the_focus(both):
    both.say("price of [Millrace|Cottage=]", "one", ask=["Price"])
    assert both.say("are pets allowed at [Lodge Max|Cottage=]", "missing").text == "Any pet is welcome."
    assert both.say("where can I park", "missing", "focus").text == "In the garage."


@pytest.mark.parametrize("correction", ["sorry, mine's the mini", "not the Max, the Mini", "mini, not lodge max"])
def test_a_correction_repeats_the_question_and_lasts(alone, correction):
    assert alone("can I bring a cat to lodge max") == "Any pet is welcome."
    assert alone(correction, "decline") == "It is too small for pets."
    assert alone("where can I park") == "On the lane."


def test_naming_the_entity_when_asked(alone):
    assert alone("are dogs allowed").startswith("Which one do you mean: ")
    assert alone("millrace") == "Only assistance animals."


def test_another_topic_repeats_the_question(alone):
    assert alone("what does bike hire cost") == "Bikes are £9 a day."
    assert alone("and tents?") == "The FAQ does not answer that."
    assert alone("what about canoes") == "Canoes are £30 a day."


@pytest.mark.parametrize("operation", ["help", "act", "missing", "one", "list", "count", "check", "more", "greet"])
def test_an_faq_alone_never_speaks_of_a_table(alone, operation):
    assert "table" not in alone("what else is there", operation)


def test_an_edited_answer_shows_at_once(both):
    for price in ("£9", "£12"):
        both.faq = Faq((Snippet("1", "How much is it to hire a bike?", price),))
        assert both.say("cost of renting a bicycle", "missing").text == price


@pytest.mark.parametrize(
    ("message", "topic"),
    [("and dvds?", "dvds"), ("OK, what about for kids", "for kids"), ("and how old is she", ""), ("android?", "")],
)
def test_lone_topic(message, topic):
    assert lone_topic(message) == topic


@pytest.mark.parametrize(
    ("message", "alone"),
    [("oops, mine is the Elm", True), ("how about Elm?", True), ("where is Elm", False), ("tell me about Elm", False)],
)
def test_says_only(message, alone):
    assert says_only(message, "Elm") == alone


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["and", "what about", "mini", "?", "pets", "\N{DOG}", "42", "İ"]), min_size=1))
def test_any_follow_up_gets_no_other_entity_s_answer(adviser, words):
    history = ["pets at Millrace?", "Only assistance animals.", " ".join(words)]
    found = adviser.follow_up(history, FAQ, None, "") or adviser.advise(history, FAQ, None)
    if found.reply.source == "faq":
        assert found.reply.snippets[0].entity in ("", "Millrace", "Lodge Mini" * ("mini" in words))


@pytest.fixture(scope="module")
def adviser(scripted):
    return scripted([], []).system.router.adviser


def test_subjects_that_nothing_was_fitted_on(adviser):
    counts = outcomes(adviser, faqs.read("check")[:66])  # 42 answerable, 24 not
    assert counts["answerable, right"] >= 31
    assert counts["unanswerable, declined"] >= 19
