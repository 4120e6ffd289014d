"""Phrases about rows and constraints. A cell enters a reply only as a `Piece` that points at it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from tod_demo.core.plan import Relation
from tod_demo.corpora.phrasebook import grammar
from tod_demo.models.open_kb.column import Kind, is_blank, read_flag
from tod_demo.models.open_kb.headers import Form, plural, read_header
from tod_demo.models.open_kb.index import Index
from tod_demo.models.open_kb.query import Constraint, Query

_TIMELIKE = (Kind.DATE, Kind.TIME, Kind.YEAR, Kind.WEEKDAY)
_RELATIONS = {
    Relation.IS: ("", ""),
    Relation.NOT: ("other than ", "other than "),
    Relation.BELOW: ("under ", "before "),
    Relation.AT_MOST: ("at most ", "at or before "),
    Relation.ABOVE: ("over ", "after "),
    Relation.AT_LEAST: ("at least ", "at or after "),
}
_NOT_THINGS = re.compile(r"\b(full|first|last|display|name|title|ID|number|code|ref|reference|key|label|[A-Z]+)\b")


@dataclass(frozen=True)
class Piece:
    """Words that state the cell at `row` and `column`."""

    text: str
    row: int
    column: int


Phrase = list[str | Piece]


def joined(phrases: Iterable[Phrase], last: str = " and ", between: str = ", ") -> Phrase:
    parts = list(phrases)
    whole: Phrase = []
    for place, part in enumerate(parts):
        whole += [last if place == len(parts) - 1 else between, *part] if place else part
    return whole


def text_of(phrase: Phrase) -> str:
    return "".join(part if isinstance(part, str) else part.text for part in phrase)


class Phrases:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.headers = [read_header(column) for column in index.columns]

    @cached_property
    def thing(self) -> str:
        """What a row is, going by the header of its name: "Vessel" or "product_name", but not "Name"."""
        place = self.index.name_columns[0]
        noun = " ".join(_NOT_THINGS.sub("", self.headers[place].label).split())
        fits = re.fullmatch(r"[a-z]{4,}", noun) and self.headers[place].form == Form.NOUN
        return noun if fits and self.index.columns[place].distinctness > 0.8 else "entry"

    @property
    def things(self) -> str:
        return plural(self.thing)

    def with_unit(self, value: str | Piece, column: int) -> Phrase:
        unit, text = self.headers[column].unit, text_of([value]).strip()
        if not unit or not re.fullmatch(r"[-\d.,]+", text):
            return [value]
        return [unit, value] if unit in "$£€" else [value, unit if unit == "%" else f" {unit}"]

    def value(self, row: int, column: int) -> Phrase:
        return self.with_unit(Piece(self.index.cell(row, column).strip(), row, column), column)

    def name(self, row: int, more: Sequence[int] = (), labelled: bool = False) -> Phrase:
        """A row's name, with its id and the cells of `more` in brackets."""
        index = self.index
        filled = [place for place in index.name_columns if not is_blank(index.cell(row, place))]
        name = joined((self.value(row, place) for place in filled), " ", " ") or [f"row {row + 1}"]
        if filled and index.columns[filled[0]].kind == Kind.NUMBER:
            name = [f"{self.headers[filled[0]].label} ", *name]
        others = [place for place in dict.fromkeys([*index.label_columns, *more]) if place not in index.name_columns]
        details = [
            self._detail(row, place, labelled and place in more)
            for place in others
            if place in more or index.cell(row, place)
        ]
        return [*name, " (", *joined(details, ", "), ")"] if details else name

    def _detail(self, row: int, column: int, labelled: bool) -> Phrase:
        header, kind = self.headers[column], self.index.columns[column].kind
        if is_blank(self.index.cell(row, column)):
            return [f"{header.label} blank"]
        if header.form == Form.COUNTED:
            return [*self.value(row, column), f" {header.label}"]
        return [f"{header.label} "] * (kind == Kind.FLAG or labelled) + self.value(row, column)

    def _preposition(self, column: int, value: str) -> str:
        kind, verb = self.index.columns[column].kind, self.headers[column].verb
        if re.search(r"\b(at|by|for|from|in|on|since|to|until|with)$", verb) or value.startswith(("in ", "at ", "on ")):
            return ""
        has_day = len(re.findall(r"\d+", value)) > 1 or bool(re.search(r"\b\d\d?(\D|$)", value))
        return {Kind.TIME: "at ", Kind.YEAR: "in ", Kind.WEEKDAY: "on ", Kind.DATE: "on " if has_day else "in "}.get(
            kind, ""
        )

    def predicate(self, column: int, value: Phrase, compared: bool = False) -> Phrase | None:
        """What a row does or has, if the header reads that way."""
        header = self.headers[column]
        match header.form:
            case Form.COUNTED:
                label = re.sub(r"^(\w+[^e])s\b", r"\1", header.label) if text_of(value) == "1" else header.label
                return ["has ", *value, f" {label}"]
            case Form.RATE:
                return ["is ", *value, f" {header.label}"]
            case Form.VERB if compared:
                return [re.sub(r" (on|at|in)$", "", header.verb) + " ", *value]
            case Form.VERB:
                return [f"{header.verb} {self._preposition(column, text_of(value))}", *value]
        return None

    def _fact(self, row: int, column: int) -> tuple[bool, Phrase]:
        """A cell in words, and whether they are a predicate ("has 3 beds") or start with a noun ("price is 5")."""
        header, cell = self.headers[column], self.index.cell(row, column).strip()
        if is_blank(cell) and not cell.isalpha():
            return False, [f"{header.label} is not given"]
        if self.index.columns[column].kind == Kind.FLAG and (flag := read_flag(cell)) is not None:
            verb = header.verb if flag else grammar.negated(header.verb, contracted=False)
            return True, [Piece(verb, row, column)] if " " not in cell else [f"{verb} (", Piece(cell, row, column), ")"]
        if predicate := self.predicate(column, self.value(row, column)):
            return True, predicate
        return False, [f"{header.label} {'are' if header.form == Form.PLURAL else 'is'} ", *self.value(row, column)]

    def facts(self, row: int, columns: Sequence[int], known_by: Sequence[int] = ()) -> Phrase:
        """One sentence, without its full stop, about cells of one row. Those of `known_by` go with its name."""
        facts, name = [self._fact(row, column) for column in columns], self.name(row, known_by)
        does = joined(words for is_predicate, words in facts if is_predicate)
        nouns = [words for is_predicate, words in facts if not is_predicate]
        if does:
            rest = joined(["the ", *words] for words in nouns)
            return [*name, " ", *does, *(["; ", *rest] if rest else [])]
        if len(nouns) == 1 and not re.search(r"(\)|s|\W)$", text_of(name)):
            return [*name, "'s ", *nouns[0]]
        return ["for ", *name, ", ", *joined(["the ", *words] for words in nouns)] if nouns else name

    def _compared(self, constraint: Constraint, column: int) -> str:
        timelike = self.index.columns[column].kind in _TIMELIKE
        return _RELATIONS[constraint.relation][timelike] + text_of(self.with_unit(constraint.value, column))

    def condition(self, constraint: Constraint) -> str:
        """A constraint on its own, as the trace lists it: "price is under 20"."""
        if constraint.column is None:
            return "those just discussed" if constraint.relation == Relation.IS else "not yet named"
        label = self.headers[constraint.column].label
        if constraint.flag is not None:
            return f"{label} is {'yes' if constraint.flag else 'no'}"
        return f"{label} is {self._compared(constraint, constraint.column)}"

    def relative(self, constraints: Sequence[Constraint], many: bool) -> str:
        """Constraints as they follow a noun, with a space before them: " whose price is under 20"."""
        inflect = grammar.plural if many else str
        clauses = []
        for constraint in constraints:
            if (column := constraint.column) is None:
                continue
            header = self.headers[column]
            if constraint.flag is not None and header.verb and self.index.columns[column].kind == Kind.FLAG:
                clauses.append(
                    f"that {inflect(header.verb if constraint.flag else grammar.negated(header.verb, False))}"
                )
            elif constraint.flag is not None:
                clauses.append(f"{'with' if constraint.flag else 'without'} “{header.label.strip('“”')}”")
            elif does := self.predicate(
                column, [self._compared(constraint, column)], constraint.relation != Relation.IS
            ):
                clauses.append(f"that {inflect(text_of(does))}")
            else:
                verb = "are" if header.form == Form.PLURAL else "is"
                clauses.append(f"whose {header.label} {verb} {self._compared(constraint, column)}")
        of_those = " among those" * any(c.column is None and c.relation == Relation.IS for c in constraints)
        return of_those + "".join(f"{' and' * bool(place)} {clause}" for place, clause in enumerate(clauses))

    def superlative(self, column: int, highest: bool, nth: int | None = None) -> str:
        timelike = self.index.columns[column].kind in _TIMELIKE
        word = (("lowest", "highest"), ("earliest", "latest"))[timelike][highest]
        return {None: "", 0: "", 1: "second ", 2: "third "}.get(nth, f"number {(nth or 0) + 1} ") + word

    def ranking(self, query: Query) -> str:
        """What the query ranks by, if anything: "lowest weight"."""
        if not query.extreme:
            return ""
        return f"{self.superlative(*query.extreme, query.nth)} {self.headers[query.extreme[0]].label}"
