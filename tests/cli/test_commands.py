import io
import json
import subprocess
import sys

import pytest

from tod_demo import catalog
from tod_demo.cli import main
from tod_demo.files.samples import SAMPLES

SYSTEM = ("--system", "kb-retriever-distant")
FIGURE_4 = ("--table", SAMPLES["navigation"].table)


@pytest.fixture
def run(monkeypatch, capsys):
    monkeypatch.setattr(catalog, "_preferred", {})

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tod-demo", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def corpus(made_up_data):
    return "--corpus", "camrest", "--split", "dev", "--data", made_up_data


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-c", "from tod_demo.cli import main; main()", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & {"torch", "pandas", "gradio"}
    assert all(name in done.stdout for name in ("serve", "chat", "train", "predict", "evaluate"))


def test_chat_answers_arguments_or_lines(run, monkeypatch):
    messages = ["Address to the gas station", "How far is it?"]
    code, out, _ = run("chat", *SYSTEM, *FIGURE_4, *messages)
    assert code == 0 and "200 Alester Ave" in out.splitlines()[0] and "2 miles" in out.splitlines()[1]
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n\n".join(messages)))
    assert run("chat", *SYSTEM, *FIGURE_4)[1] == out


def test_serve_passes_its_options_on(run, monkeypatch, tmp_path):
    calls = []
    monkeypatch.setattr("tod_demo.web.server.serve", lambda **options: calls.append(options))
    assert run("serve", "--port", 8123, "--data-dir", tmp_path)[0] == 0
    assert calls == [
        {"host": "127.0.0.1", "port": 8123, "data_dir": tmp_path, "open_browser": False, "database_url": None}
    ]


def test_train_predict_and_evaluate_with_ones_own_weights(run, corpus, made_up_data, tmp_path):
    assert run("train", *SYSTEM, "--data", made_up_data, "--out", tmp_path, "--part", "restaurants")[0] == 0
    own, file = (*SYSTEM, *corpus, "--weights", tmp_path), tmp_path / "new" / "replies.json"
    scores = json.loads(run("evaluate", *own, "--json")[1])
    assert scores["entity_f1"] > 80 and scores["signature"]
    assert run("predict", *own, "--out", file)[0] == 0
    assert json.loads(run("evaluate", *corpus, "--predictions", file, "--json")[1])["bleu"] == scores["bleu"]
    assert "strict_entity_f1" in run("evaluate", *corpus, "--predictions", file)[1]
    assert "no navigation network" in run("chat", *SYSTEM, *FIGURE_4, "--weights", tmp_path, "Hello")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--system", "oracle"), 'no system named "oracle"'),
        (("--corpus", "novels"), 'no corpus named "novels"'),
        (("--split", "all"), 'no split named "all"'),
        (("--data", "nowhere"), "There is no nowhere"),
        (("--weights", "nowhere"), "no checkpoint in nowhere"),
        (("--predictions", "nowhere"), "nowhere"),
        (("--predictions", __file__), "not what predict writes"),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_status(run, corpus, options, message):
    code, out, error = run("evaluate", *SYSTEM, *corpus, *options)
    assert (code, out, error.count("\n")) == (1, "", 1) and message in error
