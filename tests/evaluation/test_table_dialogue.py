import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tod_demo import catalog
from tod_demo.corpora.table_dialogue import natural
from tod_demo.evaluation import table_dialogue as protocol
from tod_demo.evaluation.published import tokenise

DATA = os.environ.get("TOD_DEMO_DATA")
needs_corpora = pytest.mark.skipif(DATA is None, reason="TOD_DEMO_DATA does not name the folder of corpora")

INVENTED = """#navigate#
0 1_miles no_traffic cafe poi bean_bar
0 bean_bar distance 1_miles
0 bean_bar address 4_elm_st
0 9_miles no_traffic cafe poi kit_s
0 kit_s distance 9_miles
0 kit_s address 8_oak_rd
1 find coffee	bean_bar is 1_miles away	['bean_bar', '1_miles']
2 what s the address ?	bean_bar is at 4_elm_st drive safely	['bean_bar', '4_elm_st']
3 thanks	you are very welcome	[]

#schedule#
0 lunch time 1pm
0 lunch time 2pm
0 lunch party sam
1 when is lunch	it is at 1pm	['1pm']
"""


@pytest.fixture
def examples(tmp_path):
    folder = tmp_path / "kvret" / "tokenised"
    folder.mkdir(parents=True)
    (folder / "dev.txt").write_text(INVENTED)
    (folder / "kvret_entities.json").write_text('{"poi": [{"poi": "Bean Bar"}, {"poi": "Kit_s"}], "date": ["friday"]}')
    original = '[{"dialogue": [{"data": {"utterance": "Bean Bar is at 4 Elm St. Drive safely."}}]}]'
    (folder.parent / "kvret_dev_public.json").write_text(original)
    return protocol.load(tmp_path, "incar", "dev")


def score(examples, *replies):
    return protocol.score(examples, [{"reply": reply} for reply in replies])


def test_systems_are_given_natural_text(examples):
    assert examples[2].history[2:] == ("what's the address?", "bean bar is at 4 elm st. drive safely", "thanks")
    assert examples[0].table.rows[1] == ("8 oak rd", "9 miles", "", "kit's", "")
    assert examples[3].table.rows == (("lunch", "1pm", "", "", "", ""), ("lunch", "2pm", "", "", "", "sam"))


def test_entity_f1_and_consistency_worked_by_hand(examples):
    scores = score(
        examples,
        "Bean Bar, Bean Bar is 1 miles away.",  # 2 right; consistent
        "Bean Bar is at 8 Oak Rd.",  # 1 right, 1 wrong, 1 missed; not consistent
        "Enjoy Kit's on Friday!",  # no gold: 2 wrong, but only when strict; not consistent
        "I cannot tell.",  # 1 missed
    )
    assert scores["entity_f1"] == 66.67  # 2 * 3 / (2 * 3 + 1 + 2)
    assert scores["strict_entity_f1"] == 54.55  # 2 * 3 / (2 * 3 + 3 + 2)
    assert (scores["consistency"], scores["consistency_recall"]) == (33.33, 50)
    assert [scores["domains"][name]["entity_f1"] for name in ("navigation", "calendar")] == [75, 0]


def test_bleu_worked_by_hand(examples):
    # Precisions 4/5, 3/4, 2/3 and 1/2, with a reply of 5 tokens for a reference of 6.
    expected = 100 * (1 / 5) ** (1 / 4) * 2.718282 ** (1 - 6 / 5)
    assert score(examples[1:2], "Bean Bar is at 4 Elm St. Bye.")["bleu"] == pytest.approx(expected, abs=0.01)


def test_the_longest_entity_wins_and_each_corpus_keeps_its_punctuation():
    lexicon = frozenset({"oak", "oak_inn", "z.z_1,_2_a.b"})
    text = "Don't go: Oak Inn’s at Z.Z 1, 2 A.B."
    assert tokenise(text, lexicon, "camrest") == ["do", "n't", "go", ":", "oak_inn", "'s", "at", "z.z_1,_2_a.b", "."]
    assert tokenise(text, lexicon, "incar") == ["don", "t", "go", ":", "oak_inn", "s", "at", "z.z_1,_2_a.b"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["kit_s", "4_elm_st", "a_._b_._cafe", "it s", "isn t", "go", ",", "?"]), max_size=8))
def test_tokenising_undoes_the_natural_form(parts):
    published = " ".join(parts)
    assert tokenise(natural(published), frozenset({"kit_s", "4_elm_st", "a_._b_._cafe"}), "incar") == published.split()


@needs_corpora
@pytest.mark.parametrize(("corpus", "turns"), [("incar", 777), ("camrest", 539)])
def test_the_references_score_full_marks(corpus, turns):
    examples = protocol.load(Path(DATA), corpus, "dev")
    scores = score(examples, *(example.reply for example in examples))
    assert scores["turns"] == turns and min(scores["strict_entity_f1"], scores["bleu"]) > 99.5


@needs_corpora
@pytest.mark.parametrize("name", ["kb-retriever-gumbel", "kb-retriever-distant", "open-kb"])
@pytest.mark.parametrize(("corpus", "entity_f1", "bleu"), [("incar", 60, 16), ("camrest", 62, 16)])
def test_the_shipped_weights_keep_their_scores(name, corpus, entity_f1, bleu):
    examples, system = protocol.load(Path(DATA), corpus, "dev")[:200], catalog.load(name)
    scores = score(examples, *(system.respond(example.history, example.knowledge).text for example in examples))
    assert scores["entity_f1"] > entity_f1 and scores["bleu"] > bleu
