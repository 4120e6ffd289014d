"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from tod_demo import catalog
from tod_demo.evaluation.protocols import PROTOCOLS

SystemName = Annotated[str, typer.Option("--system", help=f"One of: {', '.join(catalog.SYSTEMS)}.")]
Corpus = Annotated[str, typer.Option(help=f"One of: {', '.join(PROTOCOLS)}.")]
Split = Annotated[str, typer.Option(help="The part of the corpus, such as dev or test.")]
Data = Annotated[
    Path, typer.Option(envvar="TOD_DEMO_DATA", help="The folder that holds kvret/, camrest/, dstc9/ and so on.")
]
Weights = Annotated[
    Path | None, typer.Option(help="Use the checkpoints in this folder, the --out of a training run.", metavar="DIR")
]
Limit = Annotated[int | None, typer.Option(min=1, help="Use only the first N turns.", metavar="N")]
DataDir = Annotated[Path, typer.Option(help="Where ratings are stored.")]
DatabaseUrl = Annotated[
    str | None, typer.Option(envvar="TOD_DEMO_DATABASE_URL", help="Store ratings in PostgreSQL, not in --data-dir.")
]
