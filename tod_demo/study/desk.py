"""All that an annotator is sent. Every field is named here, so nothing else in the database can reach them."""

from typing import Any

from sqlalchemy import Connection, Row, select, update

from tod_demo.study.database import Database
from tod_demo.study.design import Design
from tod_demo.study.material import Context
from tod_demo.study.pool import Pool
from tod_demo.study.schema import annotators, contexts, items, tasks
from tod_demo.study.studies import ITEM_COLUMNS, find, now
from tod_demo.study.text import detokenise, one_line, unjoin


class NoAccessError(PermissionError):
    """The link is unknown, or was revoked."""


def _annotator(connection: Connection, token: str) -> Row[Any]:
    row = connection.execute(select(annotators).filter_by(token=one_line(token), status="active")).first()
    if row is None:
        raise NoAccessError
    return row


def _reply(text: str, design: Design) -> str:
    return detokenise(text).lower() if design.lower_case else detokenise(text)


def _context(context: Context, design: Design) -> dict[str, Any]:
    return {
        "history": list(map(detokenise, context.history)),
        "reference": _reply(context.reference, design) if design.show_reference else "",
        "knowledge": [
            {
                "columns": list(map(unjoin, part.columns)),
                "rows": [list(map(unjoin, row)) for row in part.rows],
                "caption": part.caption,
            }
            for part in context.knowledge
        ],
    }


def _protocol(design: Design) -> dict[str, Any]:
    criteria = [{"name": c.name, "question": c.question, "anchors": design.anchors(c)} for c in design.criteria]
    return {"instructions": design.instructions, "criteria": criteria, "scale": list(design.scale)}


def _desk(connection: Connection, person: Row[Any]) -> dict[str, Any]:
    study = find(connection, person.study_id)
    mine = (
        select(tasks, *ITEM_COLUMNS).join(items).where(tasks.c.annotator_id == person.id, tasks.c.state != "released")
    )
    rows = connection.execute(mine.order_by(tasks.c.position)).all()
    needed = contexts.c.number.in_(mine.with_only_columns(items.c.context))
    stored = connection.execute(select(contexts).where(contexts.c.study_id == study.id, needed))
    shown = {row.number: _context(Context.from_json(row.content), study.design) for row in stored}
    places = {number: place for place, number in enumerate(dict.fromkeys(row.context for row in rows))}
    is_busy = any(row.state == "held" for row in rows)
    return {
        "annotator": person.id,
        "version": person.version,
        **_protocol(study.design),
        "contexts": [shown[number] for number in places],
        "tasks": [
            {
                "id": row.id,
                "context": places[row.context],
                "response": _reply(row.response, study.design),
                "hint": row.note if row.kind == "practice" else "",
                "revision": row.revision,
                "scores": row.scores,
                "skipped": row.state == "skipped",
                "comment": row.comment,
            }
            for row in rows
        ],
        "available": 0 if is_busy else len(Pool(connection, study, person.id).outputs),
    }


def check_invite(database: Database, token: str) -> None:
    with database.snapshot() as connection:
        _annotator(connection, token)


def open_desk(database: Database, token: str) -> dict[str, Any]:
    """The annotator's whole list, so that the page needs no request between items. It works on a full disk too."""
    with database.snapshot() as connection:
        return _desk(connection, _annotator(connection, token))


def take_more(database: Database, token: str) -> dict[str, Any]:
    """Add work from the pool, if their own is done. Asking twice takes one batch."""
    with database.transaction() as connection:
        person = _annotator(connection, token)
        connection.execute(update(annotators).filter_by(id=person.id).values(seen_at=now()))
        if not connection.execute(select(tasks.c.id).filter_by(annotator_id=person.id, state="held")).first():
            Pool(connection, find(connection, person.study_id), person.id).take()
    return open_desk(database, token)
