"""A message under construction: its invented table, and the plan that its words have added up to so far."""

import re
from dataclasses import replace
from random import Random

from tod_demo.core import Table
from tod_demo.core.plan import Context, Labelled, Mention, Operation, Plan, Relation
from tod_demo.corpora.phrasebook import cells
from tod_demo.corpora.phrasebook.book import Field, Subject

_MARKED = re.compile("\x02(\\d+)\x03(.*?)\x04")
_ABSENT_VALUES, _ABSENT_COLUMNS = 0.13, 0.08
_QUESTIONS = (Operation.ONE, Operation.LIST, Operation.COUNT, Operation.SUM, Operation.AVG, Operation.CHECK)


class Unfit(Exception):
    """The table has no column of the kind that a frame needs."""


class Draft:
    def __init__(self, subject: Subject, rng: Random) -> None:
        self.subject, self.rng = subject, rng
        self.fields = {field.id: field for field in subject.fields}
        self.key = subject.fields[0]
        self.size = rng.randint(4, 9)
        # The last two cells of each column stay out of the table, to be asked for in vain.
        self.cells = {field.id: cells.invent(field, self.size + 2, rng) for field in subject.fields}
        self.context = Context.FRESH
        self.asked: list[str] = []
        self.flags: dict[str, bool] = {}
        self.extreme: tuple[str, bool] | None = None
        self.mentioned: list[tuple[str | None, Relation]] = []

    @property
    def used(self) -> list[str]:
        named = [column for column, _ in self.mentioned if column]
        return [*self.asked, *self.flags, *named, *(self.extreme[:1] if self.extreme else ())]

    def mark(self, text: str, column: str | None, relation: Relation) -> str:
        self.mentioned.append((column, relation))
        return f"\x02{len(self.mentioned) - 1}\x03{text}\x04"

    def some_cell(self, field: Field) -> str:
        column = self.cells[field.id]
        return self.rng.choice(column[self.size :] if self.rng.random() < _ABSENT_VALUES else column[: self.size])

    def mention(self, field: Field, relation: Relation = Relation.IS, with_unit: bool = True) -> str:
        """Some value of the column, as typed, and marked."""
        rng, cell = self.rng, self.some_cell(field)
        if not field.ordered:
            return self.mark(cells.say_text(cell, field is self.key, rng), field.id, relation)
        text = cells.say_quantity(field, cell, relation not in (Relation.IS, Relation.NOT), rng)
        units = field["unit"] or {"@money": ["dollars", "quid", "euros", "bucks"], "@percent": ["%", "percent"]}.get(
            field.generator, []
        )
        unit = rng.choice(units) if units and with_unit and rng.random() < (0.6 if field["unit"] else 0.2) else ""
        return self.mark(text, field.id, relation) + (
            rng.choice([" ", " ", ""]) + unit if unit and text[-1].isdigit() else ""
        )

    def finish(self, text: str, operation: Operation) -> Labelled:
        """Choose the columns to show. Sometimes one that the message needs is left out, which makes it MISSING."""
        rng = self.rng
        shown = [name for name in self.fields if name == self.key.id or name in self.used or rng.random() < 0.75]
        needed = [name for name in self.used if name != self.key.id]
        if needed and len(shown) > 2 and operation in _QUESTIONS and rng.random() < _ABSENT_COLUMNS:
            lost = rng.choice(needed)
            if self.fields[lost].ordered or (lost, Relation.IS) not in self.mentioned:
                shown.remove(lost)
                operation = Operation.MISSING
        place = {name: number for number, name in enumerate(shown)}
        wants_rows = operation in (Operation.ONE, Operation.LIST) and self.context != Context.AGAIN
        asked = self.asked or ([self.key.id] if wants_rows else [])
        message, mentions = self._unmark(text, place)
        plan = Plan(
            operation,
            asked=tuple(place[name] for name in asked if name in place),
            mentions=mentions,
            flags=tuple((place[name], wanted) for name, wanted in self.flags.items() if name in place),
            context=self.context,
        )
        if self.extreme and self.extreme[0] in place:
            plan = replace(plan, extreme=(place[self.extreme[0]], self.extreme[1]))
        rows = zip(*(self.cells[name][: self.size] for name in shown), strict=True)
        return Labelled(message, Table(self._headers(shown), tuple(rows)), plan)

    def _headers(self, shown: list[str]) -> tuple[str, ...]:
        headers: dict[str, str] = {}
        for name in shown:
            field = self.fields[name]
            header = self.rng.choice(field["nouns"] if field["nouns"] and self.rng.random() < 0.2 else field["headers"])
            while header.casefold() in headers:
                header += " 2"
            headers[header.casefold()] = header
        return tuple(headers.values())

    def _unmark(self, text: str, place: dict[str, int]) -> tuple[str, tuple[Mention, ...]]:
        rng, message, mentions = self.rng, "", []
        lower, sloppy = rng.random() < 0.5, rng.random() < 0.15
        plain, *rest = _MARKED.split(" ".join(text.split()))
        for number, value, after in [("", "", plain), *zip(rest[::3], rest[1::3], rest[2::3], strict=True)]:
            value = value.lower() if lower else value
            column, relation = self.mentioned[int(number)] if number else ("", Relation.IS)
            if column is None or column in place:
                where = None if column is None else place[column]
                mentions.append(Mention(len(message), len(message) + len(value), relation, where))
            if sloppy:
                after = re.sub(
                    r"\w+", lambda word: cells.misspell(word[0], rng) if rng.random() < 0.15 else word[0], after
                )
                after = after.replace("'", "")
            message += value + after
        if not lower and message[:1].isascii():
            message = message[:1].upper() + message[1:]
        return message, tuple(mentions)
