import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tod_demo.core import Faq, Snippet
from tod_demo.models.gks.index import Index
from tod_demo.models.gks.masking import mask
from tod_demo.models.gks.tracking import question, stranger, track

NAMES = (
    "Olive Lantern",
    "Saffron Heron",
    "The Copper Thistle",
    "Quillby Guest House",
    "Café Brûlé",
    "Dock 39",
    "db-02",
    "Premium Plan A",
    "Larkhaven Inn, a Verrin Hotel",
)


@pytest.fixture(scope="module")
def index(gks):
    return Index(Faq(tuple(Snippet(name, "Parking?", "Yes.", name) for name in NAMES)), gks.embed.familiarity)


def focus(history, index):
    return next((sighting.scope.entity for sighting in track(history, index)), None)


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ("parking at OLIVE LANTERN?", "Olive Lantern"),
        ("what is olive lantern's policy", "Olive Lantern"),
        ("does safron herron deliver", "Saffron Heron"),
        ("does saffron deliver", "Saffron Heron"),
        ("is there music at the Thistle?", "The Copper Thistle"),
        ("the quillby guesthouse please", "Quillby Guest House"),
        ("is quill bee guest house open", "Quillby Guest House"),
        ("cafe brule", "Café Brûlé"),
        ("uhh dock umm thirty nine", "Dock 39"),
        ("who owns DB02?", "db-02"),
        ("we liked larkhaven inn", "Larkhaven Inn, a Verrin Hotel"),
        ("who owns db-03?", None),
        ("is dock 38 open?", None),
        ("what is in Premium Plan B?", None),
        ("is it a guest house?", None),
        ("is it on Quillby Road?", None),
    ],
)
def test_names(index, message, name):
    assert focus([message], index) == name


@pytest.mark.parametrize(
    ("history", "name"),
    [
        (["Olive Lantern?", "It is full. Try Saffron Heron.", "Is there parking?"], "Saffron Heron"),
        (["Saffron Heron?", "Sure.", "Do they cook with olive oil?"], "Saffron Heron"),
        (["Hello", "Saffron Heron is near Dock 39.", "Is there parking?"], "Saffron Heron"),
        (["Anything near Dock 39?", "For Dock 39 I recommend Café Brûlé.", "Parking?"], "Café Brûlé"),
        (["Can I smoke in Dock 39?", "Yes.", "Is there parking?"], "Dock 39"),
        (["Dock 39?", "Sure.", "What about the Ritz?", "No idea.", "Is there parking?"], None),
    ],
)
def test_the_focus_follows_the_conversation(index, history, name):
    assert focus(history, index) == name


def test_strangers(index):
    assert stranger("Does Olive Garden have parking?", index) == "Olive Garden"
    assert stranger("Does Olive Lantern take Visa?", index) == ""
    assert stranger("who owns db-03", index) == "db-03"
    assert stranger("what is in Premium Plan B", index) == "Premium Plan B"
    assert stranger("Is Parking free?", index) == ""


def test_a_bare_name_repeats_the_question(index):
    assert question(["Is there parking?", "Which?", "Dock 39", "Yes.", "and saffron?"], index) == "Is there parking?"


def test_a_town_in_many_names_is_none_of_them(gks):
    names = [f"{name} Port Selwick" for name in ("W", "Elm", "Oak", "Yew", "Fir", "Ash")]
    index = Index(Faq(tuple(Snippet(name, "Parking?", "Yes.", name) for name in names)), gks.embed.familiarity)
    assert focus(["a trip to port selwick"], index) is None


def test_masking():
    assert mask("Is the QUILLBY guesthouse a quiet house?", "Quillby Guest House") == "Is it a quiet house?"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=30), st.sampled_from(NAMES))
def test_a_whole_name_is_found_after_any_text(index, noise, name):
    assert name in [sighting.scope.entity for sighting in track([f"{noise}. Tell me of {name}."], index)]
