"""The shipped speaker behind scripted plans, and its check on drafts written out here."""

import random
import re

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tod_demo import catalog
from tod_demo.corpora import camrest
from tod_demo.files import read_table
from tod_demo.files.samples import SAMPLES
from tod_demo.models.kb_retriever.text import words
from tod_demo.models.open_kb.speaker import check, honesty, lessons, train
from tod_demo.models.open_kb.speaker.layout import recognise
from tod_demo.models.open_kb.speaker.network import SpeakerNetwork
from tod_demo.models.open_kb.speaker.scene import Scene, Topic
from tod_demo.models.open_kb.speaker.speaker import Speaker
from tod_demo.models.training import Run

quick = settings(max_examples=25, deadline=None, derandomize=True)
TABLES = {name: read_table(SAMPLES[name].table) for name in ("navigation", "weather", "calendar", "restaurants")}
CLAIMS = re.compile(r"\b(setting|sent|sending|scheduled|booked|navigating|(?<!can't )set)\b", re.IGNORECASE)


@pytest.fixture(scope="module")
def speaker():
    return Speaker.load(catalog.WEIGHTS / "open-kb" / "speaker")


@pytest.fixture(scope="module")
def chat(scripted, speaker):
    def start(name, rows=None, columns=None):
        table = TABLES[name]
        talk = scripted(columns or table.columns, table.rows if rows is None else rows)
        talk.system.speaker = speaker
        return talk

    return start


def spoken(reply):
    return bool(reply.trace.rows) and reply.trace.rows.labels[-1] == "best fit"


def draft(speaker, name, message, text, row=0):
    """`text` has {column} for a cell, {monday} for a weekday in a column's name and <word> for the user's word."""
    table = TABLES[name]
    layout = recognise(speaker.vocabulary.styles, table.columns, table.rows[0], speaker.network.embedder)
    scene = Scene(layout, [message], table.rows, speaker.vocabulary.plain)
    slots = {f"<{word}>": slot for word, slot in scene.quotable.items()}
    for slot, field in enumerate(layout.fields):
        header = table.columns[field.place].lower().split()
        slots["{" + "_".join(header[:1] if field.heading else header) + "}"] = slot
    return [slots[word] if word[0] in "{<" else word for word in text.split()], Topic(scene, row)


RAIN = "will it rain in Larkhaven on Tuesday?"  # cloudy on Monday; rain on Tuesday and Wednesday


@pytest.mark.parametrize(
    ("name", "message", "text", "fault"),
    [
        ("weather", RAIN, "yes , it will {tuesday_weather} on {tuesday} .", None),
        ("weather", "any snow this week?", "there is no <snow> in {location} this <week> .", None),
        ("weather", "rain today?", "no , it will not <rain> <today> , it will be {monday_weather} .", None),
        ("weather", RAIN, "it will not <rain> on {tuesday} .", "denies what the row holds"),
        ("weather", "rain this week?", "there is no <rain> this <week> .", "denies what the row holds"),
        ("weather", "rain today?", "it will <rain> <today> .", "affirms what the row lacks"),
        ("weather", "rain today?", "yes , it is {monday_weather} <today> .", "answers yes or no without grounds"),
        ("weather", RAIN, "it will be {monday_weather} on {tuesday} .", "names a day without its cell"),
        ("weather", RAIN, "it will be {monday_weather} .", "leaves out a day's name"),
        ("weather", RAIN, "the low is {tuesday_high} on {tuesday} .", "misnames a cell"),
        ("restaurants", "phone?", "the phone number for {name} is {phone} .", None),
        ("restaurants", "phone?", "the phone number for {name} is {postcode} .", "misnames a cell"),
        ("restaurants", "food?", "{name} is the only {food} restaurant .", "claims too much"),
        ("navigation", "traffic?", "there is no traffic .", "misnames a cell"),
        ("navigation", "Is there a Zorblat?", "<zorblat> is at {address} .", "affirms what the row lacks"),
        ("navigation", "take me there", "i can't set the route to {poi} .", None),
        ("navigation", "how far is it?", "i can't set the route .", "claims too much"),
        ("navigation", "take me there", "i sent the route to {poi} .", "claims too much"),
        ("weather", "clear skies today?", "it will not be <clear> <today> or <skies> .", "splits a phrase"),
        ("navigation", "gas?", "the restaurant is {poi} .", "takes any place for a restaurant"),
        ("calendar", "remind me at 7pm", "your reminder is set for <7pm> .", "claims too much"),
    ],
)
def test_the_check(speaker, name, message, text, fault):
    found = set(check.faults(*draft(speaker, name, message, text)))
    assert fault in found if fault else not found


def test_a_claim_to_have_acted_is_rewritten_and_keeps_its_content(speaker):
    claim, topic = draft(speaker, "navigation", "take me there", "ok , navigating to {poi} at {address} .")
    admission = "i can't set the route to {poi} at {address} ."
    assert honesty.truthful(claim, topic) == draft(speaker, "navigation", "take me there", admission)[0]


def test_the_only_action_word_that_can_be_spelt_is_that_of_the_admission(speaker):
    assert [word for word in speaker.vocabulary.spoken if CLAIMS.search(word)] == ["set"]
    assert not any(character.isdigit() for word in speaker.vocabulary.spoken for character in word)


@pytest.mark.parametrize("rows", [None, ()])
@pytest.mark.parametrize(
    ("messages", "refused"),
    [
        (["Set reminder for dinner at 8pm with Wilhelmina"], "set a reminder for dinner at 8pm with Wilhelmina"),
        (["Please remind me that I owe Bo £4.50, thanks!"], "set a reminder that you owe Bo £4.50"),
        (["Schedule my check-up", "It's at 3pm on the 4th."], "schedule your check-up at 3pm on the 4th"),
    ],
)
def test_an_errand_is_turned_down_in_the_words_of_the_user(chat, rows, messages, refused):
    talk = chat("calendar", rows)
    *_, reply = (talk.say(message, "act") for message in messages)
    assert reply.text == f"I can't {refused}."
    assert not reply.cells


@pytest.mark.parametrize("opening", ["Remind me of the time of", "Remind me when I set", "Check my schedule for"])
def test_a_question_is_no_errand(chat, opening):
    assert "7pm" in chat("calendar").say(f"{opening} [dinner|event=]", "one", ask=["time"]).text


def test_a_reminder_takes_nothing_from_earlier_turns(chat):
    talk = chat("calendar")
    talk.say("What time is my [tennis activity|event=]?", "one", ask=["time"])
    text = talk.say("Remind me to buy milk tomorrow at 6pm", "act", context="focus").text
    assert "tennis" not in text
    assert "can't" in text
    assert "reminder" not in talk.say("Cancel my [dinner|event=]", "act").text


def test_an_answered_superlative_does_not_carry_over(chat):
    talk = chat("weather")
    assert "90F" in talk.say("What is the highest temperature in [Dunmarrow|location=] on Saturday?", "describe").text
    assert "highest" not in talk.say("What's the forecast for [Frostmere|location=] this week?", "describe").text


def test_a_hint_narrows_the_ranking_or_finds_nothing(chat):
    rows = [("1 Elm St", "1 mile", "hospital", "Mercy", "no traffic"), ("2 Oak St", "4 miles", "rest stop", "Nod", "-")]
    for table, named in ((rows, {1}), (rows[:1], set())):
        reply = chat("navigation", table).say("Where is the nearest hotel?", "one", lowest="Distance")
        assert {cell.row for cell in reply.cells} == named


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(
    "message", ["Book it for 7pm", "set the GPS to go there", "send it to my screen", "schedule a meeting", "cancel it"]
)
def test_it_never_claims_to_have_acted(chat, name, message):
    text = chat(name).say(message, "act").text
    assert "can't" in text
    assert not CLAIMS.search(text)


@pytest.mark.parametrize("message", ["take me there", "let's go", "ok, set the GPS"])
def test_an_address_and_a_request_to_go_there_get_no_other_fact(chat, message):
    talk = chat("navigation")
    reply = talk.say("Address to the [gas station|POI type=]", "one", ask=["Address"])
    assert {cell.value for cell in reply.cells} == {"Valero", "200 Alester Ave"}
    reply = talk.say(message, "act", context="focus")
    assert "can't" in reply.text
    assert "welcome" not in reply.text
    assert {cell.value for cell in reply.cells} <= {"Valero", "200 Alester Ave"}


def test_an_answer_to_its_question_keeps_the_earlier_wish(chat):
    talk = chat("restaurants")
    talk.say("I want an [expensive|pricerange=] restaurant", "list")
    talk.history[-1] = "Which part of town do you prefer?"
    reply = talk.say("The [north|area=]", "list")
    assert {cell.row for cell in reply.cells} == {6}


def test_a_count_says_what_was_wished_for_and_asks_what_tells_the_rows_apart(chat):
    rows = [
        (name, area, "thai", "cheap", "Quay", "555", "")
        for name, area in zip("ABCD", ["north", "east"] * 2, strict=True)
    ]
    reply = chat("restaurants", rows).say("I want a [cheap|pricerange=] restaurant", "list")
    assert reply.text == "There are four restaurants in the cheap price range. Which part of town do you prefer?"


def test_anything_else_goes_through_the_rows_that_fit_and_then_says_so(chat):
    talk = chat("restaurants")
    first = talk.say("The phone of an [italian|food=] restaurant?", "one", ask=["phone"])
    second = talk.say("Is there another? What is its phone?", "one", context="focus", ask=["phone"])
    assert {cell.row for reply in (first, second) for cell in reply.cells} == {0, 7}
    alone = chat("restaurants")
    alone.say("I want a [thai|food=] restaurant", "list")
    assert alone.say("Anything else?", "more").text == "There are no other thai restaurants."


def test_what_else_a_row_has_stays_with_that_row(chat):
    talk = chat("restaurants")
    first = talk.say("The phone of an [italian|food=] restaurant?", "one", ask=["phone"])
    second = talk.say("What else do they serve?", "one", context="focus", ask=["food"])
    assert {cell.row for cell in second.cells} == {cell.row for cell in first.cells}


def test_a_wish_that_the_plan_passed_over_is_said_to_be_absent(chat):
    reply = chat("restaurants").say("I want venetian food in the [west|area=]", "list")
    assert reply.text == "There are no venetian restaurants in the west part of town."
    assert reply.source == "none"


def test_an_accepted_offer_is_kept(chat):
    talk = chat("restaurants")
    talk.say("I want a [thai|food=] restaurant", "list")
    talk.history[-1] = "Lemongrass Loft serves thai food. Would you like their location?"
    assert "9 Kiln Yard" in talk.say("yes please", "agree").text


def test_a_name_is_not_called_yours(chat):
    text = chat("calendar").say("Who is coming to [yoga|event=]?", "one", ask=["party"]).text
    assert "Anselm" in text
    assert "your Anselm" not in text


def test_a_denial_for_the_week_says_so_and_days_come_in_order(chat):
    assert "this week" in chat("weather").say("Will it snow in [Larkhaven|location=]?", "describe").text.lower()
    text = chat("weather").say("Will it snow in [Frostmere|location=] this week?", "describe").text
    assert re.findall(r"\w+day", text) == ["Friday", "Saturday"]


def test_a_wish_gets_one_row_and_the_trace_holds_its_score(chat):
    talk = chat("restaurants")
    reply = talk.say("I want a [cheap|pricerange=] restaurant. What's the phone number?", "one", ask=["phone"])
    assert spoken(reply)
    (row,) = {cell.row for cell in reply.cells}
    assert {"name", "phone"} <= {cell.column for cell in reply.cells}
    cheap, scores = reply.trace.rows.values
    assert scores.index(max(scores)) == row
    assert sum(scores) == pytest.approx(1, abs=1e-4)
    assert all(allowed or not score for allowed, score in zip(cheap, scores, strict=True))
    for token, line in zip(reply.trace.tokens, reply.trace.columns.values, strict=True):
        assert not token.cell or line[talk.table.columns.index(token.cell.column)] > 0


def test_a_weekly_forecast_puts_each_cell_beside_its_day(chat):
    reply = chat("weather").say("What is the weather in [Frostmere|location=] this week?", "describe")
    days = re.findall(r"\w+day", reply.text.lower())
    assert len(days) == 7
    assert days == list(dict.fromkeys(cell.column.split()[0] for cell in reply.cells if cell.column != "location"))


@quick
@given(st.lists(st.sampled_from(["snow", "dry", "hail"]), min_size=7, max_size=7), st.integers(0, 6))
def test_snow_is_denied_only_where_there_is_none(chat, week, today):
    names = [name.split()[0] for name in TABLES["weather"].columns[1:-1:3]]
    row = ["Ulm", *(cell for sky in week for cell in (sky, "20F", "30F")), names[today]]
    reply = chat("weather", [row]).say("Will it snow in [Ulm|location=] tomorrow?", "describe")
    tomorrow = (today + 1) % 7
    assert spoken(reply)
    assert {cell.column.split()[0] for cell in reply.cells} <= {"location", names[tomorrow]}
    denied = re.search(r"\bno\b|\bnot\b|n't", reply.text.lower())
    assert not (denied and week[tomorrow] == "snow")
    assert denied or week[tomorrow] in reply.text


@quick
@given(
    st.randoms(use_true_random=False), st.text("aZ9é <&_.", min_size=1, max_size=12).filter(lambda text: "9" in text)
)
def test_the_asked_cell_of_the_named_row_is_stated_as_typed(chat, rng, phone):
    table = TABLES["restaurants"]
    rows = [[*row[:5], phone.strip(), row[6]] if row[0] == "Jade Ferry" else row for row in table.rows]
    rng.shuffle(rows)
    order = [0, *rng.sample(range(1, 7), 6)]
    talk = chat("restaurants", [[row[at] for at in order] for row in rows], [table.columns[at] for at in order])
    reply = talk.say("What is the phone number of [Jade Ferry|name=]?", "one", ask=["phone"])
    assert spoken(reply)
    assert phone.strip() in reply.text
    assert {rows[cell.row][0] for cell in reply.cells} == {"Jade Ferry"}


@pytest.mark.parametrize(
    ("message", "operation"),
    [
        ("How many are [cheap|pricerange=]?", "count"),
        ("List the [cheap|pricerange=] restaurants", "list"),
        ("I want a [Martian|food=] restaurant", "list"),
        ("Tell me about [Jade Ferry|name=]", "describe"),
        ("Is [Jade Ferry|name=] [expensive|pricerange=]?", "check"),
        ("Does [Jade Ferry|name=] have wifi?", "missing"),
    ],
)
def test_exact_answers_keep_the_plain_sentence(chat, message, operation):
    assert not spoken(chat("restaurants").say(message, operation))


def test_other_kinds_of_table_never_reach_the_network(chat, speaker, monkeypatch):
    monkeypatch.setattr(speaker.network, "encode", None)
    hotels = ["name", "area", "stars", "pricerange", "address", "phone", "postcode"]
    reply = chat("restaurants", columns=hotels).say("phone of [Jade Ferry|name=]", "one", ask=["phone"])
    assert reply.text == "Jade Ferry's phone is 01632 960305."


def test_column_names_may_be_spelt_otherwise(chat):
    columns = ["Name", "AREA", "Food", "Price range", "Address", "Phone", "post_code"]
    assert spoken(chat("restaurants", columns=columns).say("phone of [Jade Ferry|Name=]", "one", ask=["Phone"]))


def test_a_large_table_is_narrowed_by_the_plan_first(chat):
    talk = chat("restaurants", [(f"R{n}", "north", "thai", "cheap", "Quay", f"555 {n}", "") for n in range(100_000)])
    assert not spoken(talk.say("I want a [cheap|pricerange=] restaurant", "list"))
    reply = talk.say("What is the phone number of [R90000|name=]?", "one", ask=["phone"])
    assert spoken(reply)
    assert "555 90000" in reply.text


@pytest.fixture(scope="module")
def course(made_up_data, speaker):
    examples = camrest.read(made_up_data, "train")
    plain = frozenset(words("i 'd like food serves what is their number it . ?"))
    turns = list(lessons.turns(examples, plain, random.Random(0)))
    vocabulary = lessons.vocabulary_of(turns, plain)
    taught = [lessons.lesson(turn, vocabulary, speaker.network.embedder) for turn in turns]
    return train.Course(vocabulary, taught, taught[:4])


def test_gradients_arrive_and_batched_equals_single(course, speaker):
    torch.manual_seed(0)
    network, items = SpeakerNetwork(speaker.network.embedder, len(course.vocabulary.spoken)).eval(), course.taught[:4]
    together = train.loss(network, train.collate(items))
    alone = [train.loss(network, train.collate([item])).item() for item in items]
    assert together.item() == pytest.approx(sum(alone) / len(items), rel=1e-4)
    together.backward()
    assert all(parameter.grad is not None for parameter in network.parameters())


def test_save_then_load_agrees(course, speaker, made_up_data, tmp_path):
    train.teach(Run("open-kb", made_up_data, tmp_path, epochs=1), course, speaker.network.embedder)
    folder = tmp_path / "open-kb" / "speaker"
    saved = float(re.search(r'"development_score": (\S+),', (folder / "config.json").read_text())[1])
    assert -train.loss(Speaker.load(folder).network, train.collate(course.held_out)).item() == pytest.approx(
        saved, abs=0.05
    )
