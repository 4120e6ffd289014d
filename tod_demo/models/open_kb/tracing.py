"""An answer as a `Reply`, with the probabilities that decided it."""

import re
from collections.abc import Iterator

import numpy as np

from tod_demo.core import Cell, Grid, Reply, Token, Trace
from tod_demo.core.plan import Operation
from tod_demo.models.open_kb.dialogue import SMALL_TALK
from tod_demo.models.open_kb.phrases import Phrase, Phrases, Piece
from tod_demo.models.open_kb.query import Attention
from tod_demo.models.open_kb.retrieve import Result
from tod_demo.models.open_kb.summaries import Answer

MOST_TRACED_ROWS = 100
_OPERATIONS = {
    Operation.COUNT: "count",
    Operation.SUM: "total",
    Operation.AVG: "average",
    Operation.COMMONEST: "most common",
    Operation.CHECK: "yes or no",
    Operation.DESCRIBE: "all columns",
    Operation.MISSING: "something that no column holds",
    Operation.ACT: "an action, not a question",
}


def understood(result: Result, phrases: Phrases) -> str:
    query = result.query
    asked = ", ".join(phrases.headers[place].label for place in query.asked)
    wanted = " ".join(filter(None, [_OPERATIONS.get(query.operation), asked]))
    parts = [*map(phrases.condition, query.constraints), phrases.ranking(result.query), wanted and f"asked: {wanted}"]
    return "; ".join(filter(None, parts))


def row_grid(result: Result, phrases: Phrases) -> Grid:
    """Constraints are exact, so after each step the rows that are left are equally probable, and the rest have 0."""
    index = phrases.index
    steps = [(phrases.condition(c) if c else phrases.ranking(result.query), left) for c, left in result.steps]
    steps = steps or [("all rows", index.body & (not result.problem))]
    targets = np.arange(index.size)
    if index.size > MOST_TRACED_ROWS:
        survivors = [result.rows, *(np.flatnonzero(left) for _, left in steps[::-1]), targets]
        chosen = dict.fromkeys(row for rows in survivors for row in rows[:MOST_TRACED_ROWS].tolist())
        targets = np.sort(list(chosen)[:MOST_TRACED_ROWS])
    values = (tuple((left[targets] / max(1, left.sum())).tolist()) for _, left in steps)
    return Grid(tuple(label for label, _ in steps), tuple(targets.tolist()), tuple(values))


def _attention(result: Result, column: int | None) -> Attention:
    """The parser's probabilities for the role that made the reply state `column`. A row's name is stated by rule."""
    query = result.query
    if column is None or column in (*query.asked, query.nearest):
        return query.asked_attention
    if query.extreme and query.extreme[0] == column:
        return query.extreme_attention
    certain = tuple(float(place == column) for place in range(len(query.asked_attention)))
    return next((c.attention for c in query.constraints if c.column == column and c.attention), certain)


def _tokens(phrase: Phrase) -> Iterator[tuple[str, Piece | None]]:
    """Words and cells, each with the space before it. Sentences start with a capital, unless with a cell."""
    written, space = "", ""
    for part in phrase:
        for text in [part.text] if isinstance(part, Piece) else re.findall(r"\s+|\S+", part):
            if text.isspace():
                space = " "
                continue
            if isinstance(part, str) and text == "." and written.endswith("."):
                continue
            if isinstance(part, str) and written in ("", "."):
                text = text[0].upper() + text[1:]
            yield space + text, part if isinstance(part, Piece) else None
            written, space = text, ""


def reply_of(answer: Answer, result: Result, phrases: Phrases) -> Reply:
    index, parts = phrases.index, list(_tokens(answer.phrase))
    tokens = tuple(
        Token(
            text,
            Cell(piece.row, index.columns[piece.column].name, index.cell(piece.row, piece.column)) if piece else None,
        )
        for text, piece in parts
    )
    text = "".join(token.text for token in tokens)
    if result.query.operation in SMALL_TALK:
        return Reply(text, trace=Trace(tokens))
    columns = Grid(
        tuple(token.text.strip() for token in tokens),
        tuple(range(len(index.columns))),
        tuple(_attention(result, piece.column if piece else None) for _, piece in parts),
    )
    trace = Trace(tokens, row_grid(result, phrases), columns, understood(result, phrases))
    return Reply(text, "table" if answer.found else "none", trace=trace)
