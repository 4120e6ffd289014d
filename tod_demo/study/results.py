"""What the database holds of a study's ratings, or of the chat's, in tidy form."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import pandas as pd
from sqlalchemy import Row, select

from tod_demo.study import plan
from tod_demo.study.database import Database
from tod_demo.study.material import Material
from tod_demo.study.ratings import COLUMNS
from tod_demo.study.schema import CRITERIA, annotators, chat_ratings, chat_replies, items, tasks
from tod_demo.study.studies import Study, find, load_material


def _moment(time: datetime) -> str:
    """SQLite drops the zone of a time, which is UTC."""
    return (time.astimezone(UTC) if time.tzinfo else time).strftime("%Y-%m-%dT%H:%M:%SZ")


def _frame(rows: list[tuple[Any, ...]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=COLUMNS).astype({"score": float, "seconds": float})


@dataclass(frozen=True)
class Results:
    """A study at one moment. `tasks` are in the order in which they were rated; `drawn` items have heatmaps."""

    study: Study
    material: Material
    people: dict[str, Row[Any]]
    tasks: list[Row[Any]]
    drawn: set[int]

    def rated(self) -> list[tuple[Row[Any], str]]:
        """Each rating with what it counts as. An output's first k count; one that comes late is kept as surplus."""
        taken: Counter[int] = Counter()
        found = []
        for task in self.tasks:
            if task.state == "rated":
                use: str = self.material.items[task.item].kind
                if use == "output" and self.people[task.annotator_id].status == "excluded":
                    use = "excluded"
                elif use == "output":
                    taken[task.item] += 1
                    use = "rating" if taken[task.item] <= self.study.design.ratings_per_output else "surplus"
                found.append((task, use))
        return found

    def ratings(self) -> pd.DataFrame:
        rows = []
        for task, use in self.rated():
            item, rater = self.material.items[task.item], self.people[task.annotator_id].name
            output = (self.material.contexts[item.context].label, item.system)
            rest = (rater, use, round(task.seconds, 2), _moment(task.rated_at), task.comment, item.response)
            rows += [(*output, *score, *rest) for score in zip(self.study.design.names, task.scores, strict=True)]
        return _frame(rows)

    def progress(self) -> dict[str, dict[str, Any]]:
        """By annotator, in order of invitation."""
        counts: dict[str, Counter[str]] = {person: Counter() for person in self.people}
        for task in self.tasks:
            item, count = self.material.items[task.item], counts[task.annotator_id]
            count[task.state] += 1
            if task.state == "rated" and item.kind == "check":
                count.update(checks=1, passed=plan.passes(item.note, task.scores, self.study.design))
        return {
            self.people[person].name: {
                "status": self.people[person].status,
                "done": count["rated"] + count["skipped"],
                "assigned": count["rated"] + count["skipped"] + count["held"],
                "skipped": count["skipped"],
                "checks": count["checks"],
                "checks_passed": int(count["passed"]),
            }
            for person, count in counts.items()
        }


def load_results(database: Database, key: str) -> Results:
    with database.snapshot() as connection:
        study = find(connection, key)
        mine = {"study_id": study.id}
        people = connection.execute(select(annotators).filter_by(**mine).order_by(annotators.c.number)).all()
        rows = connection.execute(select(tasks).filter_by(**mine).order_by(tasks.c.rated_at, tasks.c.id)).all()
        drawn = set(connection.scalars(select(items.c.number).filter_by(**mine).where(items.c.figures.is_not(None))))
        return Results(study, load_material(connection, study), {row.id: row for row in people}, list(rows), drawn)


def load_chat_ratings(database: Database) -> pd.DataFrame:
    """Each reply is a context of its own."""
    query = select(chat_ratings, chat_replies.c.system, chat_replies.c.text).join(chat_replies)
    with database.snapshot() as connection:
        rows = connection.execute(query.order_by(chat_ratings.c.saved_at)).all()
    return _frame(
        [
            (row.reply_id, row.system, name, score, row.rater, "rating", None, _moment(row.saved_at), "", row.text)
            for name in CRITERIA
            for row in rows
            if (score := getattr(row, name)) is not None
        ]
    )
