"""The commands that hold a conversation: in a browser, and in the terminal."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tod_demo import Chat, InputError, catalog
from tod_demo.cli.options import DatabaseUrl, DataDir, SystemName, Weights


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 7860,
    data_dir: DataDir = Path("annotations"),
    database_url: DatabaseUrl = None,
    host: Annotated[str, typer.Option(help="Any other address lets other machines in.")] = "127.0.0.1",
    open_browser: Annotated[bool, typer.Option("--open", help="Open the app in a browser.")] = False,
    weights: Weights = None,
) -> None:
    """Run the app."""
    if weights:
        catalog.prefer_weights(weights)
    from tod_demo.web import server

    server.serve(host=host, port=port, data_dir=data_dir, open_browser=open_browser, database_url=database_url)


def chat(
    messages: Annotated[list[str] | None, typer.Argument(help="If none is given, one is read from each line.")] = None,
    table: Annotated[Path | None, typer.Option(help="The table to answer from.")] = None,
    faq: Annotated[Path | None, typer.Option(help="The FAQ to answer from.")] = None,
    system: SystemName = catalog.DEFAULT_SYSTEM,
    weights: Weights = None,
) -> None:
    """Chat in the terminal. Each reply is printed on standard output."""
    if table is None and faq is None:
        raise InputError("There is nothing to answer from. Give --table, --faq or both.")
    conversation = Chat(table, faq, system)
    if weights:
        catalog.load(system, weights)  # refuses a folder that lacks this system
        catalog.prefer_weights(weights)
    if not messages and sys.stdin.isatty():
        _prompt(conversation)
        return
    for message in messages or filter(str.strip, sys.stdin):
        typer.echo(conversation.say(message).text)


def _prompt(conversation: Chat) -> None:
    """Go on until Ctrl-D or Ctrl-C. A message that is refused does not end the conversation."""
    while True:
        try:
            typer.echo(conversation.say(typer.prompt("You")).text)
        except InputError as error:
            typer.echo(error, err=True)
        except typer.Abort:
            return
