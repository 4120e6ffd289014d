import re

import pytest

from tod_demo.core import Knowledge, Table
from tod_demo.core.plan import Context, Mention, Operation, Plan, Relation
from tod_demo.models.open_kb.link import link
from tod_demo.models.open_kb.parser import Parse
from tod_demo.models.open_kb.system import OpenKb
from tod_demo.models.open_kb.words import split

MARKED = re.compile(r"\[(.+?)\|(.*?)(<=|>=|[=!<>#@])\]")


class ScriptedParser:
    """Gives back the plans that a test wrote, so that everything after the network is tested exactly."""

    def __init__(self):
        self.plans = {}
        self.featuriser = self

    def is_known_word(self, word):
        return word in ("maria", "mario", "austria")

    def parse(self, message, columns):
        plan = self.plans[message]

        def certain(places):
            return tuple(float(place in places) for place in range(len(columns)))

        missing = float(plan.operation == Operation.MISSING)
        mentioned = tuple(certain([mention.column]) for mention in plan.mentions)
        flagged, extreme = certain(dict(plan.flags)), certain((plan.extreme or ())[:1])
        highest, words = (bool(plan.extreme and plan.extreme[1]),) * len(columns), split(message)
        links = link(message, words, columns)
        return Parse(
            plan,
            missing,
            certain(plan.asked),
            flagged,
            extreme,
            mentioned,
            (True,) * len(columns),
            highest,
            (0.0,) * len(words),
            words,
            links,
        )


class ScriptedChat:
    """`say("where is [Ada|name=]", "one", ask=["office"])`: a mention is its words, its column and its relation."""

    def __init__(self, columns, rows, faq=None):
        self.table = Table(tuple(columns), tuple(map(tuple, rows)))
        self.system, self.history, self.faq = OpenKb(ScriptedParser()), [], faq

    def say(self, marked, operation, context="fresh", ask=(), lowest=None, highest=None, yes=(), no=()):
        place, mentions = self.table.columns.index, []
        message, *rest = MARKED.split(marked)
        for words, column, relation, after in zip(rest[::4], rest[1::4], rest[2::4], rest[3::4], strict=True):
            end = len(message) + len(words)
            mentions.append(Mention(len(message), end, Relation(relation), place(column) if column else None))
            message += words + after
        self.system.parser.plans[message] = Plan(
            Operation(operation),
            tuple(map(place, ask)),
            tuple(mentions),
            tuple((place(name), name in yes) for name in (*yes, *no)),
            (place(lowest or highest), bool(highest)) if lowest or highest else None,
            Context(context),
        )
        reply = self.system.respond([*self.history, message], Knowledge(self.table, self.faq))
        self.history += [message, reply.text]
        return reply


@pytest.fixture(scope="session")
def scripted():
    return ScriptedChat


@pytest.fixture
def boats():
    lines = [
        "Boat;Skipper;Harbour;length_m;Fee;Launched;Has toilet;Mooring;Sleeps",
        "Tern;Maria Lund;North Quay;7.5;£1,200.50;14 March 2019;yes;M-02;2",
        "Petrel;Ines Ó Broin;North Quay;11;£950;2 May 2011;no;M-03;6",
        "Little Auk;Tom Reyes;Saltings;5.2;£400;30 June 2022;no;M-12;0",
        "Great Auk;Tom Okafor;Saltings;14;£2,000;1 January 2001;yes;;8",
    ]
    columns, *rows = (line.split(";") for line in lines)
    return ScriptedChat(columns, rows)
