"""Schema-Guided Dialogue (Rastogi et al. 2020). The results of a service's latest call are the table."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tod_demo.core import InputError, Table
from tod_demo.core.plan import Context, Labelled, Mention, Operation, Plan, Relation
from tod_demo.corpora.labelling import find
from tod_demo.corpora.table_dialogue import read_text

_SMALL_TALK = {
    "REQUEST_ALTS": Operation.MORE,
    "GOODBYE": Operation.LEAVE,
    "THANK_YOU": Operation.THANK,
    "AFFIRM_INTENT": Operation.AGREE,
    "AFFIRM": Operation.AGREE,
    "SELECT": Operation.AGREE,
    "NEGATE_INTENT": Operation.DECLINE,
    "NEGATE": Operation.DECLINE,
}


@dataclass(frozen=True)
class Exchange:
    """A user's turn, and the frames that annotate it and the system's answer. `history` ends with the user's turn."""

    history: tuple[str, ...]
    service: dict[str, Any]
    table: Table
    user: dict[str, Any]
    system: dict[str, Any]


def services(data: Path, split: str) -> dict[str, dict[str, Any]]:
    if split not in ("train", "dev"):
        raise InputError(f'SGD has the splits train and dev, not "{split}".')
    return {entry["service_name"]: entry for entry in json.loads(read_text(data / "sgd" / split / "schema.json"))}


def _table(results: list[dict[str, str]]) -> Table:
    columns = sorted({name for row in results for name in row}, key=lambda name: ("name" not in name, name))
    return Table(tuple(columns), tuple(tuple(row.get(name, "") for name in columns) for row in results))


def read(data: Path, split: str) -> Iterator[Exchange]:
    """The exchanges about one service. Before its first results, those results are the table."""
    schema = services(data, split)
    for path in sorted((data / "sgd" / split).glob("dialogues_*.json")):
        for dialogue in json.loads(read_text(path)):
            turns = dialogue["turns"]
            frames = [frame for turn in turns[::-1] for frame in turn["frames"] if frame.get("service_results")]
            tables = {frame["service"]: _table(frame["service_results"]) for frame in frames}
            for place in range(0, len(turns) - 1, 2):
                user, system = turns[place]["frames"], turns[place + 1]["frames"][0]
                name = system["service"]
                if system.get("service_results"):
                    tables[name] = _table(system["service_results"])
                if name in tables and [frame["service"] for frame in user] == [name]:
                    history = tuple(turn["utterance"] for turn in turns[: place + 1])
                    yield Exchange(history, schema[name], tables[name], user[0], system)


def _plan(exchange: Exchange) -> Plan | None:
    message, columns = exchange.history[-1], exchange.table.columns
    acts = {action["act"] for action in exchange.user["actions"]}
    asked: list[int] = []
    flags: list[tuple[int, bool]] = []
    mentions: list[Mention] = []
    intent = None
    for action in exchange.user["actions"]:
        slot, values = action["slot"], action["values"]
        if action["act"] == "INFORM_INTENT":
            intent = next(entry for entry in exchange.service["intents"] if entry["name"] == values[0])
        elif action["act"] in ("INFORM", "REQUEST", "SELECT") and slot:
            if slot not in columns or values == ["dontcare"]:
                return None
            column = columns.index(slot)
            if exchange.table.rows[0][column] in ("True", "False"):
                flags.append((column, values != ["False"]))
            elif not values:
                asked.append(column)
            elif span := find(values[0], message, mentions):
                mentions.append(Mention(*span, Relation.IS, column))
            else:
                return None
    if "REQUEST" in acts:
        operation, context = Operation.CHECK if flags else Operation.ONE, Context.FOCUS
    elif intent and intent["is_transactional"]:
        operation, context = Operation.ACT, Context.FRESH if mentions else Context.FOCUS
    elif intent and (mentions or flags):
        operation, context, asked = Operation.LIST, Context.FRESH, [0]
    elif "INFORM" in acts and not intent and "NEGATE" not in acts:
        operation, context = Operation.ONE, Context.AGAIN
    elif talk := [operation for act, operation in _SMALL_TALK.items() if act in acts and not mentions and not intent]:
        operation, context = talk[0], Context.FOCUS if talk[0] == Operation.MORE else Context.FRESH
    else:
        return None
    return Plan(operation, tuple(asked), tuple(mentions), tuple(flags), context=context)


def labelled(data: Path, split: str) -> Iterator[Labelled]:
    """The users' turns whose dialogue acts amount to a plan, each wording once."""
    seen = set()
    for exchange in read(data, split):
        if exchange.history[-1] not in seen and (plan := _plan(exchange)):
            seen.add(exchange.history[-1])
            yield Labelled(exchange.history[-1], exchange.table, plan)
