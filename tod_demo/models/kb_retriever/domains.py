"""The four kinds of table that the retriever was trained for, and which of them a table is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tod_demo.corpora import camrest, incar

TODAY = "today"


@dataclass(frozen=True)
class Domain:
    """The network reads `columns`. `names` are those that identify a row; `measure` holds a number to minimise.

    `unread` columns belong to the corpus, so they are no cause for a warning, but they are never copied.
    `nameless` is what a reply calls a row whose name is blank.
    """

    name: str
    columns: tuple[str, ...]
    names: tuple[str, ...]
    measure: str | None = None
    unread: tuple[str, ...] = ()
    nameless: str = "that place"

    @property
    def name_positions(self) -> list[int]:
        return [self.columns.index(name) for name in self.names]


DOMAINS = {
    domain.name: domain
    for domain in (
        Domain("navigation", incar.COLUMNS["navigation"], ("poi", "address"), measure="distance"),
        Domain("weather", incar.COLUMNS["weather"][:-1], ("location",), unread=(TODAY,)),
        Domain("calendar", incar.COLUMNS["calendar"], ("event",), nameless="event"),
        Domain(camrest.DOMAIN, camrest.COLUMNS, ("name", "address", "phone", "postcode"), unread=camrest.UNSPOKEN),
    )
}


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def locate(wanted: Sequence[str], columns: Sequence[str]) -> list[int | None]:
    """Where each of `wanted` is among `columns`, whatever their case, spacing and punctuation."""
    plain = [_plain(name) for name in columns]
    return [plain.index(name) if name in plain else None for name in map(_plain, wanted)]


def choose(columns: Sequence[str]) -> Domain | None:
    """The domain that shares most columns with a table. It takes three, or two that are the whole table."""

    def shared(domain: Domain) -> int:
        return sum(position is not None for position in locate(domain.columns, columns))

    best = max(DOMAINS.values(), key=shared)
    return best if shared(best) >= (2 if len(columns) == 2 else 3) else None


def unknown_columns(domain: Domain, columns: Sequence[str]) -> list[str]:
    known = locate(domain.columns + domain.unread, columns)
    return [name for position, name in enumerate(columns) if position not in known]
