"""A system that follows a script, so that tests of the page know what it will say. Run this file to serve it."""

import sys
from pathlib import Path

from tod_demo import catalog
from tod_demo.core import Cell, Grid, Reply, ScoredSnippet, Token, Trace

SYSTEMS = {
    "scripted": catalog.Entry("scripted", "Reads the table and the FAQ", ("table", "faq")),
    "table-only": catalog.Entry("scripted", "Reads the table", ("table",)),
    "faq-only": catalog.Entry("scripted", "Reads the FAQ", ("faq",)),
}


def peaked(size, *peaks):
    rest = size - len(peaks)
    return tuple((0.8 if rest else 1) / len(peaks) if i in peaks else 0.2 / rest for i in range(size))


class Scripted:
    """ "COLUMN of VALUE" states that column of each row that holds the value. A question about the FAQ ends in "?"."""

    def respond(self, history, knowledge):
        message = history[-1]
        if message == "crash":
            raise RuntimeError("/secret/path")
        if knowledge.faq and message.endswith("?"):
            return self.from_faq(message, knowledge.faq)
        column, _, value = message.partition(" of ")
        if knowledge.table and column == "count":
            trace = self.from_table(knowledge.table.columns[0], value, knowledge.table).trace
            nowhere = Grid(("Some",), (0,), ((0.01,),))
            return Reply("Some", "table", trace=Trace((Token("Some"),), trace.rows, nowhere))
        if knowledge.table and column in knowledge.table.columns:
            return self.from_table(column, value, knowledge.table)
        return Reply(f"You said {message} after {len(history) - 1} lines.")

    def from_faq(self, message, faq):
        ranked = sorted(faq.snippets, key=lambda snippet: snippet.question != message)[:5]
        scores = peaked(len(ranked), 0)
        scored = [ScoredSnippet(s.id, s.question, s.answer, p, s.entity) for s, p in zip(ranked, scores, strict=True)]
        return Reply(ranked[0].answer, "faq", tuple(scored))

    def from_table(self, column, value, table):
        height, width, position = len(table.rows), len(table.columns), table.columns.index(column)
        found = [index for index, row in enumerate(table.rows) if value in row]
        cells = [Cell(row, column, table.rows[row][position]) for row in found]
        stated = [Token(f" {cell.value}", cell) for cell in cells] or [Token(" unknown")]
        tokens = (Token("It"), Token(" is"), *stated, Token("."))
        targets = tuple(sorted({*found, *range(min(height, 30))}))
        last = peaked(height, *found) if found else (0.0,) * height
        lines = ((1 / height,) * len(targets), tuple(last[row] for row in targets))
        attention = tuple(peaked(width, position) if token.cell else (1 / width,) * width for token in tokens)
        trace = Trace(
            tokens,
            Grid(("all rows", f"holds {value}"), targets, lines),
            Grid(tuple(token.text for token in tokens), tuple(range(width)), attention),
            f"{column} where a cell is {value}",
        )
        return Reply("".join(token.text for token in tokens), "table", trace=trace)


def install(set_attribute=setattr):
    set_attribute(catalog, "SYSTEMS", SYSTEMS)
    set_attribute(catalog, "DEFAULT_SYSTEM", "scripted")
    set_attribute(catalog, "load", lambda name: Scripted())


if __name__ == "__main__":
    from tod_demo.web.server import serve

    install()
    serve(port=int(sys.argv[2]), data_dir=Path(sys.argv[4]))
