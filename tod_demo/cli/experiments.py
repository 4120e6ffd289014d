"""The commands that work on corpora: train, predict and evaluate."""

import importlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import track
from rich.table import Table

from tod_demo import InputError, catalog
from tod_demo.cli.options import Corpus, Data, Limit, Split, SystemName, Weights
from tod_demo.evaluation.protocols import Example, Scoring, protocol

DATA = Path("data")


def train(
    system: SystemName,
    data: Data = DATA,
    out: Annotated[Path, typer.Option(help="Checkpoints go to OUT/SYSTEM.")] = Path("runs"),
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same weights.")] = 0,
    part: Annotated[str | None, typer.Option(help="Train only this one of the system's networks.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="In place of the recipe's.")] = None,
    backbone: Annotated[str | None, typer.Option(help="A pretrained encoder, in place of the recipe's.")] = None,
) -> None:
    """Train a system. Repeat the command to go on after an interruption."""
    package = catalog.entry(system).package
    out.mkdir(parents=True, exist_ok=True)
    from tod_demo.models.training import Run

    importlib.import_module(f"{package}.train").train(Run(system, data, out, seed, part, epochs, backbone))
    typer.echo(f"Saved in {out / system}. To use it, add: --system {system} --weights {out}")


def predict(
    corpus: Corpus,
    split: Split,
    system: SystemName = catalog.DEFAULT_SYSTEM,
    data: Data = DATA,
    weights: Weights = None,
    limit: Limit = None,
    out: Annotated[Path | None, typer.Option(dir_okay=False, help="In place of standard output.")] = None,
) -> None:
    """Write a system's replies to a corpus, as a JSON list with one prediction for each turn."""
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
    scoring = protocol(corpus)
    text = json.dumps(_predict(scoring, scoring.load(data, corpus, split)[:limit], system, weights), indent=1)
    if out:
        out.write_text(text + "\n", encoding="utf-8")
    else:
        typer.echo(text)


def evaluate(
    corpus: Corpus,
    split: Split,
    system: SystemName = catalog.DEFAULT_SYSTEM,
    data: Data = DATA,
    weights: Weights = None,
    limit: Limit = None,
    predictions: Annotated[Path | None, typer.Option(help="Score this file from predict; run no system.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score a system on a corpus. Figures run from 0 to 100."""
    scoring = protocol(corpus)
    examples = scoring.load(data, corpus, split)[:limit]
    if predictions:
        scores = {"predictions": str(predictions), **_score_file(scoring, examples, predictions, limit)}
    else:
        scores = {"system": system, **scoring.score(examples, _predict(scoring, examples, system, weights))}
    report = {"corpus": corpus, "split": split, **({"limit": limit} if limit else {}), **scores}
    if as_json:
        typer.echo(json.dumps(report))
    else:
        Console(markup=False, highlight=False).print(_as_table(report))


def _predict(scoring: Scoring, examples: Sequence[Example], name: str, weights: Path | None) -> list[dict[str, Any]]:
    system = catalog.load(name, weights)
    turns = track(examples, name, console=Console(stderr=True), refresh_per_second=1)
    return [scoring.record(example, system.respond(example.history, example.knowledge)) for example in turns]


def _score_file(scoring: Scoring, examples: Sequence[Example], path: Path, limit: int | None) -> dict[str, Any]:
    try:
        records = json.loads(path.read_bytes())[:limit]
        if len(records) != len(examples):
            raise InputError(f"it has {len(records):,} predictions for {len(examples):,} turns")
        return scoring.score(examples, records)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not what predict writes for this corpus and split ({error}).") from error


def _as_table(report: Mapping[str, Any]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for name, value in report.items():
        if isinstance(value, Mapping):
            table.add_row(name, _as_table(value))
        else:
            table.add_row(name, f"{value:.1f}" if isinstance(value, float) else str(value))
    return table
