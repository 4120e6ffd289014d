import gc
import weakref

import pytest

from tod_demo.core import Cell, Grid, InputError, Reply, Table, Token, Trace
from tod_demo.web import visitors as bounds
from tod_demo.web.edits import Edit
from tod_demo.web.figures import figure_data
from tod_demo.web.visitor import Visitor
from tod_demo.web.visitors import VisitorGoneError, Visitors

pytestmark = pytest.mark.usefixtures("scripted_systems")


def say(visitor, message):
    return visitor.say(message, lambda reply: "signed")["reply"]


def test_idle_visitors_are_dropped():
    now = [0]
    visitors = Visitors(lambda: now[0])
    idle, busy = visitors.add(), visitors.add()
    for _ in range(2):
        now[0] += 0.6 * bounds.MAX_IDLE_SECONDS
        assert visitors.get(busy.id) is busy
    with pytest.raises(VisitorGoneError):
        visitors.get(idle.id)


def test_passers_by_do_not_push_out_someone_who_has_worked(monkeypatch):
    monkeypatch.setattr(bounds, "MAX_VISITORS", 3)
    visitors = Visitors()
    worker = visitors.add()
    say(worker, "hello")
    passers = [weakref.ref(visitors.add()) for _ in range(10)]
    assert visitors.get(worker.id) is worker
    assert sum(passer() is not None for passer in passers) == 2


def test_memory_is_bounded(monkeypatch):
    visitors = Visitors()
    first, second = visitors.add(), visitors.add()
    monkeypatch.setattr(bounds, "MAX_BYTES", 2.5 * first.weight)
    visitors.add()
    assert visitors.get(second.id) is second
    with pytest.raises(VisitorGoneError):
        visitors.get(first.id)


def test_a_turn_keeps_its_cells_and_version_but_not_the_table():
    visitor = Visitor()
    visitor.sheets["table"].edit(Edit("set", 3, 0, "old"))
    table = weakref.ref(visitor.sheets["table"].table)
    before = say(visitor, "Address of Valero")
    visitor.sheets["table"].edit(Edit("set", 3, 0, "new"))
    assert say(visitor, "Address of Valero")["knowledge_version"] != before["knowledge_version"]
    assert [turn["figures"]["rows"]["cells"][3][0] for turn in visitor.turns] == ["old", "new"]
    gc.collect()
    assert table() is None


def test_choosing_a_system_never_replaces_the_visitors_own_table():
    visitor = Visitor()
    visitor.sheets["table"].edit(Edit("set", 0, 0, "mine"))
    assert "nothing to read" in visitor.choose_system("faq-only")
    assert visitor.sheets["table"].table.rows[0][0] == "mine"
    assert not visitor.sheets["faq"].is_empty


def test_a_half_written_faq_stops_only_the_systems_that_read_it():
    visitor = Visitor()
    visitor.sheets["faq"].edit(Edit("insert_row"))
    visitor.sheets["faq"].edit(Edit("set", 0, 1, "Open?"))
    with pytest.raises(InputError, match="has no answer"):
        say(visitor, "hello")
    visitor.choose_system("table-only")
    assert say(visitor, "hello")["history"] == ("hello",)


def test_only_an_upload_with_other_columns_starts_a_new_conversation():
    visitor = Visitor()
    say(visitor, "hello")
    table = visitor.sheets["table"].table
    visitor.upload("table", Table(table.columns, table.rows[:2]))
    assert len(say(visitor, "again")["history"]) == 3
    visitor.upload("table", Table(("moon",), (("Io",),)))
    assert say(visitor, "anew")["history"] == ("anew",)


def test_a_large_table_shows_its_most_probable_and_its_stated_rows():
    table = Table(("n", "m"), tuple((str(n), "") for n in range(100)))
    rows = Grid(("hop",), tuple(range(20)), (tuple(n / 200 for n in range(20)),))
    trace = Trace((Token("1", Cell(1, "n", "1")),), rows, Grid(("1",), (1,), ((0.75,),)))
    data = figure_data(Reply("1", "table", trace=trace), table)
    assert data["rows"]["indexes"] == [19, 18, 17, 16, 15, 14, 13, 12, 1]
    assert data["rows"]["outOfView"] == pytest.approx(1 - 125 / 200)
    assert data["columns"]["values"] == [[0, 0.75]]
