import itertools
import os
import shutil
import socket
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import create_engine

from tod_demo.study.database import Database
from tod_demo.study.design import make_design
from tod_demo.study.desk import open_desk, take_more
from tod_demo.study.material import Context, Item, Material
from tod_demo.study.report import of_study
from tod_demo.study.saving import Entry, Saver
from tod_demo.study.studies import Studies


@pytest.fixture(scope="session")
def postgres():
    """Start a server for these tests alone, and give a function that makes an empty database on it."""
    pg_ctl = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    if not pg_ctl:
        (pytest.fail if os.environ.get("TOD_DEMO_REQUIRE_POSTGRES") else pytest.skip)("PostgreSQL is not installed.")
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments):
            subprocess.run([pg_ctl, "-s", "-D", f"{folder}/data", *arguments], user=user, cwd=folder, check=True)

        control("initdb", "-o", "-U tests -A trust -E UTF8 --no-locale --no-sync")
        control("start", "-w", "-l", f"{folder}/log", "-o", f"-p {port} -h 127.0.0.1 -k {folder}")
        admin = create_engine(f"postgresql+pg8000://tests@127.0.0.1:{port}/postgres", isolation_level="AUTOCOMMIT")
        names = (f"test_{number}" for number in itertools.count())

        def create():
            with admin.connect() as connection:
                connection.exec_driver_sql(f"CREATE DATABASE {(name := next(names))}")
            return f"postgresql://tests@127.0.0.1:{port}/{name}"

        try:
            yield create
        finally:
            admin.dispose()
            control("stop", "-m", "immediate")


@pytest.fixture(params=["sqlite", "postgresql"])
def connect(request, tmp_path):
    """Each call opens the same database afresh, as another server process would."""
    url = request.getfixturevalue("postgres")() if request.param == "postgresql" else None
    opened = []

    def connect():
        opened.append(Database(tmp_path, url))
        return opened[-1]

    yield connect
    for database in opened:
        database.engine.dispose()


def make_material(contexts, systems):
    dialogues = [Context(f"c{c}", (f"Question {c}?",), f"Gold {c}.") for c in range(contexts)]
    items = [Item(c, system, f"Reply {c} {s}.") for c in range(contexts) for s, system in enumerate(systems)]
    return Material("a test", list(systems), dialogues, items)


@pytest.fixture(scope="session")
def material():
    return make_material


class Person:
    """An annotator, as the page acts for one."""

    def __init__(self, database, name, token):
        self.database, self.name, self.token = database, name, token

    def desk(self):
        return open_desk(self.database, self.token)

    def todo(self):
        return [task for task in self.desk()["tasks"] if not task["scores"] and not task["skipped"]]

    def more(self):
        take_more(self.database, self.token)
        return self.todo()

    def send(self, task, score=None, revision=1, **rest):
        entry = Entry(task=task["id"], revision=revision, scores=score and (score,) * 3, **rest)
        return Saver(self.database).save([(self.token, [entry])])[0]

    def finish(self, score=3):
        for task in self.todo():
            self.send(task, score)


class Running:
    def __init__(self, database, contexts=1, systems=("alpha",), name="study", **design):
        self.database, self.studies, self.name = database, Studies(database), name
        self.studies.create(name, make_material(contexts, systems), make_design(design))
        self.studies.open(name)

    @property
    def people(self):
        return [Person(self.database, invite["name"], invite["token"]) for invite in self.studies.invites(self.name)]

    def report(self):
        return of_study(self.database, self.name)

    def fluency(self, system="alpha"):
        return self.report().figures["scores"][system]["fluency"]


@pytest.fixture
def running(connect):
    """Open a study, on each kind of database."""
    return lambda **options: Running(connect(), **options)


@pytest.fixture
def running_on_sqlite(tmp_path):
    return lambda **options: Running(Database(tmp_path), **options)
