"""The `tod-demo` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import sys

import typer

from tod_demo.cli import experiments, study, talk
from tod_demo.core import InputError

app = typer.Typer(
    help="Chat with a table and an FAQ, see why each reply was given, and rate it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (talk.serve, talk.chat, experiments.train, experiments.predict, experiments.evaluate):
    app.command()(command)
app.add_typer(study.app, name="study")


def main() -> None:
    try:
        app(prog_name="tod-demo")
    except (InputError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)
