"""Turn a parse into a query: look each mention up in the table, and compare numbers, dates and times exactly."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from tod_demo.core.plan import Mention, Relation
from tod_demo.models.open_kb.column import Column, Kind, Mask, read_flag
from tod_demo.models.open_kb.match import Fit, Match, Matcher
from tod_demo.models.open_kb.moments import YEAR, Span
from tod_demo.models.open_kb.numbers import UNITS, read_spoken_amount
from tod_demo.models.open_kb.parser import Parse
from tod_demo.models.open_kb.query import Attention, Constraint, Query
from tod_demo.models.open_kb.repair import nearest_column

_EQUALITIES = (Relation.IS, Relation.NOT)
_REST_OF_NUMBER = re.compile(r"(?:[.,:]?\d+)*")
_START_OF_NUMBER = re.compile(r"(?:(?<![\w-])-)?[$£€]?(?:\d+[.,:])*$")
_TRAILING_UNIT = re.compile(r" ?([a-z]+|%)", re.IGNORECASE)
_SORTING = re.compile(
    r"\b(sort(ed)?|rank(ed)?|order(ed)?)\b.* by\b|^(sort|rank) |\b(high|low|larg|small|old|new)est to \w+est\b",
    re.IGNORECASE,
)
_RANGE = re.compile(r"(.*\d\w*) ?(?:-|–| to | and ) ?([$£€]?\d.*)")


def compare(column: Column, relation: Relation, span: Span, reading: int) -> Mask:
    order = column.order(reading)
    low, high = span.low, span.high
    if column.kind == Kind.DATE and (span.yearly or np.nanmax(order) < YEAR):
        order, low, high = order % YEAR, low % YEAR, high % YEAR
    above, below = order > high, order < low
    inside = (order >= low) & (order <= high)
    values = {
        Relation.BELOW: below,
        Relation.AT_MOST: below | inside,
        Relation.ABOVE: above,
        Relation.AT_LEAST: above | inside,
    }.get(relation, inside)
    return values[column.codes]


class Binder:
    def __init__(self, matcher: Matcher, message: str) -> None:
        self.matcher, self.index, self.message = matcher, matcher.index, message

    def _words(self, mention: Mention) -> tuple[str, str]:
        """The mention, widened to whole numbers, and the rest of the message."""
        start, end = mention.start, mention.end
        if self.message[start].isdigit() and (before := _START_OF_NUMBER.search(self.message, 0, start)):
            start = before.start()
        if self.message[end - 1].isdigit() and (after := _REST_OF_NUMBER.match(self.message, end)):
            end = after.end()
        return self.message[start:end], self.message[end:]

    def _by_order(self, said: str, rest: str, blank: Constraint, place: int) -> Constraint | None:
        column = self.index.columns[place]
        if np.isnan(column.order()).all():
            return None
        masks = []
        for reading in (0, -1):
            if not (span := column.span(said, rest, reading)):
                return None
            masks.append(compare(column, blank.relation, span, reading))
        unit = _TRAILING_UNIT.match(rest)
        if unit and (unit[1].lower() in UNITS or unit[1].lower() in ("%", "k", "am", "pm")):
            said += unit[0]
        unclear = (masks[0] != masks[1]).any()
        return replace(blank, rows=masks[0], value=said, problem=unclear_dates(column) if unclear else "")

    def _with_another_row(self, said: str, blank: Constraint, place: int, fits: Sequence[Fit]) -> Constraint | None:
        """ "Cheaper than Aster" compares with Aster's own cell."""
        column = self.index.columns[place]
        match = self.matcher.in_column(said, self.index.name_columns[0], fits)
        if not match or match.rows.sum() != 1 or match.column == place:
            return None
        code = column.codes[match.rows.argmax()]
        if np.isnan(own := column.order()[code]):
            return None
        return replace(blank, rows=compare(column, blank.relation, Span(own, own), 0), value=column.values[code])

    def _comparison(self, said: str, rest: str, blank: Constraint, place: int) -> Constraint:
        named = said[0].isalpha() and self._with_another_row(said, blank, place, (Fit.WHOLE,))
        found = named or self._by_order(said, rest, blank, place)
        found = found or self._with_another_row(said, blank, place, (Fit.PART, Fit.FORM, Fit.TYPO))
        return found or replace(blank, problem=f"I can't compare “{said}” with “{self.index.columns[place].name}”.")

    def _from_match(self, match: Match, blank: Constraint) -> Constraint:
        column = self.index.columns[match.column]
        if match.fit == Fit.DOUBTFUL:
            return replace(blank, suggestion=int(match.rows.argmax()))
        codes = column.codes[match.rows]
        value = (
            column.values[codes[0]]
            if (codes == codes[0]).all() and not (column.lists_things or match.spread)
            else blank.said
        )
        return replace(blank, column=match.column, rows=match.rows, value=value, respelt=match.fit == Fit.TYPO)

    def _equality(self, said: str, rest: str, blank: Constraint, place: int) -> Constraint:
        column = self.index.columns[place]
        if column.kind == Kind.FLAG and (wanted := read_flag(said)) is not None:
            return self.flag(place, wanted, blank.attention)
        if column.kind not in (Kind.TEXT, Kind.CODE, Kind.FLAG):
            by_order = self._by_order(said, rest, blank, place)
            if by_order and by_order.rows.any() and not _RANGE.fullmatch(said) and column.kind != Kind.NUMBER:
                return by_order
            if "-" not in said[:1] and (whole := self.matcher.in_column(said, place, (Fit.WHOLE,))):
                if not by_order or not (by_order.rows & whole.rows).any() or said.startswith("0"):
                    return self._from_match(whole, blank)
            if by_order and (by_order.rows.any() or said[0].isdigit() or said[0] in "-$£€"):
                return by_order
        ranked = sorted(range(len(blank.attention)), key=lambda other: (other != place, -blank.attention[other]))
        match = self.matcher.find(said, ranked)
        return self._from_match(match, blank) if match else blank

    def constraint(self, mention: Mention, place: int, attention: Attention) -> Constraint:
        said, rest = self._words(mention)
        blank = Constraint(place, mention.relation, np.zeros(self.index.size, bool), said, said, attention)
        if mention.relation not in _EQUALITIES:
            return self._comparison(said, rest, blank, place)
        found = self._equality(said, rest, blank, place)
        if mention.relation == Relation.NOT:
            return replace(found, relation=Relation.NOT, rows=~found.rows, suggestion=None)
        return replace(found, names=int(self._names_rows(found.column)), first=found.rows)

    def _names_rows(self, place: int | None) -> bool:
        if place is None or place in self.index.label_columns:
            return True
        column = self.index.columns[place]
        return column.kind == Kind.CODE and column.distinctness == 1

    def flag(self, place: int, wanted: bool, attention: Attention) -> Constraint:
        """In a column that is not yes or no, a filled cell counts as yes, and so does a number other than 0."""
        column = self.index.columns[place]
        yes = np.array([flag is True for flag in column.flags], bool)
        no = np.array([flag is False for flag in column.flags], bool)
        if column.kind != Kind.FLAG or not no.any():
            no |= column.blank
        if column.kind != Kind.FLAG:
            yes = ~no
        meaningless = column.kind not in (Kind.FLAG, Kind.NUMBER) and not no.any()
        problem = f"I can't tell that from “{column.name}”, which doesn't hold yes or no." if meaningless else ""
        rows = (yes if wanted else no)[column.codes]
        return Constraint(place, Relation.IS, rows, attention=attention, flag=wanted, problem=problem)

    def either(self, group: Sequence[Constraint]) -> list[Constraint]:
        """Several values for one column are alternatives, unless single cells hold them all: "vegan and nut-free"."""
        first, together = group[0], np.logical_and.reduce([constraint.rows for constraint in group])
        if len(group) == 1 or (together.any() and not re.search(r"\b(or|vs|than)\b", self.message, re.IGNORECASE)):
            return list(group)
        if first.names and not all(constraint.rows.any() for constraint in group):
            return list(group)  # the reply must say which name is not there
        rows = np.logical_or.reduce([constraint.rows for constraint in group])
        value = " or ".join(constraint.value for constraint in group)
        return [replace(first, rows=rows, said=value, value=value, names=first.names * len(group), respelt=False)]


def unclear_dates(column: Column) -> str:
    return (
        f"I can't tell whether the day or the month comes first in “{column.name}”, and the answer depends on it. "
        "Write those dates year first, or spell the month."
    )


def _position(said: str) -> int | None:
    amount = read_spoken_amount(said)
    return int(min(amount.value, 1e9)) if amount and amount.value >= 1 else {"last": 0, "next": 2}.get(said.lower())


def bind(parse: Parse, message: str, matcher: Matcher) -> Query:
    plan, binder = parse.plan, Binder(matcher, message)
    constraints, positions = [], {}
    for mention, attention in zip(plan.mentions, parse.mentioned, strict=True):
        if mention.column is None:
            positions[mention.relation] = _position(message[mention.start : mention.end])
        else:
            constraints.append(binder.constraint(mention, mention.column, attention))
    constraints = list({(c.column, c.relation, c.value.lower()): c for c in constraints}.values())
    mentioned = {constraint.column for constraint in constraints}
    constraints += [binder.flag(place, wanted, parse.flagged) for place, wanted in plan.flags if place not in mentioned]

    alternatives = sorted((c for c in constraints if c.relation == Relation.IS), key=lambda c: c.column or 0)
    merged = [c for _, group in groupby(alternatives, lambda c: c.column) for c in binder.either(list(group))]
    merged += [constraint for constraint in constraints if constraint.relation != Relation.IS]
    nth = positions.get(Relation.NTH)
    return Query(
        plan.operation,
        plan.context,
        constraints=tuple(sorted(merged, key=lambda constraint: not constraint.names)),
        asked=plan.asked,
        extreme=plan.extreme,
        top=positions.get(Relation.TOP) or (matcher.index.size if _SORTING.search(message) else None),
        nth=None if nth is None else nth - 1,
        asked_attention=parse.asked,
        extreme_attention=parse.extreme,
        nearest=nearest_column(parse, matcher.index),
    )
