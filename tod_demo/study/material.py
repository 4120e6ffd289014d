"""What a study is about: dialogue contexts, and the replies to be rated in them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

MAX_OUTPUTS = 50_000
MAX_SYSTEMS = 50


@dataclass(frozen=True)
class Evidence:
    """Knowledge as annotators see it. With no `columns`, each row is one passage of text."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    caption: str = ""


@dataclass(frozen=True)
class Context:
    """`history` ends with the user's turn."""

    label: str
    history: tuple[str, ...]
    reference: str = ""
    knowledge: tuple[Evidence, ...] = ()

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> Self:
        parts = (
            Evidence(tuple(e["columns"]), tuple(map(tuple, e["rows"])), e["caption"]) for e in content["knowledge"]
        )
        return cls(content["label"], tuple(content["history"]), content["reference"], tuple(parts))


@dataclass(frozen=True)
class Item:
    """A reply in the context at position `context`. `note` is a practice item's hint, or a check's answer.

    `figures` is what the heatmaps draw, if a built-in system gave the reply.
    """

    context: int
    system: str
    response: str
    kind: Literal["output", "check", "practice"] = "output"
    note: str = ""
    figures: dict[str, Any] | None = None


@dataclass
class Material:
    """`source` says where it came from, as a phrase for the methods paragraph. `notes` are for the owner."""

    source: str
    systems: list[str]
    contexts: list[Context]
    items: list[Item]
    notes: list[str] = field(default_factory=list)

    @property
    def outputs(self) -> list[Item]:
        return [item for item in self.items if item.kind == "output"]

    def missing(self) -> dict[str, list[str]]:
        """For each system, the contexts in which another has an output and it has none."""
        given = {(item.system, item.context) for item in self.outputs}
        used = sorted({context for _, context in given})
        return {s: [self.contexts[c].label for c in used if (s, c) not in given] for s in self.systems}
