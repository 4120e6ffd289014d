"""Spider's one-table questions (Yu et al. 2018), for their wording. Spider has no rows here, so they are made up."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from tod_demo.core import Table
from tod_demo.core.plan import Labelled, Mention, Operation, Plan, Relation
from tod_demo.corpora.labelling import find, read_json_lines, with_distinct_names
from tod_demo.corpora.table_dialogue import read_text

_QUERY = re.compile(
    r"select (?:distinct )?(?P<select>[\w ,()*]+?) from (?P<table>\w+)(?: where (?P<where>.+?))?"
    r"(?: order by (?P<order>\w+)(?: (?P<direction>asc|desc))? limit (?P<limit>\d+))?"
)
_CONDITION = re.compile(r"""(\w+) ?(=|!=|<=|>=|<|>|like) ?(?:["']%?([^"'%]+)%?["']|([\d.]+))""")
_AGGREGATE = re.compile(r"(count|sum|avg|min|max) ?\( ?(?:distinct )?(\w+|\*) ?\)")
_SIGNS = {"!=": Relation.NOT, "like": Relation.IS}
_NUMBER_WORDS = {"2": "two", "3": "three", "4": "four", "5": "five", "10": "ten"}


def _plan(query: re.Match[str], question: str, columns: list[str]) -> tuple[Plan, dict[int, str]]:
    """The plan and its values by column. Raises ValueError if the query is more than a plan can say."""
    mentions: list[Mention] = []
    values = {}

    def mention(value: str, relation: Relation, column: int | None) -> None:
        span = find(value, question, mentions) or find(_NUMBER_WORDS.get(value, ""), question, mentions)
        if not span:
            raise ValueError(value)
        mentions.append(Mention(*span, relation, column))

    where = re.sub(r"(\w+) between (\S+) and (\S+)", r"\1 >= \2 and \1 <= \3", query["where"] or "")
    for part in filter(None, where.split(" and ")):
        if not (condition := _CONDITION.fullmatch(part)):
            raise ValueError(part)
        column = columns.index(condition[1])
        values[column] = condition[3] or condition[4]
        mention(values[column], _SIGNS.get(condition[2]) or Relation(condition[2]), column)

    operation, extreme, selected = Operation.LIST, None, [name.strip() for name in query["select"].split(",")]
    if aggregate := _AGGREGATE.fullmatch(query["select"].strip()):
        selected = [] if aggregate[2] == "*" else [aggregate[2]]
        if aggregate[1] in ("min", "max"):
            operation, extreme = Operation.ONE, (columns.index(aggregate[2]), aggregate[1] == "max")
        else:
            operation = Operation(aggregate[1])
    elif query["order"]:
        extreme = (columns.index(query["order"]), query["direction"] == "desc")
        if query["limit"] == "1":
            operation = Operation.ONE
        else:
            mention(query["limit"], Relation.TOP, None)
    return Plan(operation, tuple(map(columns.index, selected)), tuple(mentions), extreme=extreme), values


def labelled(data: Path, cells_by_header: Mapping[str, Sequence[str]], rng: Random) -> Iterator[Labelled]:
    """Training questions in both their wordings. Text cells are borrowed from columns with a like header."""
    schemas = {entry["db_id"]: entry for entry in json.loads(read_text(data / "spider" / "tables.json"))}
    for entry in read_json_lines(data / "spider" / "spider_train.jsonl"):
        query, schema = _QUERY.fullmatch(" ".join(entry["query"].lower().rstrip("; ").split())), schemas[entry["db_id"]]
        if not query:
            continue
        owner = [name.lower() for name in schema["table_names_original"]].index(query["table"])
        typed = zip(schema["column_names_original"], schema["column_types"], strict=True)
        kinds = {name: kind for (table, name), kind in typed if table == owner}
        for question in dict.fromkeys([entry["question"], entry.get("question_syn") or entry["question"]]):
            try:
                plan, values = _plan(query, question, [name.lower() for name in kinds])
            except ValueError:
                continue
            yield Labelled(question, _invent_table(kinds, values, cells_by_header, rng), plan)


def _invent_table(
    kinds: dict[str, str], values: dict[int, str], borrowed: Mapping[str, Sequence[str]], rng: Random
) -> Table:
    columns = []
    for place, (name, kind) in enumerate(kinds.items()):
        value = values.get(place, "")
        if kind == "number" or value.isdigit():
            middle = float(value) if value.replace(".", "", 1).isdigit() else 2000 if "year" in name.lower() else 80
            cells = [
                f"{middle + rng.randint(-15, 15) * (1 if 1500 < middle < 2100 else middle / 20):.0f}" for _ in range(5)
            ]
        else:
            cells = rng.choices(borrowed.get(name.lower().split("_")[-1]) or borrowed["type"], k=5)
        columns.append([value or cells[0], *cells[1:]])
    return with_distinct_names(kinds, zip(*columns, strict=True))
