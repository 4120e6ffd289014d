from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tod_demo.core import InputError, Table
from tod_demo.web import sheet as sheet_module
from tod_demo.web.edits import HEADER, Edit
from tod_demo.web.sheet import Sheet

TABLE = Table(("name", "kind"), (("Io", "moon"), ("Mars", "planet"), ("Titan", "moon")))
EDITS = st.builds(
    Edit,
    st.sampled_from(["set", "paste", "insert_row", "delete_row", "insert_column", "delete_column"]),
    st.integers(-2, 4),
    st.integers(-1, 3),
    st.text("ab \t\n", max_size=6),
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(EDITS | st.sampled_from(["moon", "a", ""]), max_size=12))
def test_undo_and_redo_retrace_any_edits(steps):
    sheet, versions = Sheet(TABLE), [TABLE.version]
    for step in steps:
        with suppress(InputError):
            sheet.search(step) if isinstance(step, str) else sheet.edit(step)
        if sheet.table.version != versions[-1]:
            versions.append(sheet.table.version)
        indexes = [row["index"] for row in sheet.view()["rows"]]
        assert indexes == sorted(set(indexes))
    for version in reversed(versions[:-1]):
        sheet.undo()
        assert sheet.table.version == version
    assert not sheet.view()["canUndo"]
    for version in versions[1:]:
        sheet.redo()
        assert sheet.table.version == version


def test_unchanged_rows_and_tables_keep_their_identity():
    sheet = Sheet(TABLE)
    sheet.edit(Edit("set", 0, 0, "Io"))
    sheet.search("moon")
    assert sheet.table is TABLE
    sheet.edit(Edit("set", 0, 0, "Europa"))
    sheet.edit(Edit("set", HEADER, 0, "body"))
    assert [new is old for new, old in zip(sheet.table.rows, TABLE.rows, strict=True)] == [False, True, True]


def test_edits_during_a_search_touch_only_the_rows_in_view():
    sheet = Sheet(TABLE)
    sheet.search("MOON")
    sheet.edit(Edit("paste", 0, 1, "a\nb\nc"))
    sheet.edit(Edit("insert_row", 1))
    sheet.edit(Edit("delete_row", 0))
    assert sheet.table.rows == (("Mars", "planet"), ("", ""), ("Titan", "b"), ("", "c"))
    assert [row["index"] for row in sheet.view()["rows"]] == [1, 2, 3]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (Edit("set", HEADER, 0, " Kind "), "2 columns are named"),
        (Edit("set", HEADER, 0, ""), "has no name"),
        (Edit("set", 3, 0, "x"), "no longer there"),
        (Edit("set", 0, 0, "x" * 10_001), "the limit is 10,000"),
        (Edit("paste", 0, 1, "\t".join("x" * 200)), "too many columns"),
    ],
)
def test_a_refused_edit_changes_nothing(edit, message):
    sheet = Sheet(TABLE)
    with pytest.raises(InputError, match=message):
        sheet.edit(edit)
    assert sheet.view() == Sheet(TABLE).view()


def test_history_is_cheap_and_bounded(monkeypatch):
    sheet = Sheet(Table(("a", "b"), tuple((str(n), "x") for n in range(1000))))
    alone = sheet.weight
    sheet.edit(Edit("set", 500, 0, "y"))
    assert alone < sheet.weight < 1.1 * alone
    monkeypatch.setattr(sheet_module, "MAX_UNDO_BYTES", 2 * alone)
    for _ in range(10):
        sheet.edit(Edit("insert_column"))
        sheet.edit(Edit("delete_column"))
    assert sheet.weight < 3.1 * alone
    assert sheet.view()["canUndo"]
