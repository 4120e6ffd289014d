from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from tod_demo.core import InputError
from tod_demo.study import plan, preview
from tod_demo.study.design import make_design
from tod_demo.study.material import Item
from tod_demo.study.text import detokenise

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@quick
@given(st.integers(1, 30), st.integers(1, 5), st.integers(1, 4), st.integers(0, 5), st.integers(0, 99))
def test_each_output_has_k_raters_and_each_order_is_balanced(material, contexts, systems, k, spare, seed):
    items = material(contexts, "abcde"[:systems]).items
    orders = plan.orders(items, make_design({"annotators": k + spare, "ratings_per_output": k, "seed": seed}))
    assert Counter(number for order in orders for number in set(order)) == dict.fromkeys(range(len(items)), k)
    assert max(map(len, orders)) - min(map(len, orders)) <= systems
    for order in orders:
        rounds = [order[start : start + systems] for start in range(0, len(order), systems)]
        assert all(len({items[number].system for number in one}) == systems for one in rounds)


def test_the_papers_study_is_previewed(material):
    design = make_design({"annotators": 6, "checks": 5, "practice": 2})
    given = material(100, ["one", "two", "three", "four", "five"])
    found = preview.preview(given, design)
    assert (found["ratings"], found["workload"]) == (1500, [257, 257])
    items = plan.with_extras(given, design).items
    orders = plan.orders(items, design)
    assert {len(order) for order in orders} == {257} and len(set(map(tuple, orders))) == 6
    checks = [at for at, number in enumerate(orders[0]) if items[number].kind == "check"]
    assert checks[0] < 60 and checks[-1] > 200


def test_the_detectable_difference_is_found_four_times_in_five():
    difference = preview.detectable_difference(100, 5, make_design())
    spread = (preview.DIFFERENCE_VARIANCE + 2 * preview.RATER_VARIANCE / 3) ** 0.5
    p = stats.ttest_1samp(np.random.default_rng(0).normal(difference, spread, (4000, 100)), 0, axis=1).pvalue
    assert (p < 0.05 / 10).mean() == pytest.approx(0.8, abs=0.02)
    assert preview.detectable_difference(5, 50, make_design()) > preview.detectable_difference(50_000, 2, make_design())


def test_warnings_name_what_would_unblind_or_hinder(material):
    given = material(2, ["Mem2Seq", "GPT-4", "A"])
    given.items[1] = Item(0, "GPT-4", "As gpt 4, I have a view.")
    given.items[0], given.items[3] = Item(0, "Mem2Seq", "it is ."), Item(1, "Mem2Seq", "no .")
    del given.items[5]
    assert preview.preview(given, make_design())["warnings"] == [
        'Annotators would read the name "GPT-4" in context c0.',
        "Lower case alone would give away Mem2Seq. Consider showing every reply in lower case.",
        "A has no output for 1 of the contexts.",
        "There is no knowledge to check facts against in 2 of the contexts.",
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"annotators": 2}, "at least as many annotators"),
        ({"annotators": 10**9}, "at most 1000"),
        ({"annotators": ["a", "b", "A "]}, "same name"),
        ({"low": 0, "high": 10}, "2 to 10 points"),
        ({"criteria": [" "]}, "Criteria 1 name: A name needs"),
        ({"check": 2}, "Check: Extra"),
    ],
)
def test_a_bad_design_is_explained(change, message):
    with pytest.raises(InputError, match=message):
        make_design(change)


def test_anchors_for_another_scale_label_its_ends():
    design = make_design({"criteria": ["fluency", "charm"], "high": 3})
    assert list(map(design.anchors, design.criteria)) == [
        ["Cannot be understood", "", "No errors, and easy to read"],
        ["", "", ""],
    ]


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        ("it s at 200_alester_ave , 2_miles away", "It's at 200 alester ave, 2 miles away"),
        ("i do n't know . you 're welcome !", "I don't know. You're welcome!"),
        ("it costs $ 5 ( about 4.50 ) , or 10 % less", "It costs $5 (about 4.50), or 10% less"),
        ("iPhone users write to a_b@c.org, e.g. now.", "iPhone users write to a_b@c.org, e.g. now."),
        ("It is 5 m long and .5 m wide.", "It is 5 m long and .5 m wide."),
    ],
)
def test_tokenised_text_reads_like_any_other(raw, shown):
    assert detokenise(raw) == detokenise(shown) == shown


@quick
@given(st.text("abistdn_ .,?'($1", max_size=40))
def test_detokenising_changes_no_letter_or_digit(text):
    assert [c for c in detokenise(text).lower() if c.isalnum()] == [c for c in text if c.isalnum()]
