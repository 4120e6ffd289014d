"""An FAQ is a table with `question` and `answer` columns, and optionally `entity`, `domain` and `id`."""

from typing import TypeAlias

from tod_demo.core import Faq, InputError, Snippet, Table
from tod_demo.files import limits
from tod_demo.files.table import TableSource, naming, read_table

FaqSource: TypeAlias = TableSource | Faq

HEADERS = {
    "entity": ("entity", "entities"),
    "question": ("question", "questions", "q", "title"),
    "answer": ("answer", "answers", "a", "body"),
    "domain": ("domain",),
    "id": ("id",),
}


def _positions(columns: tuple[str, ...]) -> dict[str, int]:
    found = {name.strip(" :").casefold(): position for position, name in enumerate(columns)}
    positions = {field: found[name] for field, names in HEADERS.items() for name in reversed(names) if name in found}
    if missing := [f'"{field}"' for field in ("question", "answer") if field not in positions]:
        raise InputError(
            f"An FAQ needs a column named {' and one named '.join(missing)}. It has: {', '.join(columns)}."
        )
    return positions


def faq_from_table(table: Table) -> Faq:
    """Rows with no question and no answer are passed over. An entry with no id gets its row's number, from 1."""
    positions = _positions(table.columns)
    limits.check(len(table.rows), limits.MAX_FAQ_ENTRIES, "FAQ entries")
    entries = [{field: row[position].strip() for field, position in positions.items()} for row in table.rows]
    given = {entry.get("id") for entry in entries}
    snippets: dict[str, Snippet] = {}
    for number, entry in enumerate(entries, 1):
        if not entry["question"] and not entry["answer"]:
            continue
        for field, other in (("question", "answer"), ("answer", "question")):
            if not entry[field]:
                raise InputError(f'Row {number} of the FAQ ("{entry[other][:60]}") has no {field}.')
        if not entry.get("id"):
            entry["id"] = str(number)
            while entry["id"] in given:
                entry["id"] += "+"
        if entry["id"] in snippets:
            raise InputError(f'Row {number} of the FAQ repeats the id "{entry["id"]}". Change it or leave it empty.')
        snippets[entry["id"]] = Snippet(**entry)
    return Faq(tuple(snippets.values()))


def faq_to_table(faq: Faq) -> Table:
    """The FAQ as a sheet to edit. It has `domain` and `id` columns only if they would otherwise be lost."""
    columns = ["entity", "question", "answer"]
    if any(snippet.domain for snippet in faq.snippets):
        columns.append("domain")
    if any(snippet.id != str(number) for number, snippet in enumerate(faq.snippets, 1)):
        columns.append("id")
    return Table(tuple(columns), tuple(tuple(getattr(s, name) for name in columns) for s in faq.snippets))


def read_faq(source: FaqSource) -> Faq:
    """Read anything that `read_table` does, which includes DSTC's `knowledge.json`."""
    if isinstance(source, Faq):
        return source
    table = read_table(source)
    with naming(source):
        return faq_from_table(table)
