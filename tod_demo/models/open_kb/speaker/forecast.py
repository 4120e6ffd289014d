"""Tables with columns for each day: which cells answer a question, and a plain way to say several days of them."""

import re
from collections.abc import Collection, Sequence
from statistics import mean

from tod_demo.models.open_kb.speaker.layout import WEEK
from tod_demo.models.open_kb.speaker.scene import Piece, Topic, alike

_ADJECTIVE = re.compile(r".*(y|ing)|hot|warm|cold|humid|overcast|clear")
EXTREMES = {"highest": max, "lowest": min}


def is_adjective(topic: Topic, slot: int) -> bool:
    """Whether "it will be" fits before a slot, rather than "there will be"."""
    return bool(_ADJECTIVE.fullmatch(" ".join(topic.slots[slot])))


def is_figure(topic: Topic, slot: int) -> bool:
    return any(map(str.isdigit, "".join(topic.slots[slot])))


def _cells(topic: Topic, days: Collection[int]) -> list[int]:
    return [s for s, cell in enumerate(topic.row) if cell and topic.is_cell(s) and topic.slot_days[s] in days]


def conditions(topic: Topic) -> list[str]:
    """The words of the user's latest message that asks about a value of the day columns, such as "snow"."""
    scene = topic.scene
    own = (word for slot in _cells(topic, WEEK) if not is_figure(topic, slot) for word in topic.row[slot])
    known = {*scene.layout.style.conditions, *own}
    quotable = scene.request - set(topic.row[scene.layout.subject])  # "Frostmere" asks nothing about frost
    for message in scene.history[::-2][:2]:
        found = [word for word in message if word in quotable and any(alike(word, other) for other in known)]
        if found or not scene.request - set(message):
            return list(dict.fromkeys(found))
    return []


def _figures(topic: Topic, cells: Sequence[int], word: str) -> list[int]:
    """The cells with the highest or the lowest number."""
    numbers = {s: float(n[0]) for s in cells if (n := re.search(r"-? ?\d+(\.\d+)?", "".join(topic.row[s])))}
    return [slot for slot, number in numbers.items() if number == EXTREMES[word](numbers.values())]


def answering(topic: Topic, chances: Sequence[float], worth: float) -> set[int]:
    """The cells that hold what was asked about, and the words that none holds; or else the likely kinds of cell."""
    scene, fields = topic.scene, topic.scene.layout.fields
    if asked := conditions(topic):
        days = scene.days or WEEK
        held = {word: set(topic.holding(word, days)) - {scene.layout.subject} for word in asked}
        slots = {slot for word in asked for slot in held[word] or {scene.quotable[word]}}
        return slots | {
            s for s in _cells(topic, days) if not is_figure(topic, s) and (len(days) == 1 or chances[s] > worth)
        }
    today = scene.layout.today
    cells = _cells(topic, scene.days or (WEEK if today is None else [today]))
    for word in sorted(EXTREMES.keys() & scene.request):
        return {scene.quotable[word], *_figures(topic, cells, word)}
    kinds = {
        name: mean(chances[s] for s in cells if fields[s].name == name) for name in {fields[s].name for s in cells}
    }
    enough = min(worth, 0.7 * max(kinds.values(), default=0))
    return {slot for slot in cells if kinds[fields[slot].name] >= enough}


def with_days(slots: Collection[int], topic: Topic, chances: Sequence[float]) -> set[int]:
    """`slots` with one name for the day of each cell; or, for a denial, with the user's words for the days."""
    scene, days = topic.scene, topic.slot_days
    chosen = {slot for slot in slots if days[slot] is None or topic.is_cell(slot)}
    needed = {days[slot] for slot in chosen} - {None}
    if len(scene.days) < 3 and any(topic.is_quote(slot) and topic.slots[slot][0] not in EXTREMES for slot in slots):
        needed |= scene.days
    for day in needed:
        names = [
            s for s in (*range(len(topic.row)), *scene.quotable.values()) if days[s] == day and not topic.is_cell(s)
        ]
        chosen.add(max(names, key=lambda slot: (slot in slots, chances[slot])))
    return chosen


def _day(slots: Sequence[int], topic: Topic, brief: bool) -> list[Piece]:
    fields = topic.scene.layout.fields
    cells = list(filter(topic.is_cell, slots))
    numbers = [slot for slot in cells if is_figure(topic, slot)]
    figures: list[Piece] = [p for slot in numbers for p in ("and", "a", fields[slot].name, "of", slot)][1:]
    if brief and len(numbers) == 2 < len(cells):
        figures = [numbers[0], "to", numbers[1]]
    words: list[Piece] = [slot for slot in cells if slot not in numbers]
    names = [p for slot in slots if slot not in cells for p in _day_name(slot, topic)]
    return [*words, *["with"] * bool(words and figures), *figures, *names[:2]] if cells else []


def day_by_day(slots: Collection[int], topic: Topic) -> list[Piece]:
    """The sentence for a forecast of several days, and for any that a draft gets wrong. Empty if none fits."""
    scene, days, subject = topic.scene, topic.slot_days, topic.scene.layout.subject
    named = sorted(
        {days[slot] or 0 for slot in slots if days[slot] is not None},
        key=lambda day: (day - (scene.layout.today or 0)) % 7,
    )
    groups = [[slot for slot in sorted(slots) if days[slot] == day] for day in named]
    clauses = [clause for group in groups if (clause := _day(group, topic, len(named) > 2))]
    quotes = sorted(filter(topic.is_quote, slots))
    period = sorted(slot for slot in slots if slot >= len(topic.row) and days[slot] is None and slot not in quotes)
    when: list[Piece] = (
        [*["this"] * (len(period) == 1), *period]
        if period and topic.slots[period[-1]][0] in ("week", "weekend")
        else []
    )
    if quotes and topic.slots[quotes[0]][0] in EXTREMES:
        opening: list[Piece] = ["the", quotes[0], "temperature", "in", subject, *when, "will", "be"]
        clauses = [clause[clause.index("of") + 1 :] if clause.count("of") == 1 else clause for clause in clauses]
    elif quotes:
        opening = ["it", "will", "not", "be"] if is_adjective(topic, quotes[0]) else ["there", "will", "be", "no"]
        names = [_day_name(slot, topic) for group in groups for slot in group if not topic.is_cell(slot)]
        scope = (
            when
            if len(clauses) == len(groups) != 1 or len(scene.days) > 2
            else [p for name in names for p in ["or", *name]][1:]
        )
        opening += [*[p for quote in quotes for p in ("or", quote)[quote - 1 in quotes :]][1:], "in", subject, *scope]
        if len(groups) == len(clauses) == 1 and len(scene.days) == 1:
            clauses = [_day(list(filter(topic.is_cell, groups[0])), topic, False)]
        elif len(scene.days) < 3 and scene.days:
            clauses = []
        opening += [",", *_will_be(clauses[0][0], topic)] if clauses else []
    elif clauses:
        opening = [*when, "in", subject, *_will_be(clauses[0][0], topic)]
    else:
        return []
    for place, clause in enumerate(clauses):
        opening += [*[","] * (place > 0 and len(clauses) > 2), *["and"] * (0 < place == len(clauses) - 1), *clause]
    return [*opening, "."]


def _day_name(slot: int, topic: Topic) -> list[Piece]:
    return ["on", slot] if slot < len(topic.row) else [slot]


def _will_be(first: Piece, topic: Topic) -> list[Piece]:
    describes = isinstance(first, int) and (is_adjective(topic, first) or is_figure(topic, first))
    return ["it" if describes else "there", "will", "be"]
