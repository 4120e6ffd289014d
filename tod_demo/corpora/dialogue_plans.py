"""Plans for the users' turns of InCar and CamRest. The corpora have none, so they are guessed from keywords.

These rules only label training data; a turn that they cannot place is left out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tod_demo.core.plan import Context, Labelled, Mention, Operation, Plan, Relation
from tod_demo.corpora.incar import DAYS
from tod_demo.corpora.labelling import find
from tod_demo.corpora.table_dialogue import Example

_SEARCHED = ("poi", "poi type", "location", "event", "name", "area", "food", "pricerange")
_SHORT_TYPES = r"coffee|tea|chinese|pizza|grocer\w+|shopping|parking|gas|friend"
_ASKING = {
    "address": r"address|where (is|s) (it|that)|located\?",
    "distance": r"how far|how close|distance (to|is)",
    "traffic info": r"(how|what|any|is there)\b[^.,]{0,14}traffic",
    "phone": r"phone|number",
    "postcode": r"post ?(al )?code|zip",
    "food": r"(type|kind) of (food|cuisine)\b(?!.*matter)|food type",
    "pricerange": r"(what|their|its|and)\b[^.]{0,12}price",
    "area": r"(what|their|its|and) (is the |the )?(area|part of)",
    "time": r"\btime|\bwhen",
    "date": r"\bdate|\bday\b|\bwhen",
    "room": r"\broom|\bwhere",
    "agenda": r"agenda",
    "party": r"\bwho|part(y|ies)|attend",
}
_ACTION = re.compile(r"remind me to|reminder|^(please |car ,? )?(schedule|set|make|add)\b")
_ROUTE = re.compile(r"route|direction|navigat|take me|gps|let ?'?s go|go there")
_TALK = {
    Operation.MORE: r"anything else|any other|another|what else",
    Operation.LEAVE: r"bye",
    Operation.THANK: r"thank",
    Operation.AGREE: r"^(yes|ok|sure|great|perfect)|matter|care|preference",
}


def _mentions(message: str, columns: Sequence[str], known: Mapping[str, set[str]]) -> list[Mention]:
    mentions: list[Mention] = []
    values = [(value, place) for place, name in enumerate(columns) if name in _SEARCHED for value in known[name]]
    if "poi type" in columns:
        values += [(word, columns.index("poi type")) for word in re.findall(_SHORT_TYPES, message)]
    if "event" in columns:
        values += [(value.split()[0], columns.index("event")) for value in known["event"]]
    for value, column in sorted(values, key=lambda pair: (-len(pair[0]), pair)):
        if value in message and (span := find(value, message, mentions)):
            mentions.append(Mention(*span, Relation.IS, column))
    return mentions


def _forecast(message: str, columns: Sequence[str]) -> list[int]:
    parts = [part for part in ("low", "high") if part in message]
    parts = parts or (["low", "high"] if "temperature" in message else ["weather"])
    return [columns.index(f"{day} {part}") for day in DAYS if day in message for part in parts]


def _plan(message: str, columns: Sequence[str], known: Mapping[str, set[str]], first: bool) -> Plan | None:
    if "event" in columns and _ACTION.search(message):
        return Plan(Operation.ACT)
    mentions = tuple(_mentions(message, columns, known))
    asked = [place for place, name in enumerate(columns) if name in _ASKING and re.search(_ASKING[name], message)]
    asked = [place for place in asked if all(mention.column != place for mention in mentions)]
    nearest = "distance" in columns and re.search(r"nearest|closest", message)
    extreme = (columns.index("distance"), False) if nearest else None
    context = Context.FRESH if first or mentions else Context.FOCUS
    if "today" in columns:
        asked = _forecast(message, columns)
        if asked or first or (mentions and len(message.split()) > 6):
            return Plan(Operation.ONE if asked else Operation.DESCRIBE, tuple(asked), mentions, context=context)
    if asked or extreme:
        return Plan(Operation.ONE, tuple(asked), mentions, extreme=extreme, context=context)
    if mentions and not first:
        return Plan(Operation.ONE, mentions=mentions, context=Context.AGAIN)
    if mentions and "poi" in columns:
        place = "address" if message.startswith("where") or _ROUTE.search(message) else "poi"
        return Plan(Operation.ONE, (columns.index(place),), mentions)
    if mentions:
        return Plan(Operation.LIST, (0,), mentions) if "name" in columns else Plan(Operation.DESCRIBE, (), mentions)
    if _ROUTE.search(message) and not first:
        return Plan(Operation.ACT, context=Context.FOCUS)
    return next((Plan(operation) for operation, words in _TALK.items() if re.search(words, message)), None)


def labelled(examples: Sequence[Example]) -> Iterator[Labelled]:
    known: dict[str, set[str]] = defaultdict(set)
    for table in {example.table for example in examples}:
        for row in table.rows:
            for name, cell in zip(table.columns, row, strict=True):
                known[name] |= {cell} - {"", "-"}
    seen = set()
    for example in examples:
        message, table = example.history[-1], example.table
        if message not in seen and (plan := _plan(message, table.columns, known, len(example.history) == 1)):
            seen.add(message)
            yield Labelled(message, table, plan)
