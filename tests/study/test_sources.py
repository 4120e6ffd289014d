import json

import pandas as pd
import pytest

from tod_demo import catalog
from tod_demo.core import Faq, InputError, Knowledge, Reply, Snippet, Table
from tod_demo.files import read_table
from tod_demo.files.samples import SAMPLES
from tod_demo.study.chat_ratings import ChatRatings, RatedReply, Rating
from tod_demo.study.database import Database
from tod_demo.study.excerpt import excerpt
from tod_demo.study.material import Context, Evidence
from tod_demo.study.sources import Source, gather

HISTORY = ("Hi, there", "Hello.", "Is 007 free?")
ROWS = [
    {"context": "007", "history": list(HISTORY), "system": "a", "response": "NA", "reference": "Yes."},
    {"context": "007", "system": "b", "response": "", "knowledge": [{"room": "007", "free": "yes"}]},
]


class Echo:
    def respond(self, history, knowledge):
        return Reply(f"{history[-1]} has {len(knowledge.table.rows)} rows")


@pytest.fixture
def collect(tmp_path, monkeypatch):
    systems = {"echo": catalog.Entry("", "", ("table",)), "faq-only": catalog.Entry("", "", ("faq",))}
    monkeypatch.setattr(catalog, "SYSTEMS", systems)
    monkeypatch.setattr(catalog, "load", lambda name: Echo())
    return lambda **source: gather(Source(**source), Database(tmp_path), lambda reply, table: {"drawn": reply.text})


def write(path, rows):
    if path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    else:
        frame = pd.DataFrame(rows).map(lambda value: json.dumps(value) if isinstance(value, list) else value)
        {".csv": frame.to_csv, ".xlsx": frame.to_excel}[path.suffix](path, index=False)
    return path


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_every_format_gives_the_same_outputs(collect, tmp_path, suffix):
    material = collect(outputs=write(tmp_path / f"outputs{suffix}", ROWS))
    assert material.contexts == [Context("007", HISTORY, "Yes.", (Evidence(("room", "free"), (("007", "yes"),)),))]
    assert [(item.system, item.response) for item in material.items] == [("a", "NA")]
    assert material.missing() == {"a": [], "b": ["007"]}


@pytest.mark.parametrize(
    "history",
    [
        "User: Hi, there\nSystem: Hello.\n\nUser: Is 007 free?",
        [{"role": "system", "content": "You are Zebrafish."}, *({"role": "user", "content": t} for t in HISTORY)],
        [{"speaker": "U", "text": text} for text in HISTORY],
    ],
)
def test_a_history_may_be_lines_or_messages(collect, tmp_path, history):
    path = write(tmp_path / "outputs.jsonl", [ROWS[0] | {"history": history}])
    assert collect(outputs=path).contexts[0].history == HISTORY


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"context": "1", "system": "a"}], "lacks history, response"),
        ([ROWS[0], ROWS[0]], 'Row 2 after the header is a second output of "a"'),
        ([ROWS[0], ROWS[1] | {"history": "Bye"}], "another history"),
        ([ROWS[0], ROWS[1] | {"context": "8"}], 'Row 2 after the header has no history for "8"'),
        ([ROWS[0], ROWS[1] | {"system": "A"}], "also spelt another way"),
        ([ROWS[0] | {"response": " "}], "Every response is empty"),
        (["text"], "should be a record"),
        ([], "empty"),
    ],
)
def test_a_faulty_file_is_explained(collect, tmp_path, rows, message):
    with pytest.raises(InputError, match=f"outputs.jsonl: .*{message}"):
        collect(outputs=write(tmp_path / "outputs.jsonl", rows))


def test_text_that_cannot_be_stored_is_mended(collect, tmp_path):
    row = dict.fromkeys(("context", "history", "system", "response", "reference", "knowledge"), "a\0b\ud800")
    material = collect(outputs=write(tmp_path / "outputs.jsonl", [row]))
    assert material.contexts == [Context("a b?", ("a b?",), "a b?", (Evidence((), (("a b?",),)),))]


def test_the_examples_are_answered_by_each_system_that_can_read_them_all(collect):
    material = collect()
    assert material.systems == ["echo"] and len(material.items) == 16
    assert all(context.reference and context.knowledge for context in material.contexts)
    assert material.items[0].figures == {"drawn": material.items[0].response}


def test_a_corpus_is_sampled_and_joined_to_predictions(collect, made_up_data, tmp_path):
    corpus = {"corpus": "camrest", "split": "dev", "data": made_up_data}
    whole = collect(**corpus)
    records = [
        {"message": c.history[-1], "reply": item.response} for c, item in zip(whole.contexts, whole.items, strict=True)
    ]
    for name in ("theirs", "echo"):
        (tmp_path / f"{name}.json").write_text(json.dumps(records[:20]))
    material = collect(**corpus, predictions=[tmp_path / "theirs.json", tmp_path / "echo.json"], contexts=5)
    assert material.source == "a random sample (seed 0) of the 20 in the first 20 turns of the dev split of camrest"
    assert all(item.response.startswith(material.contexts[item.context].history[-1]) for item in material.items)
    assert {(item.system, bool(item.figures)) for item in material.items} == {("theirs", False), ("echo", True)}
    assert all(context.reference for context in material.contexts)
    (tmp_path / "theirs.json").write_text(json.dumps(records[1:]))
    with pytest.raises(InputError, match="prediction 1 answers another message"):
        collect(**corpus, predictions=[tmp_path / "theirs.json"])


def test_saved_chats_are_answered_from_the_table_that_they_were_about(collect, tmp_path):
    own = write(tmp_path / "own.csv", [{"name": "Io", "size": "1"}])
    store = ChatRatings(Database(tmp_path))
    for name, path in (("a", SAMPLES["navigation"].table), ("b", own)):
        reply = RatedReply(name, "echo", Knowledge(read_table(path)).version, (name,), "Hello.")
        store.save(Rating(reply, store.sign(reply), "x", 1, {"fluency": 3}))
    assert collect(chats=True).notes == ["Saved chats left out, as they were about another table or FAQ: 1."]
    assert [item.response for item in collect(chats=True, table=own).items] == ["a has 8 rows", "b has 1 rows"]


def test_large_knowledge_is_cut_to_what_the_replies_are_about():
    table = Table(("name",), tuple((f"part-{n:03}",) for n in range(500)))
    faq = Faq(tuple(Snippet(str(n), "Why?", word * 5) for n, word in enumerate("abcdefgh")))
    rows, entries = excerpt(Knowledge(table, faq), ["Is Part-400 here?"], ["No, part-300 is.", "ggggg"])
    assert len(rows.rows) == 20 and {("part-300",), ("part-400",)} <= set(rows.rows)
    assert entries.rows == (("", "Why?", "ggggg"),)
