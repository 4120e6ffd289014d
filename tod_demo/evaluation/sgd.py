"""SGD, on services that training never saw: does a reply speak of the row that the real system spoke of?

A turn counts if the user asks about something already offered, from a table of several rows. The right rows are those
that hold all that the real system offered and then answered. First offers are left out: any row that fits would do.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from tod_demo.core import Knowledge, Reply
from tod_demo.corpora import sgd

SIGNATURE = "sgd|unseen services|requests about an offered row|v1"


@dataclass(frozen=True)
class Example:
    history: tuple[str, ...]
    knowledge: Knowledge
    rows: frozenset[int]


def load(data: Path, corpus: str, split: str) -> list[Example]:
    """On `train`, which has no unseen services, all of them count."""
    seen = sgd.services(data, "train") if split != "train" else {}
    examples, offered = [], {}
    for exchange in sgd.read(data, split):
        table, actions = exchange.table, exchange.system["actions"]
        stated = {a["slot"]: a["canonical_values"][0] for a in actions if a["act"] in ("OFFER", "INFORM")}
        if any(action["act"] == "OFFER" for action in actions):
            offered = stated
        elif stated and len(table.rows) > 1 and exchange.service["service_name"] not in seen:
            facts = (offered | stated).items()
            rows = frozenset(
                at for at, row in enumerate(table.rows) if facts <= set(zip(table.columns, row, strict=True))
            )
            if 0 < len(rows) < len(table.rows):
                examples.append(Example(exchange.history, Knowledge(table=table), rows))
    return examples


def record(example: Example, reply: Reply) -> dict[str, Any]:
    return {"reply": reply.text, "rows": sorted({cell.row for cell in reply.cells})}


def score(examples: Sequence[Example], records: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """A reply is right if it states cells, and only those of right rows."""
    right = [bool(r["rows"]) and e.rows.issuperset(r["rows"]) for e, r in zip(examples, records, strict=True)]
    return {"accuracy": round(100 * fmean(right), 1), "turns": len(right), "signature": SIGNATURE}
