"""What the readers share in turning a corpus's own labels into plans."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tod_demo.core import Table
from tod_demo.core.plan import Labelled, Mention, Operation
from tod_demo.corpora.table_dialogue import read_text


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in read_text(path).split("\n") if line]


def with_distinct_names(names: Iterable[str], rows: Iterable[Iterable[object]]) -> Table:
    """A table whose repeated or empty column names are numbered."""
    distinct: dict[str, str] = {}
    for place, name in enumerate(map(str.strip, names), 1):
        name = name if name and name.casefold() not in distinct else f"{name} ({place})".strip()
        distinct[name.casefold()] = name
    return Table(tuple(distinct.values()), tuple(tuple(map(str, row)) for row in rows))


def find(value: str, message: str, taken: Sequence[Mention] = ()) -> tuple[int, int] | None:
    """Where `message` first quotes `value` as whole words, outside the mentions already `taken`."""
    for found in re.finditer(
        rf"(?<!\w){re.escape(value.strip())}(?:e?s|st|nd|rd|th|ly)?(?!\w)", message, re.IGNORECASE
    ):
        if value.strip() and all(found.end() <= other.start or other.end <= found.start() for other in taken):
            return found.span()
    return None


def without_asked_column(example: Labelled) -> Labelled | None:
    """The same message about a table that lacks the one column it asks for."""
    plan, table = example.plan, example.table
    if len(plan.asked) != 1 or plan.asked == (0,) or plan.flags or plan.extreme or len(table.columns) < 3:
        return None
    (lost,) = plan.asked
    if any(mention.column in (lost, None) for mention in plan.mentions):
        return None
    mentions = tuple(replace(m, column=m.column - (m.column > lost)) for m in plan.mentions if m.column is not None)
    names, *rows = (line[:lost] + line[lost + 1 :] for line in (table.columns, *table.rows))
    plan = replace(plan, operation=Operation.MISSING, asked=(), mentions=mentions)
    return Labelled(example.message, Table(names, tuple(rows)), plan)
