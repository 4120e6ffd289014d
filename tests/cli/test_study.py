import json
import subprocess
import sys

from typer.testing import CliRunner

from tod_demo.cli import app
from tod_demo.study.database import Database
from tod_demo.study.desk import open_desk
from tod_demo.study.saving import Entry, Saver


def test_create_open_and_report(tmp_path):
    def study(*arguments):
        command = ["study", *map(str, arguments), "--data-dir", str(tmp_path)]
        return CliRunner().invoke(app, command, catch_exceptions=False).stdout

    rows = [f"{context},Hi,{system},{reply}" for context in range(6) for system, reply in (("a", "Yes"), ("b", "No"))]
    (tmp_path / "outputs.csv").write_text("\n".join(["context,history,system,response", *rows]))
    design = ("--annotators", "x,y", "--ratings-per-output", 1, "--criteria", "fluency, charm", "--scale", "1-7")
    drafted = study("create", "first", "--outputs", tmp_path / "outputs.csv", *design)
    assert "12 ratings: 6 items for each of 2 annotators" in drafted and "no knowledge" in drafted
    assert study("list") == "first\tdraft\ta, b\n"
    database = Database(tmp_path)
    for line in study("open", "first").splitlines():
        token = line.split("/rate/")[1]
        tasks = open_desk(database, token)["tasks"]
        entries = [Entry(task=t["id"], revision=1, scores=(7 if t["response"] == "Yes" else 2, 4)) for t in tasks]
        Saver(database).save([(token, entries)])
    assert study("revoke", "first", "y") == "y\trevoked\n" and "/rate/" in study("invite", "first", "z")
    means = json.loads(study("report", "first", "--json"))["means"]
    assert means == {"a": {"fluency": 7, "charm": 4}, "b": {"fluency": 2, "charm": 4}}
    assert "2 annotators rated 12 outputs" in study("report", "first", "--out", tmp_path / "paper")
    assert r"a & \textbf{7.00}$^\dagger$ $\pm$ 0.00 & " in (tmp_path / "paper" / "table.tex").read_text()
    assert study("owner-link") == study("owner-link") != study("owner-link", "--renew")
    assert "Saved" in study("backup", tmp_path / "copy.sqlite")


def test_a_report_needs_neither_torch_nor_gradio(tmp_path):
    (tmp_path / "ratings.csv").write_text("context,system,criterion,score\n1,a,q,5\n1,a,q,5\n1,a,q,1\n")
    command = [sys.executable, "-X", "importtime", "-c", "from tod_demo.cli import main; main()"]
    done = subprocess.run(
        [*command, "study", "report", "--ratings", "ratings.csv", "--json"],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert round(json.loads(done.stdout)["means"]["a"]["q"], 2) == 3.67
    assert not {line.split("|")[-1].strip() for line in done.stderr.splitlines()} & {"torch", "gradio"}
