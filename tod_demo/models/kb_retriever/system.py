"""The KB retriever as a `System`: it picks the domain's network from the column names."""

from collections.abc import Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

from tod_demo.core import Cell, Grid, InputError, Knowledge, Reply, Table, Token, Trace
from tod_demo.models import checkpoint
from tod_demo.models.kb_retriever import domains, search, wording
from tod_demo.models.kb_retriever.batch import END
from tod_demo.models.kb_retriever.features import MAX_UTTERANCES, describe
from tod_demo.models.kb_retriever.network import Config, Network
from tod_demo.models.kb_retriever.text import fold, typed_words, words
from tod_demo.models.kb_retriever.view import View


def load_network(folder: Path) -> Network:
    network = Network(Config.from_json(checkpoint.read_config(folder)))
    checkpoint.restore(folder, network)
    return network


def load(folder: Path) -> "KbRetriever":
    """`folder` has a checkpoint for each domain that has been trained."""
    networks = {name: load_network(folder / name) for name in domains.DOMAINS if (folder / name).is_dir()}
    if not networks:
        raise InputError(f"There is no checkpoint in {folder}.")
    return KbRetriever(networks)


class KbRetriever:
    def __init__(self, networks: dict[str, Network]) -> None:
        self.networks = networks
        self._views: WeakKeyDictionary[Table, View] = WeakKeyDictionary()

    def respond(self, history: Sequence[str], knowledge: Knowledge) -> Reply:
        table = knowledge.table
        if table is None:
            raise InputError("The KB retriever answers from a table, and there is none.")
        domain = domains.choose(table.columns)
        if domain is None:
            text = wording.unfit(table.columns)
            return Reply(text, trace=Trace((Token(text),)))
        if domain.name not in self.networks:
            raise InputError(f"These weights have no {domain.name} network. Train it with --part {domain.name}.")
        if table not in self._views:
            self._views[table] = View(domain, table)
        view, network = self._views[table], self.networks[domain.name]

        recent = list(history[-MAX_UTTERANCES:])
        recent[-2::-2] = map(wording.without_notes, recent[-2::-2])
        heard = [tuple(view.to_network.get(word, word) for word in words(text)) for text in recent]
        rows = view.shortlist(heard)
        answer = search.answer(network, describe(domain, heard, [view.rows[row] for row in rows]), view.values)

        pieces: list[str | Cell] = []
        for piece in answer.pieces[:-1]:
            filled = piece.column is not None and view.rows[rows[answer.row]][piece.column]
            if piece.column is None or not filled or (position := view.positions[piece.column]) is None:
                pieces.append(view.to_user.get(piece.words[0], piece.words[0]))
            else:
                row = rows[answer.row]
                pieces.append(Cell(row, table.columns[position], table.rows[row][position]))
        tokens = list(wording.write(pieces, _spellings(recent[::-2], network)))
        lines = [_in_table_order(piece.columns, view, table) for piece in answer.pieces[: len(tokens)]]
        for note in _notes(answer, view, table):
            tokens.append(Token(f" {note}" if tokens else note))
            lines.append((0.0,) * len(table.columns))
        hops = tuple(f"hop {hop}" for hop in range(1, len(answer.hops) + 1))
        trace = Trace(
            tuple(tokens),
            Grid(hops, tuple(rows), tuple(map(tuple, answer.hops))) if rows else None,
            Grid(tuple(token.text.strip() for token in tokens), tuple(range(len(table.columns))), tuple(lines)),
        )
        copied = any(token.cell for token in tokens)
        return Reply("".join(token.text for token in tokens), "table" if copied else "none", trace=trace)


def _spellings(messages: Sequence[str], network: Network) -> dict[str, str]:
    """How the user wrote each word that the network can only copy, less a capital that merely opens a message."""
    vocabulary = network.config.vocabulary
    spellings = {}
    for message in reversed(messages):
        for position, word in enumerate(typed_words(message)):
            (number,) = vocabulary.ids([fold(word)])
            if not END < number < vocabulary.spoken:
                spellings[fold(word)] = word.lower() if position == 0 and number > END else word
    return spellings


def _in_table_order(columns: Sequence[float], view: View, table: Table) -> tuple[float, ...]:
    by_position = dict(zip(view.positions, columns, strict=True))
    return tuple(by_position.get(position, 0.0) for position in range(len(table.columns)))


def _notes(answer: search.Answer, view: View, table: Table) -> list[str]:
    notes = [wording.lacking([view.names[column] for column in answer.blanks])] if answer.blanks else []
    if not answer.pieces and not notes:
        notes.append(wording.NO_REPLY)
    if unknown := domains.unknown_columns(view.domain, table.columns):
        notes.append(wording.untrained(unknown))
    return notes
