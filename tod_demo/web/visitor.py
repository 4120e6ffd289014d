"""One visitor's work: a table, an FAQ, a system and a conversation."""

import json
import secrets
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, Literal

from tod_demo import catalog
from tod_demo.chat import Chat
from tod_demo.core import Faq, InputError, Table
from tod_demo.files import faq_from_table, faq_to_table, read_faq, read_table
from tod_demo.files.samples import SAMPLES
from tod_demo.study.chat_ratings import RatedReply
from tod_demo.web.figures import figure_data
from tod_demo.web.sheet import Sheet

Kind = Literal["table", "faq"]
BLANK: dict[Kind, Table] = {
    "table": Table(("column 1", "column 2", "column 3"), ()),
    "faq": faq_to_table(Faq(())),
}
READERS: dict[Kind, Callable[[Any], Table]] = {"table": read_table, "faq": lambda path: faq_to_table(read_faq(path))}
MAX_TURNS = 200
_BYTES_PER_JSON_CHARACTER = 5


@cache
def _sample(name: str) -> dict[Kind, Table]:
    """The parts that a sample has. Visitors share these objects, and so a system's index of them."""
    if name not in SAMPLES:
        raise InputError(f'There is no sample named "{name}".')
    return {kind: read(path) for kind, read in READERS.items() if (path := getattr(SAMPLES[name], kind))}


class Visitor:
    """Hold `lock` to read or change the work. `say` takes it itself, and lets go while the system is thinking."""

    def __init__(self) -> None:
        self.id = secrets.token_urlsafe(24)
        self.lock = threading.RLock()
        self.system = catalog.DEFAULT_SYSTEM
        self.sample: str | None = next(iter(SAMPLES))
        self.sheets = {kind: Sheet(table) for kind, table in (BLANK | _sample(self.sample)).items()}
        self.turns: list[dict[str, Any]] = []
        self.last_request = ""
        self._history: list[str] = []
        self._turns_weight = 0
        self._faq: tuple[Table, Faq] | None = None
        self._talking = threading.Lock()

    @property
    def weight(self) -> int:
        """About how many bytes all this takes."""
        return self._turns_weight + sum(sheet.weight for sheet in self.sheets.values())

    @property
    def reads(self) -> list[Kind]:
        return [kind for kind in BLANK if kind in catalog.entry(self.system).reads]

    @property
    def has_worked(self) -> bool:
        return bool(self.turns) or any(sheet.revision for sheet in self.sheets.values())

    @property
    def questions(self) -> list[str]:
        """The sample's examples that have not been asked since the conversation began."""
        examples = SAMPLES[self.sample].questions if self.sample else ()
        return [question for question in examples if question not in self._history]

    def new_chat(self) -> None:
        self.turns, self._history, self._turns_weight = [], [], 0

    def load_sample(self, name: str) -> str:
        """Load it, and change to a system that can read it if need be. Returns what the visitor should be told."""
        parts = _sample(name)
        for kind, table in (BLANK | parts).items():
            self.sheets[kind].replace(table)
        self.sample, self._history = name, []
        before = self.system
        names = (before, catalog.DEFAULT_SYSTEM, *catalog.SYSTEMS)
        self.system = next((n for n in names if parts.keys() & set(catalog.entry(n).reads)), before)
        return "" if self.system == before else f"{before} cannot read this sample, so {self.system} will answer."

    def choose_system(self, name: str) -> str:
        """Change to it, and give it a sample if it has nothing to read. Returns what the visitor should be told."""
        catalog.entry(name)
        self.system = name
        if not all(self.sheets[kind].is_empty for kind in self.reads):
            return ""
        kind = self.reads[0]
        sample = next(sample for sample in SAMPLES if kind in _sample(sample))
        if self.sample and all(self._holds(part, table) for part, table in _sample(self.sample).items()):
            self.load_sample(sample)
        else:  # the visitor's own work stays
            self.sheets[kind].replace(_sample(sample)[kind])
        return f'{name} had nothing to read, so it was given the sample "{SAMPLES[sample].title}".'

    def upload(self, kind: Kind, table: Table) -> None:
        """A file with other columns is a new subject, so the system forgets what was said."""
        is_new = table.columns != self.sheets[kind].table.columns and not self.sheets[kind].is_empty
        self.sheets[kind].replace(table)
        self.sample = None
        if is_new:
            self._history = []

    def say(self, message: str, sign: Callable[[RatedReply], str]) -> dict[str, Any]:
        """Answer `message`, and return the turn as the page shows it."""
        with self._talking:
            with self.lock:
                if len(self.turns) >= MAX_TURNS:
                    raise InputError(f"This chat has reached its limit of {MAX_TURNS} replies. Start a new chat.")
                history = self._history
                table = self.sheets["table"].table if "table" in self.reads else None
                chat = Chat(table if table and table.rows else None, self._current_faq(), self.system, history)
            reply = chat.say(message)
            turn = chat.turns[-1]
            rated = RatedReply(secrets.token_hex(16), turn.system, turn.knowledge.version, turn.history, reply.text)
            figures = figure_data(reply, table)
            shown = {"reply": vars(rated), "signature": sign(rated), "figures": figures}
            with self.lock:
                if self._history is history:  # no new chat was started meanwhile
                    self._history = chat.history
                    self.turns.append(shown)
                    self._turns_weight += _BYTES_PER_JSON_CHARACTER * len(json.dumps([message, figures]))
            return shown

    def _holds(self, kind: Kind, table: Table) -> bool:
        return self.sheets[kind].table is table

    def _current_faq(self) -> Faq | None:
        """The same object until the sheet changes. A half-written FAQ does not stop a system that ignores it."""
        sheet = self.sheets["faq"]
        if "faq" not in self.reads or sheet.is_empty:
            return None
        if not self._faq or not self._holds("faq", self._faq[0]):
            self._faq = sheet.table, faq_from_table(sheet.table)
        return self._faq[1]
