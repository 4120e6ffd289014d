import json

import pytest

from tod_demo.core import InputError, Knowledge, Reply, ScoredSnippet
from tod_demo.corpora.dstc import Example
from tod_demo.evaluation import dstc


def predicted(source, ids, text=""):
    return dstc.record(None, Reply(text, source, tuple(ScoredSnippet(key, "", "", 0.0) for key in ids)))


def test_records_are_in_the_challenge_format():
    assert predicted("faq", ["inn/7/3", "bus/*/0"], "Yes.") == {
        "target": True,
        "knowledge": [{"domain": "inn", "entity_id": 7, "doc_id": 3}, {"domain": "bus", "entity_id": "*", "doc_id": 0}],
        "response": "Yes.",
    }


def test_scores_by_hand():
    seeking = Example(("?",), Knowledge(), True, ("inn/1/1",), "Dogs are welcome here, on leads.")
    other = Example(("?",), Knowledge(), False)
    records = [
        predicted("faq", ["inn/1/1"], "The dogs are welcome here!"),
        predicted("faq", ["inn/2/1", "inn/1/1"], "Dogs"),
        predicted("none", ["inn/1/1"]),
        predicted("none", []),
        predicted("faq", ["inn/1/1"]),
    ]
    figures = dstc.score([seeking] * 4 + [other], records)
    f1 = 2 * (2 / 3) * (2 / 4) / (2 / 3 + 2 / 4)
    expected = {
        "detection_precision": 2 / 3,
        "detection_recall": 2 / 4,
        "detection_f1": f1,
        "r_at_1": f1 * 1 / 2,
        "r_at_5": f1,
        "mrr_at_5": f1 * 1.5 / 2,
        "bleu_4": f1 * 0.60653066 / 2,  # all four words match, and the brevity penalty is exp(1 - 6/4)
        "rouge_l": f1 * (8 / 10 + 2 / 7) / 2,
        "selection_r_at_1": 2 / 4,
        "selection_r_at_5": 3 / 4,
        "selection_mrr_at_5": 2.5 / 4,
    }
    assert figures.pop("signature").startswith("dstc|")
    assert figures == pytest.approx({name: 100 * value for name, value in expected.items()})


def test_reading_a_split(tmp_path):
    files = {
        "knowledge.json": {"inn": {"7": {"name": "Elm", "docs": {"3": {"title": "Dogs?", "body": "Yes."}}}}},
        "val/logs.json": [[{"speaker": "U", "text": "Hi"}], [{"speaker": "U", "text": "Pets?"}]],
        "val/labels.json": [{"target": False}, predicted("faq", ["inn/7/3"], "Yes.")],
    }
    (tmp_path / "dstc9/val").mkdir(parents=True)
    for name, content in files.items():
        (tmp_path / "dstc9" / name).write_text(json.dumps(content))
    first, second = dstc.load(tmp_path, "dstc9", "val")
    assert (first.target, second.history, second.gold, second.domain) == (False, ("Pets?",), ("inn/7/3",), "inn")
    with pytest.raises(InputError, match=r'no split named "test"\. It has: val'):
        dstc.load(tmp_path, "dstc9", "test")
