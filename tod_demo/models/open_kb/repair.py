"""Hold a predicted plan to what the links and the columns' kinds show for certain."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from tod_demo.core.plan import Context, Mention, Operation, Plan, Relation
from tod_demo.models.open_kb.column import Kind, Mask
from tod_demo.models.open_kb.index import Index
from tod_demo.models.open_kb.link import Link
from tod_demo.models.open_kb.numbers import UNITS, read_amount
from tod_demo.models.open_kb.parser import Parse
from tod_demo.models.open_kb.query import Attention

_Attended = tuple[Mention, Attention]
_ABOUT_A_ROW = (Operation.ONE, Operation.DESCRIBE, Operation.CHECK, Operation.MISSING)
_OVER_ROWS = (Operation.LIST, Operation.COUNT, Operation.SUM, Operation.AVG, Operation.CHECK)
_QUOTED_HEADER, _LEAST_ODDS, _LEAST_SHARE = 20, 0.03, 0.1
_MONEY = re.compile(r"[$£€]|[\d.,]+k? ?(euros?|dollars?|bucks|quid|[$£€])", re.IGNORECASE)
_DEFINITE_QUESTION = re.compile(r"(^|[.?!,] )(is|are|does|was) (the|this|that|it) ", re.IGNORECASE)
_MAYBE_A_NAME = 0.1
_NONE_OF = re.compile(r"\b(out of|no|without|zero|not in|t in)$")
_NEGATED_COMPARISON = re.compile(
    r"(?:n['’]t|\b(?:not|never|(?:do|does|did|is|are|was|were|has|have)nt))\b(?P<between>[a-z ]*?) "
    r"(?:(?P<up>since|after|over|above|(?:more|later) than)|before|under|below|(?:less|fewer|earlier) than) $",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(r"\b(and|but|or|if|what|which|who|that|any\w*)\b", re.IGNORECASE)
_NOT_UPWARD = {Relation.ABOVE: Relation.AT_MOST, Relation.AT_LEAST: Relation.BELOW}
_NOT_DOWNWARD = {Relation.BELOW: Relation.AT_LEAST, Relation.AT_MOST: Relation.ABOVE}
_JOINS_A_RANGE = re.compile(r"\s*\w{0,5}\s*(and|to|-|–)\s*")


def _whole_names(mentions: list[_Attended], message: str, index: Index) -> Iterator[_Attended]:
    """Neighbouring words that were tagged apart, in a column that holds one value a cell."""
    held: _Attended | None = None
    for mention, attention in mentions:
        if held and mention.column in index.name_columns and message[held[0].end : mention.start] == " ":
            if (held[0].column, held[0].relation) == (mention.column, mention.relation):
                held = replace(held[0], end=mention.end), held[1]
                continue
        if held:
            yield held
        held = mention, attention
    if held:
        yield held


def _with_doubtful_word(mention: Mention, parse: Parse, index: Index) -> Mention:
    """After a part of a name, a word that may be more of it is kept, so that "garden spade" is not "Garden fork"."""
    following = next((at for at, word in enumerate(parse.words) if word.start == mention.end + 1), None)
    if not following or mention.column not in index.name_columns or parse.inside[following] < _MAYBE_A_NAME:
        return mention
    word, is_whole = parse.words[following], parse.links[following - 1, :, Link.WHOLE].any()
    if is_whole or parse.links[following].any() or not word.text.isalpha() or not _unmentioned(parse)[following]:
        return mention
    return replace(mention, end=word.end)


def _with_negation(mention: Mention, plan: Plan, message: str) -> Mention:
    """ "Not serviced since May" is before May. The parser turns "no more than" round itself, but not a negated verb."""
    negation_is_used = any(m.relation == Relation.NOT for m in plan.mentions) or not all(dict(plan.flags).values())
    found = _NEGATED_COMPARISON.search(message, 0, mention.start)
    if not found or negation_is_used or _CLAUSE_BREAK.search(found["between"]):
        return mention
    opposites = _NOT_UPWARD if found["up"] else _NOT_DOWNWARD
    return replace(mention, relation=opposites.get(mention.relation, mention.relation))


def _by_unit(mention: Mention, attention: Attention, message: str, index: Index) -> _Attended:
    """ "80 mm" is about a column of lengths, if there is one, and "10 euros" about one of money."""
    amount = read_amount(message[mention.start :], whole=False)
    if mention.column is None or not amount or index.columns[mention.column].kind != Kind.NUMBER:
        return mention, attention
    measure = "money" if _MONEY.match(message, mention.start) else UNITS.get(amount.unit, ("?",))[0]
    fitting = [place for place, column in enumerate(index.columns) if column.measure == measure]
    if not fitting or (attention[mention.column] > 0.9 and not index.columns[mention.column].measure):
        return mention, attention
    return replace(mention, column=max(fitting, key=attention.__getitem__)), attention


def _one_column_a_range(mentions: list[_Attended], message: str) -> list[_Attended]:
    """Both ends of "between 50 and 80 mm" belong to the column that either is surer of."""
    for place, (low, high) in enumerate(pairwise(mentions)):
        is_range = (low[0].relation, high[0].relation) == (Relation.AT_LEAST, Relation.AT_MOST)
        if is_range and _JOINS_A_RANGE.fullmatch(message[low[0].end : high[0].start]):
            surer, attention = max(high, low, key=lambda end: max(end[1]))
            mentions[place : place + 2] = [(replace(end, column=surer.column), attention) for end, _ in (low, high)]
    return mentions


def _quoted_headers(parse: Parse) -> Mask:
    return np.asarray(parse.links[:, :, Link.HEADER].any(0))


def _unmentioned(parse: Parse) -> Mask:
    mentions = parse.plan.mentions
    return np.array([all(word.end <= m.start or m.end <= word.start for m in mentions) for word in parse.words], bool)


def _overlooked(parse: Parse, index: Index) -> Iterator[_Attended]:
    """What was left untagged: a row's whole name; any whole cell, if nothing else narrows the rows; or any word of
    a cell, in a correction that changed nothing.
    """
    plan, words, links = parse.plan, parse.words, parse.links
    if any(mention.column in index.name_columns for mention in plan.mentions):
        return
    empty_change = plan.context == Context.AGAIN and not (plan.mentions or plan.flags or plan.extreme or plan.asked)
    free = ~links[:, :, Link.HEADER].any(1) & _unmentioned(parse)
    every_row = plan.operation in _OVER_ROWS and not (plan.mentions or plan.flags)
    names = index.name_columns[:1] if plan.operation in _ABOUT_A_ROW else ()
    for place in dict.fromkeys([*names, *range(len(index.columns) * (empty_change or every_row))]):
        if index.columns[place].kind == Kind.TEXT:
            linked = free & links[:, place, Link.WORD if empty_change else Link.WHOLE]
            for is_linked, run in groupby(range(len(words)), linked.__getitem__):
                first, *rest = (words[at] for at in run)
                if is_linked and (empty_change or rest or len(first.text) > 3):
                    certain = tuple(float(other == place) for other in range(len(index.columns)))
                    yield Mention(first.start, (rest or [first])[-1].end, Relation.IS, place), certain
                    return


def _rankable(parse: Parse, index: Index) -> tuple[int, bool] | None:
    """Ranking by an id, or by a column with no order, is never meant unless the message names that column."""
    if not parse.plan.extreme:
        return None
    named = _quoted_headers(parse)
    for place in sorted(range(len(index.columns)), key=lambda place: -parse.extreme[place]):
        column = index.columns[place]
        is_id = place in index.label_columns and column.kind not in (Kind.DATE, Kind.TIME, Kind.YEAR)
        if parse.extreme[place] > 0.02 and (named[place] or not (is_id or np.isnan(column.order()).all())):
            return place, parse.highest[place]
    return parse.plan.extreme


def _surely_asked(parse: Parse, index: Index) -> tuple[int, ...]:
    """Without the id, and without a second guess at what a row is called, unless the parser is sure of them."""
    asked, quoted = parse.plan.asked, _quoted_headers(parse)
    doubted = range(len(index.columns)) if set(asked) & set(index.name_columns) else index.label_columns
    unsure = {place for place in doubted if parse.asked[place] < 0.9 and not quoted[place]} - set(index.name_columns)
    return tuple(place for place in asked if place not in unsure)


def _named_columns(parse: Parse, index: Index) -> list[int]:
    """The columns, likeliest first, whose header the message quotes to no other purpose."""
    plan = parse.plan
    used = {*index.label_columns, *(m.column for m in plan.mentions), *dict(plan.flags), *(plan.extreme or ())[:1]}
    quoted = np.flatnonzero(parse.links[_unmentioned(parse), :, Link.HEADER].any(0)).tolist()
    return sorted(set(quoted) - used, key=lambda place: -parse.asked[place])


def _asked_by_header(parse: Parse, index: Index) -> Plan:
    """A quoted header is there for a reason: "in stock" tests its column, and "how many in a pack?" asks for it."""
    plan, named = parse.plan, _named_columns(parse, index)
    for place in named if plan.operation in (Operation.CHECK, Operation.LIST, Operation.COUNT, Operation.ONE) else ():
        before = parse.words[: int(parse.links[:, place, Link.HEADER].argmax())]
        lead = " ".join(word.text for word in before[-2:])
        none, some = _NONE_OF.search(lead), lead.endswith(" in") and plan.operation in (Operation.CHECK, Operation.LIST)
        if index.columns[place].kind == Kind.NUMBER and (none or some):  # "out of stock", "in stock"
            asked = tuple(other for other in plan.asked if other != place)
            return replace(plan, asked=asked, flags=(*plan.flags, (place, not none)))
    flags = [place for place in named if index.columns[place].kind == Kind.FLAG and place not in plan.asked]
    if flags and plan.operation in (Operation.CHECK, Operation.LIST, Operation.COUNT) and not plan.flags:
        if parse.flagged[flags[0]] > _LEAST_ODDS or plan.operation == Operation.CHECK:
            return replace(plan, flags=((flags[0], parse.wanted[flags[0]]),))
    if plan.operation == Operation.COUNT:
        named = [place for place in named if index.columns[place].kind == Kind.NUMBER]
    if not named or plan.operation not in (Operation.ONE, Operation.COUNT) or plan.flags or plan.extreme:
        return plan
    if {*plan.asked, *(mention.column for mention in plan.mentions)} - set(index.label_columns):
        return plan
    return replace(plan, operation=Operation.ONE, asked=(named[0],))


def _about_the_focus(plan: Plan, message: str, index: Index) -> Plan:
    """ "Is the place quiet?" is a yes-or-no question about the row in focus, and no new search."""
    opening = _DEFINITE_QUESTION.search(message)
    if not opening or plan.extreme or len(plan.mentions) + len(plan.flags) != 1:
        return plan
    if any(mention.start <= opening.end() or mention.column in index.label_columns for mention in plan.mentions):
        return plan
    fits = plan.operation in (Operation.ONE, Operation.LIST, Operation.CHECK, Operation.MORE)
    return replace(plan, operation=Operation.CHECK, context=Context.FOCUS) if fits else plan


def nearest_column(parse: Parse, index: Index) -> int | None:
    """The column to offer when none is surely asked for, if its odds come near those of there being none."""

    def odds(probability: float) -> float:
        return probability / max(1 - probability, 1e-6)

    named = _named_columns(parse, index)
    weights = {
        place: odds(probability) * (_QUOTED_HEADER if place in named else 1)
        for place, probability in enumerate(parse.asked)
        if place not in index.name_columns
    }
    best = max(weights, key=weights.__getitem__, default=None)
    least = max(_LEAST_ODDS, _LEAST_SHARE * odds(parse.missing))
    return best if best is not None and weights[best] > least else None


def repair(parse: Parse, message: str, index: Index) -> Parse:
    mentions = list(_whole_names(list(zip(parse.plan.mentions, parse.mentioned, strict=True)), message, index))
    mentions = [(_with_doubtful_word(mention, parse, index), attention) for mention, attention in mentions]
    mentions = [(_with_negation(mention, parse.plan, message), attention) for mention, attention in mentions]
    mentions = _one_column_a_range([_by_unit(*mention, message, index) for mention in mentions], message)
    if parse.plan.operation in (*_ABOUT_A_ROW, *_OVER_ROWS):
        mentions += _overlooked(parse, index)
    plan = replace(parse.plan, mentions=tuple(m for m, _ in mentions), extreme=_rankable(parse, index))
    plan = replace(plan, asked=_surely_asked(parse, index))
    parse = replace(parse, plan=plan, mentioned=tuple(attention for _, attention in mentions))
    return replace(parse, plan=_about_the_focus(_asked_by_header(parse, index), message, index))
