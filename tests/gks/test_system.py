from dataclasses import replace

import pytest

from tod_demo import Chat
from tod_demo.core import Faq, Snippet
from tod_demo.corpora import faqs
from tod_demo.evaluation import dstc
from tod_demo.models.backbone import MINILM
from tod_demo.models.gks.embedder import Embedder

OLIVE_DOGS = "Yes, dogs are welcome on the terrace at Olive Lantern."
HERON_DOGS = "No, only assistance dogs may come into Saffron Heron."
CARDS = "All the restaurants take debit and credit cards."


def test_a_conversation(restaurants):
    chat = Chat(faq=restaurants, system="gks")
    assert chat.say("Can I bring my dog?").text.startswith("Which one do you mean: ")
    assert chat.say("olive lanturn").text == OLIVE_DOGS
    assert chat.say("What about Saffron Heron?").text == HERON_DOGS
    assert "15 free spaces" in chat.say("Where can I leave the car?").text
    assert chat.say("Do they take Visa?").text == CARDS
    reply = chat.say("Can I bring my dog to Jade Ferry?")
    assert (reply.text, reply.source) == ("The FAQ does not answer that for Jade Ferry.", "none")
    assert chat.say("Does the Ritz allow dogs?").text == "The FAQ does not answer that for Ritz."


def test_node_scores_are_a_distribution_with_the_answer_first(gks, restaurants):
    reply = gks.consult(["Are pets ok at Olive Lantern?"], restaurants).reply
    scores = [snippet.score for snippet in reply.snippets]
    assert (reply.source, reply.snippets[0].answer) == ("faq", reply.text)
    assert scores == sorted(scores, reverse=True) and sum(scores) == pytest.approx(1)
    assert {snippet.entity for snippet in reply.snippets} == {"Olive Lantern", ""}


@pytest.mark.parametrize(
    ("message", "entity", "text"),
    [
        ("Are dogs allowed?", "olive lantern", OLIVE_DOGS),
        ("Are dogs allowed at Saffron Heron?", "Olive Lantern", HERON_DOGS),
        ("Are dogs allowed?", "Olive Grove", "The FAQ does not answer that for Olive Grove."),
        ("Dogs at Olive Lantern Two?", "Olive Lantern Two", "The FAQ does not answer that for Olive Lantern Two."),
        ("Can I pay by card?", "Olive Grove", CARDS),
    ],
)
def test_consulting_about_a_row(gks, restaurants, message, entity, text):
    found = gks.consult(["Saffron Heron?", "It is in the north.", message], restaurants, entity)
    assert found.reply.text == text
    assert (found.confidence >= 0.5) == (found.reply.source == "faq")


def test_two_entities_named_together_are_asked_about(gks, restaurants):
    history = ["Any ideas?", "Olive Lantern or Saffron Heron.", "Are dogs allowed?"]
    assert gks.consult(history, restaurants).reply.text == "Which one do you mean: Olive Lantern or Saffron Heron?"


def test_the_domain_follows_the_conversation(gks):
    entries = [("Elm Lodge", "hotel"), ("Quillby Falls", "sight"), ("", "ferry")]
    faq = Faq(tuple(Snippet(kind, "Are dogs allowed?", f"Yes ({kind}).", name, kind) for name, kind in entries))
    chat = Chat(faq=faq, system="gks", history=["A hotel?", "Elm Lodge is free.", "What can I see?", "Quillby Falls."])
    assert chat.say("Can I bring my dog?").text == "Yes (sight)."
    assert chat.say("Can I take the dog on the ferry?").text == "Yes (ferry)."


def test_an_entity_overrides_a_general_entry(gks):
    faq = Faq(
        (Snippet("1", "Are dogs allowed?", "Yes, dogs are allowed."), Snippet("2", "Are dogs allowed?", "No.", "Elm"))
    )
    assert gks.consult(["Are dogs allowed at Elm?"], faq).reply.text == "No."
    assert gks.consult(["Are dogs allowed?"], faq, "Oak").reply.text == "Yes, dogs are allowed."


@pytest.mark.parametrize("message", ["?", "\N{DOG}", "word " * 400, "[SEP]"], ids=range(4))
def test_noise_gets_no_entry(gks, restaurants, message):
    assert gks.consult([message], restaurants).reply.source == "none"


def test_a_large_faq_is_embedded_lazily_and_an_edit_embeds_one_entry(gks, monkeypatch):
    embedded, encode = [], gks.embed._encode
    monkeypatch.setattr(gks.embed, "_encode", lambda texts: embedded.extend(texts) or encode(texts))
    filler = [Snippet(str(n), f"What is in crate {n}?", f"{n} bolts.") for n in range(5000)]
    entry = Snippet("x", "How do I descale the kettle?", "Boil vinegar in it.")
    assert gks.consult(["descaling my kettle"], Faq((*filler, entry))).reply.text == entry.answer
    assert len(embedded) < 200
    embedded.clear()
    edited = replace(entry, answer="Use citric acid.")
    assert gks.consult(["descaling my kettle"], Faq((*filler, edited))).reply.text == edited.answer
    assert embedded == ["How do I descale the kettle? Use citric acid."]


def test_the_cache_is_bounded():
    embed = Embedder(MINILM, capacity=2)
    assert len(embed(["a", "b", "c", "a"])) == 4
    assert len(embed._cache) == 2


def test_subjects_that_were_never_trained_on(gks):
    turns = [(example, gks.respond(example.history, example.knowledge)) for example in faqs.read("check")[:66]]
    right = [r.source == "faq" and r.snippets[0].id in e.gold for e, r in turns if e.target]
    declined = [reply.source == "none" for example, reply in turns if not example.target]
    assert sum(right) / len(right) >= 0.7
    assert sum(declined) / len(declined) >= 0.75


def test_shipped_weights_on_dstc9(gks, corpora):
    examples = [example for example in dstc.load(corpora, "dstc9", "val-dev") if example.target][:80]
    figures = dstc.score(examples, [dstc.record(e, gks.respond(e.history, e.knowledge)) for e in examples])
    assert figures["selection_r_at_1"] >= 90
    assert figures["selection_r_at_5"] >= 97
