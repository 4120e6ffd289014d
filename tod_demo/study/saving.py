"""Storing what annotators send. Every version is kept, and a task's row is worked out from all of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, Field, StrictInt
from sqlalchemy import BindParameter, Connection, Row, bindparam, select, update

from tod_demo.study.database import Database, insert_all
from tod_demo.study.design import Design
from tod_demo.study.schema import annotators, revisions, tasks
from tod_demo.study.studies import find, now
from tod_demo.study.text import one_line

MAX_ENTRIES = 50
MAX_COMMENT_CHARACTERS = 2000

# The statements are built once, since building is most of the cost of a small one.
_KEYS: BindParameter[Any] = bindparam("keys", expanding=True)
_PEOPLE = select(annotators).where(annotators.c.token.in_(_KEYS), annotators.c.status == "active")
_TASKS = select(tasks.c.id, tasks.c.annotator_id, tasks.c.state).where(tasks.c.id.in_(_KEYS))
_REVISIONS = select(revisions).where(revisions.c.task_id.in_(_KEYS))
_SET_TASK = update(tasks).where(tasks.c.id == bindparam("key"))
_SET_SEEN = update(annotators).where(annotators.c.id.in_(_KEYS))


class Entry(BaseModel, frozen=True):
    """A rating, a skip or a comment. Sending it again changes nothing; of several, the highest `revision` counts."""

    task: str = Field(pattern="^[0-9a-f]{16}$")
    revision: int = Field(gt=0, lt=2**53)
    scores: Annotated[tuple[StrictInt, ...], Field(max_length=20)] | None = None
    skipped: bool = False
    comment: str = Field("", max_length=MAX_COMMENT_CHARACTERS)
    seconds: float = Field(0, ge=0, allow_inf_nan=False)


@dataclass
class Receipt:
    """Every entry is on disk but for the tasks in `refused`. `version` changes when the list of tasks does."""

    version: int
    refused: dict[str, str] = field(default_factory=dict)


Parcel = tuple[str, Sequence[Entry]]
"""An invite's token, and the entries that came with it."""


def _fault(entry: Entry, task: Row[Any, Any, Any] | None, person: Row[Any], design: Design) -> str | None:
    if task is None or task.annotator_id != person.id:
        return "This reply is not in your list."
    if entry.scores is not None:
        if len(entry.scores) != len(design.criteria) or any(score not in design.scale for score in entry.scores):
            return f"A rating has {len(design.criteria)} whole scores from {design.low} to {design.high}."
    return None


def _current(task: Row[Any, Any, Any], versions: Mapping[int, Mapping[str, Any]]) -> dict[str, Any]:
    """A skip never undoes a rating. The time taken is that of the first rating."""
    ordered = [versions[revision] for revision in sorted(versions)]
    rated = [version for version in ordered if version["scores"]]
    return {
        "key": task.id,
        "state": "rated" if rated else "skipped" if any(version["skipped"] for version in ordered) else task.state,
        "revision": ordered[-1]["revision"],
        "comment": ordered[-1]["comment"],
        "scores": rated[-1]["scores"] if rated else None,
        "seconds": rated[0]["seconds"] if rated else None,
        "rated_at": next((version["saved_at"] for version in versions.values() if version["scores"]), None),
    }


class Saver:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._designs: dict[str, Design] = {}  # an open study's design never changes

    def _design(self, connection: Connection, study_id: str) -> Design:
        if study_id not in self._designs:
            self._designs[study_id] = find(connection, study_id).design
        return self._designs[study_id]

    def save(self, parcels: Sequence[Parcel]) -> list[Receipt | None]:
        """Commit them together, and only then return a receipt for each: None if its invite is not valid."""
        receipts: list[Receipt | None] = []
        tokens = [one_line(token) for token, _ in parcels]
        keys = {"keys": list({entry.task for _, entries in parcels for entry in entries})}
        with self._database.transaction() as connection:
            people = {row.token: row for row in connection.execute(_PEOPLE, {"keys": tokens}).all()}
            known = {row.id: row for row in connection.execute(_TASKS, keys).all()}
            versions: dict[str, dict[int, Mapping[str, Any]]] = defaultdict(dict)
            for row in sorted(connection.execute(_REVISIONS, keys).all(), key=lambda row: row.saved_at):
                versions[row.task_id][row.revision] = row._asdict()
            new: list[dict[str, Any]] = []
            for token, (_, entries) in zip(tokens, parcels, strict=True):
                if not (person := people.get(token)):
                    receipts.append(None)
                    continue
                receipts.append(receipt := Receipt(person.version))
                for entry in entries:
                    if fault := _fault(entry, known.get(entry.task), person, self._design(connection, person.study_id)):
                        receipt.refused[entry.task] = fault
                    elif entry.revision not in versions[entry.task]:
                        version = entry.model_dump(exclude={"task"}) | {"task_id": entry.task, "saved_at": now()}
                        version["comment"] = entry.comment.replace("\0", "")
                        versions[entry.task][entry.revision] = version
                        new.append(version)
            if new:
                insert_all(connection, revisions, new)
                changed = {version["task_id"] for version in new}
                connection.execute(_SET_TASK, [_current(known[task], versions[task]) for task in changed])
                connection.execute(_SET_SEEN, {"keys": [person.id for person in people.values()], "seen_at": now()})
        return receipts
