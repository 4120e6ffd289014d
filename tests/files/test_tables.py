import datetime as dt
import json
import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from tod_demo.core import InputError, Table
from tod_demo.files import limits, parse_pasted, read_table, to_csv

COLUMNS = ("name", "code", "note")
ROWS = (("Zoë", "007", "tea, not coffee"), ("José", "12345678901234567890", "NA"), ("Ann", "1.50", "€5"))
CLEAN = 'name,code,note\nZoë,007,"tea, not coffee"\nJosé,12345678901234567890,NA\nAnn,1.50,€5\n'
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in ROWS]
seeded = settings(derandomize=True, max_examples=60, deadline=None)


def joined(separator):
    return "\n".join(separator.join(row) for row in (COLUMNS, *ROWS))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(content, name="t.csv"):
        path = tmp_path_factory.mktemp("files") / name
        if isinstance(content, Workbook):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        table = read_table(path)
        return table.columns, table.rows

    return read


FORMS = {
    "clean": CLEAN,
    "semicolons": joined(";"),
    "tabs": joined("\t"),
    "declared separator": "sep=;\n" + joined(";"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": joined("\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "title": "Staff by name\n\n" + CLEAN,
    "title with a comma": "Staff, by name\n\n" + joined(";"),
    "empty rows and columns": "\n".join(f",{line},,\n,,,,," for line in CLEAN.splitlines()),
    "stray spaces": joined(" ; "),
    "total": CLEAN + "Total,19.50,\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "text formula": CLEAN.replace("007", '="007"'),
    "json": json.dumps(RECORDS).replace('"1.50"', "1.50"),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json under a key": json.dumps({"count": 3, "staff": RECORDS}),
    "json rows": json.dumps([COLUMNS, *ROWS]),
    "json columns": pd.DataFrame(RECORDS).to_json(),
    "json split": pd.DataFrame(RECORDS).to_json(orient="split"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(read, form):
    assert read(FORMS[form]) == (COLUMNS, ROWS)


def test_a_line_of_units_joins_the_header(read):
    assert read("moon,size\n,km\nIo,3643\n") == (("moon", "size (km)"), (("Io", "3643"),))


def test_decimal_commas_are_not_separators(read):
    assert read("item;price\nTea;1,50\nJam;2,25\n")[1] == (("Tea", "1,50"), ("Jam", "2,25"))


def test_a_single_column_is_not_split(read):
    assert read("note\nred; green\nblue\n") == (("note",), (("red; green",), ("blue",)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv: It is empty"),
        ("a,b,A\n1,2,3\n", '2 columns are named "a"'),
        ("a,b\n1,2\n3,4,5\n", 'Row 3 has "5" beyond the last column'),
        ("a,b\n1,2\n3,4,5,6,7\n", 'Row 3 has "7" beyond the last column'),
        ('a,b\n1,"2\n3,4\n', "Row 2 .*never closed"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (b"PK\x03\x04 cut short", "damaged"),
        ('[{"a": 1},\n{"a": }]', "Line 2, column 7"),
        ('[{"a": 1, "a": 2}]', '"a" twice'),
        ("[" * 100_000, "nested too deeply"),
        ("a\n" + "x" * 10_001, "Row 2 has a cell of 10,001 characters"),
        (",".join(f"c{n}" for n in range(201)), "too many columns"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(("limit", "what"), [("MAX_ROWS", "rows"), ("MAX_CELLS", "cells"), ("MAX_FILE_BYTES", "bytes")])
def test_limits(read, monkeypatch, limit, what):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match=f"too many {what}"):
        read(CLEAN)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: It cannot be opened"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (7, "000", "007"),
        (7, "General", "7"),
        (0.07, "0%", "7%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-1234.5, "#,##0.00\\ [$€-407]", "-1,234.50 €"),
        (1.256, "0.0", "1.256"),
        (dt.date(2024, 1, 31), "dd/mm/yyyy", "2024-01-31"),
        (dt.time(9, 30), "h:mm", "09:30"),
        (True, "General", "yes"),
    ],
)
def test_workbook_cells_read_as_they_are_shown(read, value, number_format, text):
    book = Workbook()
    for row in (["A title"], [], ["name", "value"], ["x", value]):
        book.active.append(row)
    book.active["B4"].number_format = number_format
    book.create_sheet("Empty")
    assert read(book, "t.xlsx") == (("name", "value"), (("x", text),))


def test_several_sheets_are_refused(read):
    book = Workbook()
    book.active.append(["a"])
    book.create_sheet("Prices").append(["b"])
    with pytest.raises(InputError, match='"Sheet", "Prices"'):
        read(book, "t.xlsx")


def test_a_formula_that_was_never_calculated_is_refused(read):
    book = Workbook()
    for row in (["a", "b"], [1, "=A2*2"]):
        book.active.append(row)
    with pytest.raises(InputError, match="B2 has a formula with no saved result"):
        read(book, "t.xlsx")


def test_a_workbook_is_measured_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2000)
    with pytest.raises(InputError, match="unpacked workbook"):
        read_table(tmp_path / "t.xlsx")


def test_frames_become_the_text_that_a_person_expects():
    frame = pd.DataFrame(
        {
            "name": ["007", "NA"],
            "count": [3, None],
            "id": [2**62 + 1, 5],
            "share": [0.1 + 0.2, 1e-7],
            "single": pd.Series([0.1, 2.5], dtype="float32"),
            "open": [True, False],
            "day": [pd.Timestamp("2024-01-31"), pd.NaT],
            2024: [pd.Timestamp("2024-01-31 09:30"), ["a", "b"]],
        }
    )
    table = read_table(frame.set_index("name"))
    assert table.columns == ("name", "count", "id", "share", "single", "open", "day", "2024")
    assert table.rows == (
        ("007", "3", "4611686018427387905", "0.3", "0.1", "yes", "2024-01-31", "2024-01-31 09:30"),
        ("NA", "", "5", "0.0000001", "2.5", "no", "", "a, b"),
    )


def test_formulas_are_exported_as_text():
    table = Table(("=a",), (("=1+1",), ("@x",), ("-5",), ("-5+A1",)))
    assert to_csv(table).decode("utf-8-sig").split() == ['"\'=a"', '"\'=1+1"', '"\'@x"', '"-5"', '"\'-5+A1"']


cells = st.text("ab07 ,;|\t\n\"'=+-@éß€中{[", min_size=1, max_size=6).map(str.strip).filter(bool)


@seeded
@given(st.integers(1, 3).flatmap(lambda width: st.lists(st.tuples(*[cells] * width), min_size=1, max_size=4)))
def test_an_export_reads_back_the_same(read, rows):
    table = Table(COLUMNS[: len(rows[0])], tuple(rows))
    assert read(to_csv(table)) == (table.columns, table.rows)


@seeded
@given(st.text("aeé üñß€’£°", min_size=1).map(str.strip).filter(bool), st.sampled_from(["utf-8", "utf-16", "cp1252"]))
def test_accents_survive_each_encoding(read, word, encoding):
    assert read(f"name,note\nAnn,x {word}\n".encode(encoding))[1] == (("Ann", f"x {word}"),)


@seeded
@given(st.text(st.characters(categories=["L", "N", "So"]), min_size=1))
def test_utf8_is_never_taken_for_another_encoding(read, word):
    assert read(f"name,note\nAnn,{word}\n")[1] == (("Ann", word),)


@seeded
@given(st.binary(max_size=40) | st.text('{}[]":,a1\n', max_size=20))
def test_any_content_is_read_or_refused(read, content):
    try:
        columns, rows = read(content)
    except InputError as error:
        assert str(error).startswith("t.csv: ")
    else:
        assert all(len(row) == len(columns) for row in rows)


@pytest.mark.parametrize(
    ("text", "block"),
    [
        ('a\t"b\nc"\r\n\t007\r\n', [["a", "b\nc"], ["", "007"]]),
        ("1,50\n\n2,25", [["1,50"], [""], ["2,25"]]),
        ('"Big" Al\t5"', [['"Big" Al', '5"']]),
        ("", []),
    ],
)
def test_pasted_blocks(text, block):
    assert parse_pasted(text) == block
