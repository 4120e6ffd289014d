"""The part of a table or an FAQ that annotators need to judge the replies in one context.

It is chosen for all the replies together, so it says nothing about which system gave one.
"""

from collections.abc import Collection, Sequence

from rapidfuzz import fuzz, process, utils

from tod_demo.core import Faq, Knowledge, Table
from tod_demo.study.material import Evidence

MAX_ROWS = 20
WHOLE_FAQ_ENTRIES = 6
LIKENESS_BESIDE_A_TABLE = 60  # of 100; a reply that is less like every entry came from the table


def _rows(table: Table, said: str) -> Evidence:
    """Of a large table, the rows of which most is mentioned."""
    if len(table.rows) <= MAX_ROWS:
        return Evidence(table.columns, table.rows)
    mentioned = [sum(len(cell) for cell in row if cell.casefold() in said) for row in table.rows]
    kept = sorted(sorted(range(len(mentioned)), key=lambda row: -mentioned[row])[:MAX_ROWS])
    caption = f"The {MAX_ROWS} of {len(table.rows):,} rows that are closest to this conversation."
    return Evidence(table.columns, tuple(table.rows[row] for row in kept), caption)


def _entries(faq: Faq, replies: Sequence[str], gold: Collection[str], likeness: int) -> Evidence:
    """Of a large FAQ, the right entries if they are known, or else the one nearest to each reply."""
    kept = list(faq.snippets)
    if gold:
        kept = [snippet for snippet in kept if snippet.id in gold]
    elif len(kept) > WHOLE_FAQ_ENTRIES:
        answers = [utils.default_process(snippet.answer) for snippet in kept]
        texts = map(utils.default_process, replies)
        nearest = (process.extractOne(text, answers, scorer=fuzz.ratio, score_cutoff=likeness) for text in texts)
        kept = [kept[position] for position in sorted({found[2] for found in nearest if found})]
    caption = f"{len(kept)} of the FAQ's {len(faq.snippets):,} entries." if len(kept) < len(faq.snippets) else ""
    return Evidence(("entity", "question", "answer"), tuple((s.entity, s.question, s.answer) for s in kept), caption)


def excerpt(
    knowledge: Knowledge, history: Sequence[str], replies: Sequence[str], gold: Collection[str] = ()
) -> tuple[Evidence, ...]:
    parts = []
    if knowledge.table:
        parts.append(_rows(knowledge.table, " ".join([*history, *replies]).casefold()))
    if knowledge.faq:
        parts.append(_entries(knowledge.faq, replies, gold, LIKENESS_BESIDE_A_TABLE if knowledge.table else 0))
    return tuple(part for part in parts if part.rows)
