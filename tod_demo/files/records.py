"""JSON and JSON Lines."""

import json
import re
from collections import Counter
from typing import Any

from tod_demo.core import InputError
from tod_demo.files import limits
from tod_demo.files.sheet import Line, tidy
from tod_demo.files.values import as_text

_SPACE = re.compile(r"\s*")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f'An object has the key "{key}" twice. Give each its own name.')
    return record


def _document(text: str) -> Any:
    """The one value in `text`, or a list of them if there are several. Numbers stay as typed."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=_unique_keys, strict=False)
    values, position = [], 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        values.append(value)
        limits.check(len(values), limits.MAX_ROWS, "rows")
    return values[0] if len(values) == 1 else values


def _all(kind: type, values: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _is_dstc(document: dict[str, Any]) -> bool:
    domains = document.values()
    entities = [entity for domain in domains for entity in domain.values()] if _all(dict, domains) else []
    return bool(entities) and all(isinstance(entity, dict) and "docs" in entity for entity in entities)


def _dstc_rows(document: dict[str, Any]) -> list[list[Any]]:
    rows: list[list[Any]] = [["id", "domain", "entity", "question", "answer"]]
    for domain, entities in document.items():
        for key, entity in entities.items():
            try:
                rows += [
                    [f"{domain}/{key}/{number}", domain, entity.get("name"), doc["title"], doc["body"]]
                    for number, doc in entity["docs"].items()
                ]
            except (AttributeError, KeyError, TypeError) as error:
                raise InputError(f'Each of the "docs" of {domain}/{key} needs a "title" and a "body".') from error
    return rows


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for key, value in record.items():
        cells |= _flat(value, f"{prefix}{key} ") if isinstance(value, dict) else {prefix + key: value}
    return cells


def _object_rows(document: dict[str, Any]) -> list[list[Any]]:
    """The rows of knowledge.json, of a list under a key, of pandas' layouts, or of a single record."""
    values = list(document.values())
    if _is_dstc(document):
        return _dstc_rows(document)
    if _all(list, (document.get("columns"), document.get("data"))) and _all(list, document["data"]):
        return [document["columns"], *document["data"]]
    lists = [key for key, value in document.items() if isinstance(value, list) and value and _all(dict, value)]
    if len(lists) > 1:
        raise InputError(f"It has several lists of records ({', '.join(lists)}). Save the one you want by itself.")
    if lists:
        return _rows(document[lists[0]])
    if values and _all(list, values) and len(set(map(len, values))) == 1:
        return [list(document), *map(list, zip(*values, strict=True))]
    if values and _all(dict, values):
        if all(key.isdigit() for value in values for key in value):
            keys = dict.fromkeys(key for value in values for key in value)
            limits.check_shape(len(keys), len(values))
            return [list(document), *([value.get(key) for value in values] for key in keys)]
        return _rows([{"key": key} | value for key, value in document.items()])
    return _rows([document])


def _rows(document: Any) -> list[list[Any]]:
    if isinstance(document, dict):
        return _object_rows(document)
    if isinstance(document, list) and _all(list, document):
        return document
    if not isinstance(document, list) or not _all(dict, document):
        raise InputError('It should be a list of records, such as [{"name": "Io"}, {"name": "Europa"}].')
    records = [_flat(record) for record in document]
    names = list(dict.fromkeys(name for record in records for name in record))
    limits.check_shape(len(records), len(names))
    return [names, *([record.get(name) for name in names] for record in records)]


def read_json(text: str) -> list[Line]:
    """The header, then the records, numbered from 1."""
    try:
        return tidy((number, [as_text(value) for value in row]) for number, row in enumerate(_rows(_document(text))))
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}.") from error
    except RecursionError as error:
        raise InputError("It is nested too deeply to be a table.") from error
