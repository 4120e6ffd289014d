"""The phrasebook's files, read into descriptions of tables."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
ORDERED = ("@int", "@decimal", "@money", "@percent", "@year", "@date", "@time")


@dataclass(frozen=True)
class Field:
    """A column: `wording[part]` lists its alternatives for each part that the README names."""

    id: str
    wording: Mapping[str, list[str]]

    def __getitem__(self, part: str) -> list[str]:
        return self.wording.get(part, [])

    @property
    def generator(self) -> str:
        first = self["values"][0]
        return first.split()[0] if first.startswith("@") else ""

    @property
    def ordered(self) -> bool:
        return self.generator in ORDERED or bool(self["below"] or self["above"] or self["ordered"])


@dataclass(frozen=True)
class Subject:
    """A kind of table, and what people say about it."""

    things: list[tuple[str, str]]
    person: bool
    fields: list[Field]
    says: list[str]


def _alternatives(text: str) -> list[str]:
    return [part.strip() for part in text.split(" | ") if part.strip()]


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def read_subjects() -> list[Subject]:
    subjects = []
    for path in sorted(FOLDER.glob("*.toml")):
        for entry in tomllib.loads(path.read_text(encoding="utf-8")).values():
            things = [thing.partition("/") for thing in _alternatives(entry["things"])]
            fields = [
                Field(name, {part: _alternatives(text) for part, text in parts.items()})
                for name, parts in entry.items()
                if isinstance(parts, dict)
            ]
            pairs = [(one, many or f"{one}s") for one, _, many in things]
            subjects.append(Subject(pairs, entry.get("person", False), fields, lines(entry["says"])))
    return subjects


def read_frames() -> dict[str, list[str]]:
    """The sentence frames that fit any table, by section."""
    sections = (FOLDER / "frames.txt").read_text(encoding="utf-8").split("\n## ")[1:]
    return {name: rest for name, *rest in map(lines, sections)}
