"""The outputs that are short of ratings, because their work was skipped, abandoned or excluded."""

import random
from collections import Counter, defaultdict
from datetime import timedelta

from sqlalchemy import Connection, func, select, update

from tod_demo.study import plan
from tod_demo.study.schema import annotators, items, tasks
from tod_demo.study.studies import Study, add_tasks, now

BATCH = 20


class Pool:
    """A task claims one of its output's k places while it is rated, or held by somebody who is still at work."""

    def __init__(self, connection: Connection, study: Study, annotator_id: str) -> None:
        self._connection, self._study, self._me = connection, study, annotator_id
        is_idle = annotators.c.seen_at < now() - timedelta(hours=study.design.idle_hours)
        columns = select(tasks.c.id, tasks.c.item, tasks.c.state, tasks.c.annotator_id, annotators.c.status, is_idle)
        self._claims: Counter[int] = Counter()
        self._abandoned: dict[int, list[tuple[str, str]]] = defaultdict(list)
        self._released: dict[int, str] = {}
        mine = set()
        for task, item, state, person, status, idle in connection.execute(
            columns.join(annotators).where(tasks.c.study_id == study.id)
        ):
            if person == annotator_id and state == "released":
                self._released[item] = task
            elif person == annotator_id:
                mine.add(item)
            if state == "held" and (idle or status != "active"):
                self._abandoned[item].append((task, person))
            elif state == "held" or (state == "rated" and status != "excluded"):
                self._claims[item] += 1
        rows = connection.execute(select(items.c.number, items.c.system, items.c.kind).filter_by(study_id=study.id))
        unseen = [row for row in rows if row.number not in mine]
        wanted = study.design.ratings_per_output
        self.outputs = [(n, system) for n, system, kind in unseen if kind == "output" and self._claims[n] < wanted]
        self._checks = [number for number, _, kind in unseen if kind == "check"]

    def take(self) -> None:
        """Give this annotator a batch. The connection must hold the write lock."""
        rng = random.Random()
        batch = plan.shuffle(self.outputs, rng)[:BATCH]
        if not batch:
            return
        self._release(batch)
        start = self._connection.scalar(select(func.count()).select_from(tasks).filter_by(annotator_id=self._me)) or 0
        for item in self._released.keys() & set(batch):
            self._connection.execute(update(tasks).filter_by(id=self._released[item]).values(state="held"))
        new = plan.scatter(self._checks[:1], [item for item in batch if item not in self._released], rng)
        add_tasks(self._connection, self._study.id, self._me, new, start)
        self._touch({self._me})

    def _release(self, batch: list[int]) -> None:
        """Take each from somebody who abandoned it, unless it has a free place anyway."""
        wanted = self._study.design.ratings_per_output
        lost = [left[0] for n in batch if (left := self._abandoned[n]) and self._claims[n] + len(left) >= wanted]
        self._connection.execute(update(tasks).where(tasks.c.id.in_([t for t, _ in lost])).values(state="released"))
        self._touch({person for _, person in lost})

    def _touch(self, people: set[str]) -> None:
        """A new version tells their open pages to fetch the list of tasks again."""
        changed = update(annotators).where(annotators.c.id.in_(people))
        self._connection.execute(changed.values(version=annotators.c.version + 1))
