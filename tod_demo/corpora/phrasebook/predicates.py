"""The slots of frames.txt that constrain or rank rows."""

import re
from collections.abc import Callable
from random import Random

from tod_demo.core.plan import Relation
from tod_demo.corpora.phrasebook import grammar
from tod_demo.corpora.phrasebook.book import Field
from tod_demo.corpora.phrasebook.draft import Draft, Unfit

_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_DEGREES = {
    "<": "(under {v}|below {v}|less than {v}|lower than {v}|< {v}|smaller than {v})",
    ">": "(over {v}|above {v}|more than {v}|greater than {v}|> {v}|higher than {v}|exceeding {v})",
    "<=": "(at most {v}|no more than {v}|{v} or less|up to {v}|{v} or under|max {v}|<= {v}|not over {v}|{v} tops)",
    ">=": "(at least {v}|no less than {v}|{v} or more|{v}+|{v} and up|minimum {v}|>= {v}|not under {v}|{v} or above)",
    "between": "(between {v} and {w}|between {v} and {w}|from {v} to {w}|{v}-{w}|{v} to {w})",
}
_DEGREES_OF_TIME = {
    "<": "(before {v}|earlier than {v}|prior to {v})",
    ">": "(after {v}|later than {v}|past {v})",
    "<=": "(by {v}|no later than {v}|{v} or earlier|on or before {v}|up to {v})",
    ">=": "(since {v}|from {v} onwards|{v} or later|on or after {v}|no earlier than {v})",
    "between": "(between {v} and {w}|from {v} to {w})",
}
TIMES = ("@date", "@time", "@year")


def choose(text: str, rng: Random) -> str:
    """Pick one of each `(a|b|)`."""
    while _CHOICE.search(text):
        text = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), text)
    return text


class Predicates:
    def __init__(self, draft: Draft, pronouns: bool = True) -> None:
        self.draft, self.rng, self.pronouns = draft, draft.rng, pronouns
        self.person = draft.subject.person
        self.one_thing, self.many_things = self.rng.choice(draft.subject.things)

    def _say(self, text: str, for_people: str | None = None) -> str:
        return choose(for_people if for_people and self.person else text, self.rng)

    def _field(self, fits: Callable[[Field], object] = bool) -> Field:
        """A column that the message has not used yet."""
        fields = [field for field in self.draft.subject.fields[1:] if field.id not in self.draft.used and fits(field)]
        if not fields:
            raise Unfit
        return self.rng.choice(fields)

    def _called(self, field: Field) -> str:
        if field["nouns"] and self.rng.random() < 0.7:
            return self.rng.choice(field["nouns"])
        header = re.sub(r"\(.*?\)|[?|()]", "", self.rng.choice(field["headers"])).strip().lower() or "value"
        return header if self.rng.random() < 0.1 else header.replace("_", " ")

    def _asked(self, fits: Callable[[Field], object] = bool) -> Field:
        field = self._field(fits)
        self.draft.asked.append(field.id)
        return field

    # Constraints

    def _fill(self, text: str, field: Field, relation: str) -> str:
        first = Relation.AT_LEAST if relation == "between" else Relation(relation)
        with_unit = text.endswith(("{v}", "{w}")) or self.rng.random() < 0.5
        if "than {v}" in text and self.rng.random() < 0.12:  # compared with another row
            return text.replace(
                "{v}", self.draft.mark(self.rng.choice(self.draft.cells[self.draft.key.id][:4]), field.id, first)
            )
        text = text.replace("{v}", self.draft.mention(field, first, with_unit and "{w}" not in text))
        return text.replace("{w}", self.draft.mention(field, Relation.AT_MOST, with_unit)) if "{w}" in text else text

    def _comparison(self, field: Field) -> str:
        relation = self.rng.choice(["<", "<", "<", ">", ">", ">", "<=", ">=", ">=", "between"])
        degree = self._say((_DEGREES_OF_TIME if field.generator in TIMES else _DEGREES)[relation])
        own = field["below" if "<" in relation else "above"]
        if own and self.rng.random() < 0.75:
            text = self.rng.choice(own)
            if relation in "<>" and self.rng.random() < 0.8:
                return self._fill(text, field, relation)
            if changed := grammar.with_degree(text, degree) or re.subn(r"(before|after) \{v\}", degree, text)[0]:
                if changed != text:
                    return self._fill(changed, field, relation)
        noun = self._called(field)
        return self._fill(
            self._say(f"has ({noun} {degree}|a {noun} {degree}|a {noun} of {degree}|{degree} {noun})"), field, relation
        )

    def predicate(self) -> str:
        field, rng = self._field(), self.rng
        negate = rng.random() < 0.14
        if field.generator == "@bool":
            wanted = not field["no"] or rng.random() < 0.8
            own = field["yes" if wanted else "no"]
            text = (
                rng.choice(own)
                if own and rng.random() < 0.85
                else f"has {'' if wanted else 'no '}{self._called(field)}"
            )
            negate = wanted and rng.random() < 0.25
            self.draft.flags[field.id] = wanted != negate
        elif field.ordered and rng.random() < 0.75:
            return self._comparison(field)
        else:
            noun = self._called(field)
            general = self._say(f"(has {noun} {{v}}|has a {noun} of {{v}}|has {{v}} as {noun}|has the {noun} {{v}})")
            text = rng.choice(field["is"]) if field["is"] and rng.random() < 0.8 else general
            if not negate and not field.ordered and rng.random() < 0.08:
                text = text.replace("{v}", f"{{v}} or {self.draft.mention(field)}")
            text = self._fill(text, field, "!" if negate else "=")
        return grammar.negated(text, rng.random() < 0.6) if negate else text

    def plural_predicate(self) -> str:
        return grammar.plural(self.predicate())

    def plural_predicate_bare(self) -> str:
        return re.sub(r"^(are|were)\b", "be", self.plural_predicate())

    def modifier(self) -> str:
        if self.rng.random() < 0.05:
            field = self.rng.choice([self.draft.key, self._field(lambda field: not field.ordered and field["is"])])
            return self._say("(except|other than|apart from|excluding|but not|besides) ") + self.draft.mention(
                field, Relation.NOT
            )
        predicate = self.predicate()
        return grammar.modifier(predicate) or f"that {predicate}"

    def before(self) -> str:
        field = self._field(lambda field: field["before"] or field["yes_before"])
        negate = self.rng.random() < 0.08
        non = self._say("(non-|non )") * negate
        if field["yes_before"]:
            self.draft.flags[field.id] = not negate
            return non + self.rng.choice(field["yes_before"])
        return non + self._fill(self.rng.choice(field["before"]), field, "!" if negate else "=")

    def flag_noun(self) -> str:
        field = self._field(lambda field: field.generator == "@bool")
        self.draft.flags[field.id] = True
        return self.rng.choice([*field["yes_before"], self._called(field)])

    def value(self) -> str:
        return self.draft.mention(self._field(lambda field: not field.ordered and field.generator != "@bool"))

    def value_not_other(self) -> str:
        field = self._field(lambda field: not field.ordered and field.generator != "@bool")
        return f"{self.draft.mention(field)}, not {self.draft.mention(field, Relation.NOT)}"

    def noun_value(self, between: str = " ") -> str:
        field = self._field(lambda field: field.generator != "@bool")
        return self._called(field) + between + self.draft.mention(field)

    def noun_is(self) -> str:
        return self.noun_value(" is ")

    def keywords(self) -> str:
        parts: list[Callable[[], str]] = [
            self.value,
            self.noun_value,
            self.before,
            self.modifier,
            lambda: self.noun_value(" = "),
        ]
        return self._say("( |, | and )").join(part() for part in self.rng.sample(parts, 2))

    # Lowest and highest

    def _extreme(self, fits: Callable[[Field], object] = bool, highest: bool | None = None) -> tuple[Field, bool]:
        field = self._field(lambda field: field.ordered and fits(field))
        self.draft.extreme = (field.id, self.rng.random() < 0.5 if highest is None else highest)
        return field, self.draft.extreme[1]

    def _general_superlative(self, field: Field, highest: bool) -> str:
        words = (
            "(lowest|smallest|least|minimum|min|fewest)",
            "(highest|largest|biggest|most|maximum|max|greatest|top)",
        )
        words = ("(earliest|oldest|first)", "(latest|most recent|last)") if field.generator in TIMES else words
        return f"{self._say(words[highest])} {self._called(field)}"

    def superlative(self) -> str:
        field, highest = self._extreme()
        own = field["most" if highest else "least"]
        if not own and self.rng.random() < 0.7:
            raise Unfit
        return self.rng.choice(own).split("/")[0] if own else self._general_superlative(field, highest)

    def comparative(self) -> str:
        field, highest = self._extreme()
        if not (own := [words for words in field["most" if highest else "least"] if "/" in words]):
            raise Unfit
        return self.rng.choice(own).split("/")[1]

    def extreme_predicate(self) -> str:
        field, highest = self._extreme()
        own = field["highest" if highest else "lowest"]
        return (
            self.rng.choice(own)
            if own and self.rng.random() < 0.7
            else f"has the {self._general_superlative(field, highest)}"
        )

    def extreme_noun(self) -> str:
        field, highest = self._extreme()
        self.draft.asked.append(field.id)
        return self._general_superlative(field, highest)

    def highest_noun(self) -> str:
        return self._called(self._extreme(highest=True)[0])

    def more_noun(self) -> str:
        field, highest = self._extreme()
        words = ("(lower|less|fewer|smaller)", "(higher|more|bigger|larger|greater)")
        words = ("earlier", "later") if field.generator in TIMES else words
        return f"{self._say(words[highest])} {self._called(field)}"
