"""A result in plain sentences."""

from dataclasses import replace

import numpy as np

from tod_demo.core.plan import Context, Operation, Relation
from tod_demo.models.open_kb.column import Kind, is_blank, read_flag
from tod_demo.models.open_kb.headers import Form
from tod_demo.models.open_kb.listing import named_rows, spelt
from tod_demo.models.open_kb.phrases import Phrase, joined, text_of
from tod_demo.models.open_kb.query import Constraint
from tod_demo.models.open_kb.summaries import Answer, Summaries

MOST_COLUMNS = 8
_TALK = {
    Operation.THANK: "You're welcome!",
    Operation.LEAVE: "Goodbye!",
    Operation.AGREE: "What else would you like to know?",
    Operation.DECLINE: "All right. I'm here if you need anything else.",
    Operation.GREET: "Hello! What would you like to know?",
}


def small_talk(operation: Operation) -> str | None:
    return _TALK.get(operation)


class Wording(Summaries):
    def answer(self) -> Answer:
        operation = self.query.operation
        if talk := small_talk(operation):
            return Answer([talk])
        if operation == Operation.HELP:
            return self._help()
        if operation in (Operation.MISSING, Operation.ACT):
            return self._cannot()
        if self.result.problem:
            return Answer([self.result.problem], found=False)
        if not len(self.rows):
            return self._nothing()
        answer = self._of_rows(operation)
        for constraint in self.applied:
            if constraint.respelt and constraint.value != constraint.said:
                answer = replace(
                    answer, phrase=[*answer.phrase, f" (I read “{constraint.said}” as {constraint.value}.)"]
                )
        return answer

    def _of_rows(self, operation: Operation) -> Answer:
        if operation == Operation.COUNT:
            return self.count()
        if operation in (Operation.SUM, Operation.AVG) and self.asked and len(self.rows) > 1:
            return self.total(operation == Operation.AVG)
        if operation == Operation.COMMONEST and self.query.asked:
            return self.commonest((self.asked or self.query.asked)[0])
        if operation == Operation.CHECK:
            return self._check()
        if len(self.rows) == 1:
            return self._cannot() if self._asks_for_nothing() else self._one(int(self.rows[0]))
        if not self.result.steps and operation in (Operation.ONE, Operation.DESCRIBE):
            return Answer([f"Which {self.phrases.thing} do you mean?"], asks_back=True, found=False)
        if operation in (Operation.ONE, Operation.DESCRIBE) and self._has_namesakes():
            return self._which()
        if len(self.asked) == 1 and not self.result.steps and self._repeats(self.asked[0]):
            return self.values(self.asked[0])
        return self._list()

    def _asks_for_nothing(self) -> bool:
        """A question about a known row, in which the parser found no column."""
        query = self.query
        if (
            query.operation != Operation.ONE
            or query.context == Context.AGAIN
            or self.asked
            or query.extreme
            or self.filters
        ):
            return False
        return query.nearest is not None or not query.asked

    def _repeats(self, place: int) -> bool:
        column = self.index.columns[place]
        repeats = len(column.keys) < (~column.blank)[column.codes].sum()
        return bool(repeats) and column.kind in (Kind.TEXT, Kind.WEEKDAY) and not self._asks_names()

    def _asks_names(self) -> bool:
        return len(self.asked) < len(self.query.asked)

    def _columns(self) -> str:
        labels = [h.label for place, h in enumerate(self.phrases.headers) if place not in self.index.name_columns]
        labels = labels if len(labels) <= MOST_COLUMNS + 2 else [*labels[:MOST_COLUMNS], "more"]
        return text_of(joined([label] for label in labels or [self.phrases.headers[0].label]))

    def _help(self) -> Answer:
        size = int(self.index.body.sum())
        things = self.phrases.thing if size == 1 else self.phrases.things
        text = f"The table has {spelt(size)} {things}, with {self._columns()}."
        return Answer([f"{text} Ask about any of them, or have me list, count or compare them."])

    def _cannot(self) -> Answer:
        subject = self.result.subject
        if subject and not subject.rows.any() and subject.column in self.index.label_columns:
            return self._nothing()
        row = (int(self.rows[0]),) if subject and len(self.rows) == 1 else ()
        if self.query.operation != Operation.ACT and (closest := self._closest()):
            return closest
        about: Phrase = [" for ", *self.phrases.name(row[0])] if row else []
        if self.query.operation == Operation.ACT:
            return Answer(["I can't do that", *about, ": I can only answer questions."], row, found=False)
        return Answer(["The table doesn't have that", *about, f". It covers {self._columns()}."], row, found=False)

    def _closest(self) -> Answer | None:
        """The likeliest reading of a question that may be beyond the table, said to be no more than that."""
        query = self.query
        if self.result.problem or (query.nearest is None and not query.extreme):
            return None
        if len(self.rows) != 1:
            return replace(self._which(), found=False) if self._has_namesakes() else None
        row = int(self.rows[0])
        columns = [] if query.extreme or query.nearest is None else [query.nearest]
        facts = [*self.phrases.facts(row, columns), "."] if columns else self._one(row).phrase
        return Answer(["I'm not sure that the table has that. This comes closest: ", *facts], (row,), found=False)

    def _has_namesakes(self) -> bool:
        """Whether one name, as typed, fits rows of several names."""
        subject, places = self.result.subject, self.index.name_columns
        if not subject or subject.names != 1 or subject.column is None or self.query.extreme:
            return False
        return 1 < len(self.rows) == len({tuple(self.index.cell(row, p) for p in places) for row in self.rows[:1000]})

    def _nothing(self) -> Answer:
        no = "No, " * (self.query.operation == Operation.CHECK and not self.result.tests)
        for constraint in self.query.constraints:
            if constraint.suggestion is not None and constraint.column is not None:
                meant = self.phrases.value(constraint.suggestion, constraint.column)
                return Answer([f"I can't find “{constraint.said}”. Did you mean ", *meant, "?"], found=False)
            if constraint.column is not None and not constraint.rows.any() and self._is_unplaced(constraint):
                return Answer([f"{no}I can't find “{constraint.said}” in the table."], found=False)
        if self.query.operation == Operation.MORE:
            return Answer(["No, that's all of them."])
        if self.query.operation == Operation.COUNT:
            return Answer([f"None: there are 0 {self.phrases.things}{self.phrases.relative(self.applied, True)}."])
        return Answer(
            [f"{no}there is no {self.phrases.thing}{self.phrases.relative(self.applied, False)}."], found=False
        )

    def _is_unplaced(self, constraint: Constraint) -> bool:
        """A name, or words that cannot be a value of the column that the parser gave them."""
        column = self.index.columns[constraint.column or 0]
        has_order = column.kind not in (Kind.TEXT, Kind.CODE, Kind.FLAG) and not np.isnan(column.order()).all()
        is_words = constraint.relation == Relation.IS and constraint.said.isalpha()
        return bool(constraint.names) or (is_words and has_order and not column.span(constraint.said))

    def _one(self, row: int) -> Answer:
        query, phrases = self.query, self.phrases
        columns = self.asked
        if query.extreme:
            place, highest = query.extreme
            header, rank = phrases.headers[place], phrases.superlative(place, highest, query.nth)
            rank = f"next {rank}" if query.operation == Operation.MORE else rank
            among = " of those" * bool(self.applied)
            if is_blank(self.index.cell(row, place)):
                phrase = phrases.facts(row, [place])
            elif place in self.index.name_columns:
                phrase = [f"the {rank} {header.label}{among} is ", *phrases.value(row, place)]
            elif header.form in (Form.NOUN, Form.PLURAL):
                phrase = [*phrases.name(row), f" has the {rank} {header.label}{among}: ", *phrases.value(row, place)]
            else:
                phrase = [*phrases.facts(row, [place]), f", the {rank}{among}"]
            others = [other for other in columns if other != place]
            return Answer([*phrase, *([". ", *phrases.facts(row, others)] if others else []), "."], (row,))
        if not columns and query.operation != Operation.DESCRIBE:
            columns = [p for p in range(len(self.index.columns)) if any(c.column == p for c in self.filters)]
            columns = [place for place in columns if place not in self.index.label_columns]
        if not columns and (query.operation == Operation.DESCRIBE or not (self._asks_names() or self.filters)):
            every = range(len(self.index.columns))
            filled = [p for p in every if p not in self.index.label_columns and not is_blank(self.index.cell(row, p))]
            columns = filled[:MOST_COLUMNS]
        in_part = (c for c in self.filters if c.relation == Relation.IS and len(c.value) > len(c.said) + 1)
        answer, known_by = "", [c.column for c in in_part if c.column is not None and c.column not in columns][:1]
        if len(columns) == 1 and self.asked and self.index.columns[columns[0]].kind == Kind.FLAG:
            answer = {True: "Yes, ", False: "No, ", None: ""}[read_flag(self.index.cell(row, columns[0]))]
        return Answer([answer or "That is " * (not columns), *phrases.facts(row, columns, known_by), "."], (row,))

    def _which(self) -> Answer:
        names, shown = named_rows(self.phrases, self.rows)
        return Answer(
            [f"{spelt(len(self.rows))} {self.phrases.things} match: ", *names, ". Which one do you mean?"],
            shown,
            True,
        )

    def _list(self, start: str = "") -> Answer:
        query, count, things = self.query, spelt(len(self.rows)), self.phrases.things
        compared = [
            c.column for c in self.filters if c.relation not in (Relation.IS, Relation.NOT) and c.column is not None
        ]
        names, shown = named_rows(
            self.phrases, self.rows, [*(query.extreme or ())[:1], *self.asked], optional=compared[:1]
        )
        if query.extreme:
            rank = self.phrases.ranking(query)
            start += f"the {count} with the {rank} are " if query.top else f"{count} {things} share the {rank}: "
        elif query.operation == Operation.MORE:
            start += f"there are {count} more: "
        else:
            start += f"{count} {things} match: " if self.applied else f"there are {count} {things}: "
        wants_one = query.operation == Operation.ONE and self.asked and not query.extreme and not self.result.subject
        return Answer([start, *names, ".", *[" Which one do you mean?"] * bool(wants_one)], shown, bool(wants_one))

    def _check(self) -> Answer:
        subject, tests, rows = self.result.subject, self.result.tests, self.rows
        if self.query.extreme and subject and subject.first is not None:
            wins = bool(subject.first[rows].any()) and (subject.names == 1 or len(rows) == 1)
            answer = self._one(int(rows[0])) if len(rows) == 1 else self._list()
            return replace(answer, phrase=["Yes, " if wins else "No, ", *answer.phrase])
        if not tests and not (self.asked or self.filters or self.query.extreme):
            if not subject or subject.column is None:  # nothing was found to say yes or no to
                return self._cannot()
            if len(rows) == 1:
                return Answer(["Yes, ", *self.phrases.name(int(rows[0])), " is in the table."], (int(rows[0]),))
        if not tests:
            answer = self._one(int(rows[0])) if len(rows) == 1 else self._list()
            is_lookup = subject and self.asked
            return answer if is_lookup else replace(answer, phrase=["Yes, ", *answer.phrase])
        passed = np.logical_and.reduce([test.rows[rows] for test in tests])
        columns = list(dict.fromkeys([*(test.column for test in tests if test.column is not None), *self.asked]))
        if len(rows) == 1:
            row = int(rows[0])
            unknown = any(
                t.flag is None and t.column is not None and is_blank(self.index.cell(row, t.column)) for t in tests
            )
            start = "" if unknown else "Yes, " if passed[0] else "No, "
            return Answer([start, *self.phrases.facts(row, columns), "."], (row,))
        if self._has_namesakes():
            return self._which()
        if not passed.any():
            return Answer([f"No, there is no {self.phrases.thing} among those{self.phrases.relative(tests, False)}."])
        narrowed = Wording(replace(self.result, rows=rows[passed]), self.phrases)
        start = "Yes, " if passed.all() or (subject and subject.names == 1) else "Only in part: "
        if passed.sum() > 1:
            return narrowed._list(start)
        return Answer([start, *self.phrases.facts(int(rows[passed][0]), columns), "."], (int(rows[passed][0]),))
