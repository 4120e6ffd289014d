import pytest

from tod_demo.models.open_kb.column import Column, Kind
from tod_demo.models.open_kb.headers import read_header


@pytest.mark.parametrize(
    ("name", "cells", "order"),
    [
        ("price", ["$1,234.50", "$99", "free"], [1234.5, 99, 0]),
        ("price", ["1.234,50 €", "1.000 €", "7,5 €"], [1234.5, 1000, 7.5]),
        ("balance", ["(12.00)", "-£3", "1 200"], [-12, -3, 1200]),
        ("weight", ["500 g", "1.2 kg", "750 g"], [500, 1200, 750]),
        ("disk", ["512GB", "1TB", "256GB"], [512, 1000, 256]),
        ("takes", ["1h 30m", "45 min", "2 h"], [90, 45, 120]),
        ("budget", ["$1.5M", "$900k"], [1_500_000, 900_000]),
        ("starts", ["6:45 am", "12:15 pm", "18:00"], [405, 735, 1080]),
        ("due", ["14/08/2024", "03/09/2024"], [202408140000, 202409030000]),
        ("due", ["08/14/2024", "03/09/2024"], [202408140000, 202403090000]),
        ("due", ["Mar 12, 2025", "2024-06-02", "3 Feb 2025"], [202503120000, 202406020000, 202502030000]),
        ("level", ["hard", "Easy", "medium"], [2, 0, 1]),
    ],
)
def test_cells_compare_as_what_they_are(name, cells, order):
    column = Column(name, tuple(cells))
    assert column.order()[column.codes].tolist() == order


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["Y", "N"], Kind.FLAG),
        (["0", "1", "2"], Kind.NUMBER),
        (["1,200", "1,350", "0,5"], Kind.NUMBER),
        (["yes (on a lead)", "No"], Kind.FLAG),
        (["200 Alester Ave", "5 Mill Road"], Kind.TEXT),
        (["10.0.0.1", "10.0.0.2"], Kind.CODE),
        (["Mark", "Janet", "Martin"], Kind.TEXT),
    ],
)
def test_kinds(cells, kind):
    assert Column("x", tuple(cells)).kind == kind


@pytest.mark.parametrize(
    ("name", "label", "unit"),
    [
        ("weight_kg", "weight", "kg"),
        ("Draft (m)", "draft", "m"),
        ("unitPrice", "unit price", ""),
        ("Room No.", "room number", ""),
    ],
)
def test_headers_read_as_english(name, label, unit):
    header = read_header(Column(name, ("3", "14")))
    assert (header.label, header.unit) == (label, unit)
