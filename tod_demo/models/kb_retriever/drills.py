"""Direct questions, generated over the training tables.

InCar's speakers seldom ask for one particular column, and often misread the forecast. Trained on them alone, the
network answers "How far is it?" with the address.
"""

import random
from collections.abc import Iterator, Sequence

from tod_demo.corpora.incar import DAYS
from tod_demo.models.kb_retriever.domains import Domain
from tod_demo.models.kb_retriever.features import Row, measure
from tod_demo.models.kb_retriever.supervision import Turn
from tod_demo.models.kb_retriever.text import Words, words

CONVERSATIONS = {"navigation": 400, "weather": 550, "calendar": 1100}  # most on calendars meet a blank cell

# Reply: the ways to ask for it. {it} is the row's name or kind, or in a follow-up "it"; {where} may be left out there.
_QUESTIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "navigation": {
        "{poi} is located at {address}": (
            "address to {it}",
            "what's the address of {it}?",
            "{it} address",
            "where is {it}?",
        ),
        "{poi} is {distance} away": (
            "how far is {it}?",
            "how far away is {it}",
            "what's the distance to {it}?",
            "is {it} far?",
        ),
        "there is {traffic_info} on the way to {poi}": (
            "how is the traffic to {it}?",
            "is there traffic on the way to {it}",
        ),
        "the nearest {nearest} is {poi}, {distance} away": (
            "where is the nearest {nearest}?",
            "find the closest {nearest}",
        ),
        "{poi} is a {poi_type}": ("what kind of place is {name}?", "what type of place is {name}"),
    },
    "calendar": {
        "your {event} is on {date} at {time}": ("when is {it}?", "what time is {it}?", "what day is {it} on"),
        "your {event} is with {party}": ("who is coming to {it}?", "who is {it} with?", "who will attend {it}"),
        "your {event} is in {room}": (
            "where is {it}?",
            "which room is {it} in?",
            "what room for {it}",
            "where will {it} be held",
        ),
        "the agenda for your {event} is to {agenda}": (
            "what is the agenda of {it}?",
            "what's {it} about?",
            "agenda for {it}",
        ),
    },
    "weather": {
        "on {day} the forecast for {location} is {sky}, with a low of {low} and a high of {high}": (
            "what is the weather {where} {when}?",
            "what's the forecast {when} {where}",
            "weather {where} {when}",
        ),
        "the high in {location} on {day} is {high}": (
            "what is the highest temperature {where} {when}?",
            "what's the high {when} {where}",
            "how hot will it get {where} {when}",
        ),
        "the low in {location} on {day} is {low}": (
            "what is the lowest temperature {where} {when}?",
            "what's the low {when} {where}",
            "how cold will it get {where} {when}",
        ),
        "yes, the forecast for {location} on {day} is {sky}": (
            "will it {be} {sky} {where} {when}?",
            "any {sky} {when} {where}",
        ),
        "no, the forecast for {location} on {day} is {sky}": (
            "will it {be} {other} {where} {when}?",
            "any {other} {when} {where}",
        ),
    },
}


def drills(domain: Domain, turns: Sequence[Turn], rng: random.Random) -> Iterator[Turn]:
    """Conversations of two questions, the second about the same row or another."""
    tables = [turn.rows for turn in turns if turn.rows]
    for rows in rng.choices(tables, k=CONVERSATIONS.get(domain.name, 0)):
        history: tuple[Words, ...] = ()
        first = rng.randrange(len(rows))
        for number in (first, rng.choice([first, rng.randrange(len(rows))])):
            slots = _slots(domain, rows, rows[number], rng)
            if history and number == first:
                slots |= {"it": "it", "name": "it", "where": rng.choice(["", "there"])}
            reply, questions = rng.choice(list(_QUESTIONS[domain.name].items()))
            try:
                question, reply = (text.format_map(slots) for text in (rng.choice(questions), reply))
            except KeyError:  # a blank cell, or a question that another row would fit as well
                continue
            yield Turn((*history, words(question)), rows, words(reply), (number,))
            history += (words(question), words(f"{reply}."))


def _slots(domain: Domain, rows: Sequence[Row], row: Row, rng: random.Random) -> dict[str, str]:
    slots = {name.replace(" ", "_"): " ".join(cell) for name, cell in zip(domain.columns, row, strict=True) if cell}
    unique = {" ".join(cell) for column, cell in enumerate(row) if sum(other[column] == cell for other in rows) == 1}
    name = slots[domain.names[0]]
    if name not in unique:
        return {}
    if domain.name == "navigation":
        kinds = [f"the {slots['poi_type']}"] if slots["poi_type"] in unique else []
        kind, distance = domain.columns.index("poi type"), domain.columns.index("distance")
        if sum(other[kind] == row[kind] and measure(other[distance]) <= measure(row[distance]) for other in rows) == 1:
            slots["nearest"] = slots["poi_type"]
        return slots | {"name": name, "it": rng.choice([name, *kinds])}
    if domain.name == "calendar":
        return slots | {"it": rng.choice([f"my {name}", f"the {name}"])}
    day = rng.choice(DAYS)
    sky = slots[f"{day}_weather"]
    others = [" ".join(other[column]) for other in (row, rng.choice(rows)) for column in range(1, len(row), 3)]
    return slots | {
        "day": day,
        "when": rng.choice([f"on {day}", {"monday": "today", "tuesday": "tomorrow"}.get(day, day)]),
        "where": f"in {name}",
        "be": rng.choice(["be", ""]),
        "sky": sky,
        "other": rng.choice([other for other in others if other[:4] != sky[:4]]),
        "low": slots[f"{day}_low"],
        "high": slots[f"{day}_high"],
    }
