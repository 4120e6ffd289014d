import json

import pandas as pd
import pytest

from tod_demo.core import InputError, Snippet, Table
from tod_demo.files import faq_from_table, faq_to_table, read_faq, read_table, to_csv
from tod_demo.files.samples import SAMPLES


def test_headers_in_any_case_and_order():
    frame = pd.DataFrame({" Answer": ["Yes.", "No."], "QUESTION": ["Dogs?", "Cats?"], "Entity": ["Elm", None]})
    faq = read_faq(frame)
    assert faq.snippets == (Snippet("1", "Dogs?", "Yes.", "Elm"), Snippet("2", "Cats?", "No."))
    assert faq_to_table(faq).columns == ("entity", "question", "answer")
    assert read_faq(faq) is faq


def test_dstc_ids_and_domains_survive_editing_and_saving(tmp_path):
    docs = {"3": {"title": "Dogs?", "body": "Yes."}}
    knowledge = {"inn": {"7": {"name": "Elm", "docs": docs}}, "bus": {"*": {"name": None, "docs": docs}}}
    (tmp_path / "knowledge.json").write_text(json.dumps(knowledge))
    faq = read_faq(tmp_path / "knowledge.json")
    assert faq.snippets == (
        Snippet("inn/7/3", "Dogs?", "Yes.", "Elm", "inn"),
        Snippet("bus/*/3", "Dogs?", "Yes.", "", "bus"),
    )
    (tmp_path / "faq.csv").write_bytes(to_csv(faq_to_table(faq)))
    assert read_faq(tmp_path / "faq.csv").snippets == faq.snippets


def test_a_new_row_gets_an_unused_id():
    table = Table(("question", "answer", "id"), (("a", "b", ""), ("", "", ""), ("c", "d", "1")))
    assert [snippet.id for snippet in faq_from_table(table).snippets] == ["1+", "1"]


@pytest.mark.parametrize(
    ("columns", "rows", "message"),
    [
        (("question", "reply"), (), 'named "answer". It has: question, reply'),
        (("question", "answer"), (("Dogs?", ""),), "Row 1 .*Dogs.* has no answer"),
        (("question", "answer", "id"), (("a", "b", "x"), ("c", "d", "x")), 'Row 2 .* repeats the id "x"'),
    ],
)
def test_refusals_name_the_cause(columns, rows, message):
    with pytest.raises(InputError, match=message):
        faq_from_table(Table(columns, rows))


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_samples_are_readable(sample):
    table = read_table(sample.table)
    assert len(table.rows) >= 7
    assert len(sample.questions) in (3, 4)
    if sample.faq:
        assert {snippet.entity for snippet in read_faq(sample.faq).snippets} == {"", *(row[0] for row in table.rows)}


def test_the_first_sample_is_figure_4():
    table = read_table(next(iter(SAMPLES.values())).table)
    assert table.rows[3] == ("200 Alester Ave", "2 miles", "gas station", "Valero", "road block nearby")
