"""The slots of frames.txt. Each method returns words, and adds what they mean to the draft's plan."""

import re
from collections.abc import Callable

from tod_demo.core.plan import Context, Relation
from tod_demo.corpora.phrasebook import grammar
from tod_demo.corpora.phrasebook.book import Field
from tod_demo.corpora.phrasebook.predicates import TIMES, Predicates


class Slots(Predicates):
    # Words for rows

    def thing(self) -> str:
        return self.one_thing

    def things(self) -> str:
        return (
            self._say("(ones|entries|items|options)", "(people|folks)") if self.rng.random() < 0.1 else self.many_things
        )

    def who(self) -> str:
        return self._say("(what|which)", "who")

    def which(self) -> str:
        thing = self.one_thing
        return self._say(f"(which {thing}|what {thing}|which one|which|what)", f"(who|who|who|which {thing})")

    def something(self) -> str:
        return self._say("(something|anything|one)", "(someone|somebody|anyone)")

    def anything(self) -> str:
        return self._say("(anything|one|something)", "(anyone|someone|anybody)")

    def everything(self) -> str:
        return self._say("(everything|all)", "(everyone|everybody)")

    def it(self) -> str:
        self.draft.context = Context.FOCUS
        return self._say(
            f"(it|it|it|that|that one|this one|they|that {self.one_thing})", "(he|she|he|she|they|that person)"
        )

    def its(self) -> str:
        return self._say("(its|its|their|the)", "(his|her|their)")

    def name(self) -> str:
        """A row, by its name or by a code that it has."""
        codes = [field for field in self.draft.subject.fields if field.generator == "@code"]
        field = self.draft.key
        if codes and self.rng.random() < 0.12 and codes[0].id not in self.draft.used:
            field = codes[0]
        name = self.draft.mention(field)
        if field is not self.draft.key or field.generator in ("@code", "@int"):
            return self._say(f"(||{self.one_thing} |{self._called(field)} )") + name
        return name if self.person else self._say(f"({{}}|{{}}|{{}}|the {{}}|the {{}} {self.one_thing})").format(name)

    def own_name(self) -> str:
        return self.draft.mention(self.draft.key)

    def code(self) -> str:
        return self.draft.mention(self._field(lambda field: field.generator == "@code"))

    def kinds(self) -> str:
        """A category as the noun itself: "studios"."""
        field = self._field(lambda field: "{v}" in field["before"] and not field.generator)
        return self.draft.mark(self.draft.some_cell(field).removesuffix("s") + "s", field.id, Relation.IS)

    def other_name(self) -> str:
        return self.draft.mention(self.draft.key, Relation.NOT)

    def name_or_it(self) -> str:
        return self.it() if self.pronouns and self.rng.random() < 0.25 else self.name()

    def subject(self) -> str:
        luck = self.rng.random()
        if luck < 0.08:
            nouns: list[Callable[[], str]] = [self.thing, self.described, lambda: "one"]
            return f"the {self.superlative()} {self.rng.choice(nouns)()}"
        return f"the {self.described()}" if luck < 0.18 else self.name_or_it()

    def whose(self) -> str:
        if self.pronouns and self.rng.random() < 0.25:
            self.draft.context = Context.FOCUS
            return self.its()
        return self.name() + "'s"

    def described(self, thing: str | None = None, inflect: Callable[[str], str] = str) -> str:
        """A noun with one to three constraints."""
        thing, luck = thing or self.one_thing, self.rng.random()
        if luck < 0.35 and any(field["before"] or field["yes_before"] for field in self.draft.subject.fields[1:]):
            thing = f"{self.before()} {thing}"
            if luck < 0.18:
                return thing
        words = f"{thing} {self.modifier() if self.rng.random() < 0.65 else 'that ' + inflect(self.predicate())}"
        return f"{words}{self._say('( and| and|,||| but)')} {self.modifier()}" if self.rng.random() < 0.2 else words

    def described_plural(self) -> str:
        if self.rng.random() < 0.15:
            return self.kinds() + (f" {self.modifier()}" if self.rng.random() < 0.4 else "")
        return self.described(self.things(), grammar.plural)

    def top(self) -> str:
        return self.draft.mark(self._say("(2|3|3|4|5|10|two|three|three|four|five)"), None, Relation.TOP)

    def nth(self) -> str:
        return self.draft.mark(
            self._say("(first|first|second|second|third|last|1st|2nd|3rd|fourth)"), None, Relation.NTH
        )

    def rank(self) -> str:
        return self.draft.mark(self._say("(second|second|third|2nd|3rd|next)"), None, Relation.NTH)

    # Asking for columns

    def noun(self) -> str:
        return self._called(self._asked())

    def other_noun(self) -> str:
        return self._called(self._field())

    def nouns(self) -> str:
        *others, last = (self.noun() for _ in range(self.rng.choice([1, 1, 1, 1, 1, 2, 2, 3])))
        return f"{', '.join(others)} {self._say('(and|and|and|&|plus|and the)')} {last}" if others else last

    def number_noun(self) -> str:
        return self._called(self._asked(lambda field: field.ordered and field.generator not in TIMES))

    def category_noun(self) -> str:
        return self._called(
            self._asked(lambda field: not field.ordered and field.generator in ("", "@city", "@country"))
        )

    def _ask(self, subject: Callable[[], str], whose: Callable[[], str], fits: Callable[[Field], object] = bool) -> str:
        text = self.rng.choice(self._asked(lambda field: field["ask"] and fits(field))["ask"])
        return re.sub(r"\{X('s)?\}", lambda found: whose() if found[1] else subject(), text)

    def ask(self) -> str:
        return self._ask(self.subject, self.whose)

    def ask_again(self) -> str:
        return self._ask(lambda: self._say("(it|it|that|that one|they)", "(he|she|they)"), self.its)

    def ask_bare(self) -> str:
        """The start of a question alone: "how much", "where"."""
        text = self.ask_again()
        if short := re.match(r"(how (?!do|is|can|would|many )\w+|how many \w+|where|when)\b", text):
            return short[1]
        return text

    def ask_elided(self) -> str:
        """A question that leaves its row unsaid: "how many beds"."""
        shortened = re.compile(r" (?:(?:in|for|of|on|at|to|with|from) \{X\}|(?:does|is|has|did) \{X\}(?: have| got)?)")
        field = self._asked(lambda field: any(map(shortened.search, field["ask"])))
        return shortened.sub("", self.rng.choice(list(filter(shortened.search, field["ask"])))).replace("{X}", "it")

    def ask_about_nth(self) -> str:
        return self._ask(lambda: f"the {self.nth()} one", lambda: f"the {self.nth()} one's")

    def ask_about_all(self) -> str:
        def rows() -> str:
            return f"the {self.described_plural() if self.rng.random() < 0.6 else self.things()}"

        return self._ask(rows, rows, lambda field: field.ordered and field.generator not in TIMES)

    def question(self) -> str:
        return grammar.question(self.predicate(), self.name_or_it())
