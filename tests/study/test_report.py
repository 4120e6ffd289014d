import csv
import io
import json
import os
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tod_demo.core import InputError
from tod_demo.study.analysis import agreement, interval
from tod_demo.study.formats import FILES
from tod_demo.study.report import of_file

STATISTICS = ("systems", "means", "scores", "tests", "alpha", "agreement")


@pytest.fixture
def report(tmp_path):
    def report(*rows, header="context,system,criterion,score,rater"):
        (tmp_path / "given.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
        return of_file(tmp_path / "given.csv")

    return report


def test_intervals_and_tests_agree_with_sums_done_by_hand(report):
    given = {"a": [(5, 5), (4, 4), (3, 3)], "b": [(4, 4), (2, 2), (0, 0)], "c": [(5, 5), (4, 4), (3, 3)]}
    rows = [f"{c},{s},q,{x}" for s, contexts in given.items() for c, pair in enumerate(contexts) for x in pair]
    figures = report(*rows).figures
    assert figures["scores"]["a"]["q"]["high"] == pytest.approx(4 + 4.302653 / 3**0.5)  # three clusters, with SD 1
    p = 1 - (12 / 14) ** 0.5  # differences 1, 2, 3: t squared is 12, with two degrees of freedom
    assert [(t["better"], t["worse"], t["difference"]) for t in figures["tests"]["q"]] == [
        ("a", "b", 2),
        ("c", "b", 2),
        ("a", "c", 0),
    ]
    assert [t["p_holm"] for t in figures["tests"]["q"]] == pytest.approx([3 * p, 3 * p, 1])
    assert figures["annotators"] == {} and figures["alpha"] == {"q": 1}


def test_alpha_is_that_of_krippendorffs_worked_example():
    coders = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    rows = [(unit, "s", float(x)) for line in coders for unit, x in enumerate(line) if x != "."]
    found = agreement(pd.DataFrame(rows, columns=["context", "system", "score"]))
    assert found == {"alpha": pytest.approx(0.815, abs=0.001), "outputs": 11, "ratings": 40}


def test_intervals_cover_the_true_mean_though_a_contexts_ratings_agree():
    rng, contexts, covered = np.random.default_rng(0), pd.Series(np.arange(100).repeat(3)), 0
    for _ in range(1000):
        scores = (3 + rng.normal(size=100).repeat(3) + rng.normal(0, 0.7, 300)).round().clip(1, 5)
        low, high = interval(pd.Series(scores), contexts)
        covered += low <= 3 <= high
    assert 935 <= covered <= 965


def test_what_cannot_be_computed_is_left_empty(report):
    made = report("1,a,q,5,x", "1,a,q,5,y", "2,b,r,3,x", "3,b,r,,x")
    figures = json.loads(FILES["report.json"](made))
    assert figures["alpha"] == {"q": None, "r": None} and figures["scores"]["a"]["q"]["low"] is None
    assert figures["tests"] == {"q": [], "r": []} and figures["missing"] == {"a": ["2"], "b": ["1"]}
    assert "no score (1)" in figures["methods"] and all(write(made) for write in FILES.values())
    same = report("1,a,q,5", "2,a,q,5", "1,b,q,4", "2,b,q,4").figures
    assert same["tests"]["q"][0]["p"] == 0.5


def test_a_name_is_the_same_however_its_accents_are_stored(report):
    assert report("1,b\u00e9ta,q,5", "2,be\u0301ta,q,3").figures["means"] == {"b\u00e9ta": {"q": 4}}


def test_leniency_and_the_ranking_without_each_rater(report):
    scores = {"x": (3, 4), "y": (3, 4), "z": (5, 1)}
    figures = report(*(f"1,{s},q,{pair[i]},{r}" for r, pair in scores.items() for i, s in enumerate("ab"))).figures
    found = {name: (rater["leniency"], rater["ranking_holds"]) for name, rater in figures["annotators"].items()}
    assert found == {"x": (0.25, True), "y": (0.25, True), "z": (-0.5, False)}


def test_an_export_gives_the_same_statistics_and_checks_enter_none(running_on_sqlite, tmp_path):
    systems = ("=SUM(1)", "[a]_&b%")
    study, rng = running_on_sqlite(contexts=6, systems=systems, annotators=4, checks=2, practice=1), random.Random(0)
    for person in study.people:
        for task in person.todo():
            score = (
                rng.randint(2, 4) if task["response"].startswith("Reply ") and task["response"].count(" ") == 2 else 5
            )
            person.send(task, score, comment="=1+1")
    study.studies.set_status(study.name, "Annotator 4", "excluded")
    made = study.report()
    assert not any("5" in cell["distribution"] for cells in made.figures["scores"].values() for cell in cells.values())
    for sentence in ("3 annotators rated 12 outputs", "passed 4 of 8 attention checks", "excluded 1 further annotator"):
        assert sentence in made.figures["methods"]
    (tmp_path / "export.csv").write_bytes(FILES["ratings.csv"](made))
    again = of_file(tmp_path / "export.csv").figures
    assert {name: again[name] for name in STATISTICS} == {name: made.figures[name] for name in STATISTICS}
    for name in (name for name in FILES if name.endswith(".csv")):
        rows = csv.reader(io.StringIO(FILES[name](made).decode("utf-8-sig")))
        assert not any(cell.startswith("=") for row in rows for cell in row)
    assert r"{[}a{]}\_\&b\% & " in FILES["table.tex"](made).decode()


def test_a_study_with_no_ratings_has_every_file(running_on_sqlite):
    made = running_on_sqlite().report()
    assert made.figures["progress"] == {"ratings": 0, "planned": 3, "outputs_short": 1}
    assert all(write(made) for write in FILES.values())


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2,a,q,good,x", 'Row 2 after the header has the score "good"'),
        ("2,a,q,inf,x", "not a number"),
        ("1,a,q,3,x", 'second q score by "x"'),
        ("2,,q,3,x", "has no system"),
        ("2,A,q,3,x", "also spelt another way"),
    ],
)
def test_a_faulty_row_is_named(report, row, message):
    with pytest.raises(InputError, match=message):
        report("1,a,q,4,x", row)


def test_the_real_ratings_of_dstc9():
    path = Path(os.environ.get("TOD_DEMO_DATA", ""), "dstc9", "ratings.csv")
    if not path.is_file():
        pytest.skip("TOD_DEMO_DATA has no dstc9/ratings.csv.")
    made = of_file(path)
    expected = {"baseline": (3.9297, 4.1656), "team18": (4.4949, 4.4482), "team19": (4.4425, 4.4430)}
    assert {
        name: tuple(round(mean, 4) for mean in made.figures["means"][name].values()) for name in expected
    } == expected
    assert made.figures["alpha"] == pytest.approx({"accuracy": 0.2666, "appropriateness": 0.0285}, abs=5e-5)
    assert made.figures["scores"]["baseline"]["accuracy"]["n"] == 5361
    rows = made.ratings.query("system == 'baseline' and criterion == 'accuracy'").sort_values("context")
    scores, rng = rows["score"].to_numpy().reshape(-1, 3), np.random.default_rng(0)
    labels = pd.Series(np.arange(100).repeat(3))
    intervals = [interval(pd.Series(rng.choice(scores, 100).ravel()), labels) for _ in range(1000)]
    assert 930 <= sum(low <= scores.mean() <= high for low, high in intervals) <= 965
