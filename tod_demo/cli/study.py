"""The commands of a human evaluation: create, open, report."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Column, Table

from tod_demo import InputError
from tod_demo.cli.options import Data, DatabaseUrl, DataDir

if TYPE_CHECKING:
    from tod_demo.study.studies import Status, Studies

app = typer.Typer(help="Run a blind human evaluation: create, open, report.", no_args_is_help=True)

FOLDER = Path("annotations")
ADDRESS = "http://127.0.0.1:7860"
Study = Annotated[str, typer.Argument(help="The study's name.")]
Annotator = Annotated[str, typer.Argument(help="The annotator's name.")]
Address = Annotated[str, typer.Option("--url", help="The address at which people reach the app.")]


def _studies(data_dir: Path, database_url: str | None, create: bool = False) -> "Studies":
    from tod_demo.study.database import FILE_NAME, Database
    from tod_demo.study.studies import Studies

    if not (create or database_url or (data_dir / FILE_NAME).exists()):
        raise InputError(f"There is no {data_dir / FILE_NAME}. Give the --data-dir that the app uses.")
    return Studies(Database(data_dir, database_url))


def _source(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="What to rate (by default, the example dialogues)")


def _design(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="How to rate it")


def _typed_settings(annotators: str | None, criteria: str | None, scale: str | None) -> dict[str, Any]:
    settings: dict[str, Any] = {"criteria": criteria.split(",")} if criteria else {}
    if annotators:
        settings["annotators"] = int(annotators) if annotators.isdecimal() else annotators.split(",")
    if scale:
        if not (ends := re.fullmatch(r"(\d+)-(\d+)", scale)):
            raise InputError(f'The scale should look like 1-7, not "{scale}".')
        settings |= {"low": ends[1], "high": ends[2]}
    return settings


@app.command()
def create(
    name: Study,
    outputs: Annotated[Path | None, _source("A file with context, history, system and response.")] = None,
    system: Annotated[list[str] | None, _source("A built-in system to run. Repeat it for more.")] = None,
    predictions: Annotated[list[Path] | None, _source("A file from predict, named SYSTEM.json. Repeat it.")] = None,
    corpus: Annotated[str | None, _source("Take the contexts from this corpus.")] = None,
    split: Annotated[str, _source("The part of the corpus.")] = "test",
    data: Data = Path("data"),
    dialogues: Annotated[Path | None, _source("Take them from a file with context and history.")] = None,
    chats: Annotated[bool, _source("Take them from the chats that were rated in the app.")] = False,
    table: Annotated[Path | None, _source("The table that the dialogues or chats are about.")] = None,
    faq: Annotated[Path | None, _source("The FAQ that they are about.")] = None,
    contexts: Annotated[int | None, _source("Use a random sample of this many contexts.")] = None,
    annotators: Annotated[str | None, _design("How many (3), or their names with commas.")] = None,
    ratings_per_output: Annotated[int | None, _design("How many people rate each output (3).")] = None,
    criteria: Annotated[str | None, _design("Their names, with commas.")] = None,
    scale: Annotated[str | None, _design("Such as 1-7.")] = None,
    checks: Annotated[int | None, _design("Attention checks for each annotator (0).")] = None,
    practice: Annotated[int | None, _design("Practice items for each annotator (0).")] = None,
    guidelines: Annotated[Path | None, _design("A TOML file of instructions, anchors and other settings.")] = None,
    seed: Annotated[int, _design("For the sample, the shares and the order.")] = 0,
    data_dir: DataDir = FOLDER,
    database_url: DatabaseUrl = None,
) -> None:
    """Draft a study, and show its workload, its power and any warnings."""
    from tod_demo.study.design import make_design, read_guidelines
    from tod_demo.study.preview import preview
    from tod_demo.study.sources import Source, gather
    from tod_demo.web.figures import figure_data

    numbers = {"ratings_per_output": ratings_per_output, "checks": checks, "practice": practice, "seed": seed}
    given = {key: value for key, value in numbers.items() if value is not None}
    written = read_guidelines(guidelines) if guidelines else {}
    design = make_design(written | given | _typed_settings(annotators, criteria, scale))
    source = Source(
        outputs, corpus, dialogues, chats, system or (), predictions or (), split, data, table, faq, contexts, seed
    )
    studies = _studies(data_dir, database_url, create=True)
    material = gather(source, studies.database, figure_data)
    studies.create(name, material, design)
    found = preview(material, design)
    typer.echo(f"{found['outputs']:,} outputs in {found['contexts']:,} contexts, by {', '.join(found['systems'])}.")
    workload = " to ".join(f"{load:,}" for load in dict.fromkeys(found["workload"]))
    typer.echo(f"{found['ratings']:,} ratings: {workload} items for each of {len(design.annotators)} annotators.")
    if difference := found["detectable_difference"]:
        typer.echo(f"It can detect a difference of about {difference:.2f} points between two systems.")
    for warning in found["warnings"]:
        typer.echo(f"Warning: {warning}")
    typer.echo(f'To freeze it and get the invites: tod-demo study open "{name}"')


def _print_invites(studies: "Studies", study: str, url: str, only: str | None = None) -> None:
    for invite in studies.invites(study):
        if only is None or invite["name"] == " ".join(only.split()):
            link = f"{url.rstrip('/')}/rate/{invite['token']}" if invite["status"] == "active" else invite["status"]
            typer.echo(f"{invite['name']}\t{link}")


@app.command("open")
def open_study(
    name: Study, url: Address = ADDRESS, data_dir: DataDir = FOLDER, database_url: DatabaseUrl = None
) -> None:
    """Freeze a study and print its invites. Repeat it to see them again."""
    studies = _studies(data_dir, database_url)
    studies.open(name)
    _print_invites(studies, name, url)


@app.command()
def report(
    name: Annotated[str | None, typer.Argument(help="The study's name.")] = None,
    ratings: Annotated[Path | None, typer.Option(help="A file with context, system, criterion and score.")] = None,
    chat: Annotated[bool, typer.Option("--chat", help="The ratings given in the chat.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    latex: Annotated[bool, typer.Option("--latex", help="Print the table as LaTeX.")] = False,
    out: Annotated[Path | None, typer.Option(help="Write every form, and the tidy ratings, in this folder.")] = None,
    data_dir: DataDir = FOLDER,
    database_url: DatabaseUrl = None,
) -> None:
    """Give the statistics of a study, of ratings gathered elsewhere, or of the chat."""
    if sum(map(bool, (name, ratings, chat))) != 1 or (as_json and latex):
        raise InputError("Give one of: a study's name, --ratings FILE, --chat; and at most one of --json and --latex.")
    from tod_demo.study.formats import FILES
    from tod_demo.study.report import of_chat, of_file, of_study

    if ratings:
        made = of_file(ratings)
    else:
        database = _studies(data_dir, database_url).database
        made = of_study(database, name) if name else of_chat(database)
    if out:
        if ratings and (out / "ratings.csv").resolve() == ratings.resolve():
            raise InputError(f"That would overwrite {ratings}. Give another folder as --out.")
        out.mkdir(parents=True, exist_ok=True)
        for file, write in FILES.items():
            (out / file).write_bytes(write(made))
    if as_json or latex:
        typer.echo(FILES["report.json" if as_json else "table.tex"](made).decode().rstrip())
    else:
        _print_report(made.figures)


def _print_report(figures: dict[str, Any]) -> None:
    from tod_demo.study.formats import TABLES

    console = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 160)
    for title, make in TABLES.items():
        if (table := make(figures, 3)).rows:
            columns = (Column(name, overflow="fold") for name in table.columns)
            shown = Table(*columns, title=title.title(), title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
            for row in table.rows:
                shown.add_row(*row)
            console.print(shown)
    typer.echo(figures["methods"] or "There are no ratings yet.")


@app.command("list")
def list_studies(data_dir: DataDir = FOLDER, database_url: DatabaseUrl = None) -> None:
    """Name the studies."""
    for study in _studies(data_dir, database_url).overview():
        typer.echo(f"{study['name']}\t{'open' if study['open'] else 'draft'}\t{', '.join(study['systems'])}")


@app.command()
def discard(name: Study, data_dir: DataDir = FOLDER, database_url: DatabaseUrl = None) -> None:
    """Delete a draft."""
    _studies(data_dir, database_url).discard(name)


@app.command()
def invite(
    name: Study,
    annotator: Annotator,
    url: Address = ADDRESS,
    data_dir: DataDir = FOLDER,
    database_url: DatabaseUrl = None,
) -> None:
    """Add an annotator, who takes the work that others left."""
    studies = _studies(data_dir, database_url)
    studies.invite(name, annotator)
    _print_invites(studies, name, url, annotator)


def _add_status_command(command: str, status: "Status", help: str) -> None:
    @app.command(command, help=help)
    def set_status(
        name: Study,
        annotator: Annotator,
        url: Address = ADDRESS,
        data_dir: DataDir = FOLDER,
        database_url: DatabaseUrl = None,
    ) -> None:
        studies = _studies(data_dir, database_url)
        studies.set_status(name, annotator, status)
        _print_invites(studies, name, url, annotator)


_add_status_command("revoke", "revoked", "End an invite. Its ratings still count.")
_add_status_command("exclude", "excluded", "End an invite, and have others rate its outputs again.")
_add_status_command("restore", "active", "Give an annotator a new link, and count their ratings.")


@app.command()
def owner_link(
    renew: Annotated[bool, typer.Option("--renew", help="Make a new link, and end the old one.")] = False,
    url: Address = ADDRESS,
    data_dir: DataDir = FOLDER,
    database_url: DatabaseUrl = None,
) -> None:
    """Print the link that opens studies, results and exports."""
    typer.echo(f"{url.rstrip('/')}/owner/{_studies(data_dir, database_url).owner_key(renew)}")


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The SQLite file to write.")],
    data_dir: DataDir = FOLDER,
    database_url: DatabaseUrl = None,
) -> None:
    """Copy the whole database. It is safe while people rate."""
    from tod_demo.study.backup import back_up

    back_up(_studies(data_dir, database_url).database, file)
    typer.echo(f"Saved in {file}.")
