"""The owner's side of the store: drafting a study, opening it, and its invites."""

import hmac
import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import Connection, Row, delete, insert, or_, select, update

from tod_demo.core import InputError
from tod_demo.files import limits
from tod_demo.study import plan
from tod_demo.study.database import Database, insert_all
from tod_demo.study.design import MAX_ANNOTATORS, Design, checked_name
from tod_demo.study.material import MAX_OUTPUTS, MAX_SYSTEMS, Context, Item, Material
from tod_demo.study.schema import annotators, contexts, items, settings, studies, tasks
from tod_demo.study.text import one_line

MAX_SCORES = 150_000  # an export of this many rows can still be read back

Status = Literal["active", "revoked", "excluded"]
ITEM_COLUMNS = [items.c[name] for name in ("context", "system", "response", "kind", "note")]


@dataclass(frozen=True)
class Study:
    id: str
    name: str
    design: Design
    is_open: bool
    origin: dict[str, Any]


def _study(row: Row[Any]) -> Study:
    return Study(row.id, row.name, Design.model_validate(row.design), row.opened_at is not None, row.origin)


def find(connection: Connection, key: str) -> Study:
    """By id or by name."""
    key = one_line(key)
    row = connection.execute(select(studies).where(or_(studies.c.id == key, studies.c.name == key))).first()
    if row is None:
        raise InputError(f'There is no study named "{key}".')
    return _study(row)


def _draft(connection: Connection, key: str) -> Study:
    study = find(connection, key)
    if study.is_open:
        raise InputError(f'"{study.name}" is open, so it can no longer be changed.')
    return study


def load_material(connection: Connection, study: Study) -> Material:
    """Without the figures, which are large."""
    stored = connection.scalars(select(contexts.c.content).filter_by(study_id=study.id).order_by(contexts.c.number))
    loaded = list(map(Context.from_json, stored))
    rows = connection.execute(select(*ITEM_COLUMNS).filter_by(study_id=study.id).order_by(items.c.number))
    return Material(contexts=loaded, items=[Item(*row) for row in rows], **study.origin)


def _store(connection: Connection, study_id: str, material: Material, held: tuple[int, int] = (0, 0)) -> None:
    """Add the contexts and the items that follow the numbers of each that are `held` already."""
    key = {"study_id": study_id}
    rows = [key | {"number": n, "content": asdict(c)} for n, c in enumerate(material.contexts) if n >= held[0]]
    insert_all(connection, contexts, rows)
    insert_all(connection, items, [key | vars(i) | {"number": n} for n, i in enumerate(material.items) if n >= held[1]])


def add_tasks(connection: Connection, study_id: str, annotator_id: str, numbers: Sequence[int], start: int = 0) -> None:
    """A task's id is random, so it says nothing of the item."""
    blank = {"study_id": study_id, "annotator_id": annotator_id, "state": "held", "revision": 0, "comment": ""}
    rows = [blank | {"id": secrets.token_hex(8), "item": n, "position": at} for at, n in enumerate(numbers, start)]
    insert_all(connection, tasks, rows)


def _add_annotator(connection: Connection, study_id: str, number: int, name: str, numbers: Sequence[int]) -> None:
    row = {"id": secrets.token_hex(8), "token": secrets.token_hex(16), "study_id": study_id, "name": name}
    connection.execute(insert(annotators).values(**row, number=number, status="active", version=0, seen_at=now()))
    add_tasks(connection, study_id, row["id"], numbers)


def now() -> datetime:
    return datetime.now(UTC)


class Studies:
    """A study is given by its id or its name."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def owner_key(self, renew: bool = False) -> str:
        with (self.database.transaction if renew else self.database.snapshot)() as connection:
            if renew:
                connection.execute(update(settings).filter_by(name="owner_key").values(value=secrets.token_hex(16)))
            return str(connection.scalar(select(settings.c.value).filter_by(name="owner_key")))

    def is_owner(self, key: str) -> bool:
        return hmac.compare_digest(key.encode(), self.owner_key().encode())

    def overview(self) -> list[dict[str, Any]]:
        """Newest first."""
        with self.database.snapshot() as connection:
            found = map(_study, connection.execute(select(studies).order_by(studies.c.created_at.desc())))
            return [{"id": s.id, "name": s.name, "open": s.is_open, "systems": s.origin["systems"]} for s in found]

    def read(self, key: str) -> tuple[Study, Material]:
        with self.database.snapshot() as connection:
            study = find(connection, key)
            return study, load_material(connection, study)

    def create(self, name: str, material: Material, design: Design) -> str:
        """Store a draft, and return its id. With no `name` it is numbered."""
        if not material.items:
            raise InputError("There is nothing to rate: no system gave a reply. Choose one that reads this knowledge.")
        limits.check(len(material.items), MAX_OUTPUTS, "outputs")
        limits.check(len(material.systems), MAX_SYSTEMS, "systems")
        origin = {"source": material.source, "systems": material.systems, "notes": material.notes}
        row = {"id": secrets.token_hex(6), "design": design.model_dump(), "origin": origin, "created_at": now()}
        with self.database.transaction() as connection:
            taken = set(connection.scalars(select(studies.c.name)))
            free = (f"Study {n}" for n in range(1, len(taken) + 2) if f"Study {n}" not in taken)
            name = checked_name(name or next(free))
            if name in taken:
                raise InputError(f'There is a study named "{name}" already.')
            connection.execute(insert(studies).values(**row, name=name))
            _store(connection, str(row["id"]), material)
        return str(row["id"])

    def redesign(self, key: str, design: Design) -> None:
        with self.database.transaction() as connection:
            connection.execute(
                update(studies).filter_by(id=_draft(connection, key).id).values(design=design.model_dump())
            )

    def discard(self, key: str) -> None:
        """Only a draft can be deleted, so no rating ever is."""
        with self.database.transaction() as connection:
            study_id = _draft(connection, key).id
            for table in (items, contexts):
                connection.execute(delete(table).filter_by(study_id=study_id))
            connection.execute(delete(studies).filter_by(id=study_id))

    def open(self, key: str) -> None:
        """Freeze the study, share out its work and make the invites. Opening it again changes nothing."""
        with self.database.transaction() as connection:
            study = find(connection, key)
            if study.is_open:
                return
            given = load_material(connection, study)
            material = plan.with_extras(given, study.design)
            orders = plan.orders(material.items, study.design)
            limits.check(sum(map(len, orders)) * len(study.design.criteria), MAX_SCORES, "scores to collect")
            _store(connection, study.id, material, (len(given.contexts), len(given.items)))
            for number, (name, order) in enumerate(zip(study.design.annotators, orders, strict=True)):
                _add_annotator(connection, study.id, number, name, order)
            connection.execute(update(studies).filter_by(id=study.id).values(opened_at=now()))

    def invites(self, key: str) -> list[dict[str, str]]:
        with self.database.snapshot() as connection:
            columns = select(annotators.c.name, annotators.c.token, annotators.c.status).order_by(annotators.c.number)
            return [row._asdict() for row in connection.execute(columns.filter_by(study_id=find(connection, key).id))]

    def invite(self, key: str, name: str) -> None:
        """Add an annotator, who has no share and takes work from the pool."""
        name = checked_name(name)
        with self.database.transaction() as connection:
            study = find(connection, key)
            if not study.is_open:
                raise InputError(f'"{study.name}" is not open yet.')
            names = connection.scalars(select(annotators.c.name).filter_by(study_id=study.id)).all()
            if name.casefold() in {other.casefold() for other in names}:
                raise InputError(f'There is an annotator named "{name}" already.')
            limits.check(len(names) + 1, MAX_ANNOTATORS, "annotators")
            practice = select(items.c.number).filter_by(study_id=study.id, kind="practice").order_by(items.c.number)
            _add_annotator(connection, study.id, len(names), name, connection.scalars(practice).all())

    def set_status(self, key: str, name: str, status: Status) -> None:
        """The old link stops working. A revoked annotator's ratings still count, and an excluded one's do not."""
        with self.database.transaction() as connection:
            person = update(annotators).filter_by(study_id=find(connection, key).id, name=one_line(name))
            if not connection.execute(person.values(status=status, token=secrets.token_hex(16))).rowcount:
                raise InputError(f'There is no annotator named "{name}".')

    def figures(self, key: str, number: int) -> dict[str, Any]:
        with self.database.snapshot() as connection:
            query = select(items.c.figures).filter_by(study_id=find(connection, key).id, number=number)
            if not (figures := connection.scalar(query)):
                raise InputError("This reply has no heatmap.")
            return dict(figures)
