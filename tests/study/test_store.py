import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, event, select, update

from tod_demo.core import InputError
from tod_demo.study import schema
from tod_demo.study.backup import back_up
from tod_demo.study.chat_ratings import ChatRatings, RatedReply, Rating
from tod_demo.study.database import Database, StorageError
from tod_demo.study.design import make_design
from tod_demo.study.desk import NoAccessError
from tod_demo.study.report import of_chat, of_study
from tod_demo.study.studies import Studies, now


def rows(database, table):
    with database.snapshot() as connection:
        return connection.execute(select(table)).all()


def go_idle(person):
    with person.database.transaction() as connection:
        connection.execute(update(schema.annotators).filter_by(name=person.name).values(seen_at=now() - timedelta(3)))


def test_processes_that_start_together_build_one_schema(connect):
    with ThreadPoolExecutor(3) as pool:
        databases = list(pool.map(lambda _: connect(), range(3)))
    with databases[0].snapshot() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
    assert len({Studies(database).owner_key() for database in databases}) == 1


def test_a_database_from_before_studies_keeps_its_ratings_and_its_key(tmp_path, running_on_sqlite):
    engine = create_engine(f"sqlite:///{tmp_path}/ratings.sqlite")
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "tod_demo.study:migrations")
        command.upgrade(config, "0001")
        connection.exec_driver_sql("INSERT INTO chat_replies VALUES ('r', 'old', 'v', 'Hello.', '[\"Hi\"]')")
        connection.exec_driver_sql("INSERT INTO chat_ratings VALUES ('r', 'a', 1, 5, 4, NULL, '2026-01-01 10:00:00')")
        key = connection.exec_driver_sql("SELECT * FROM settings").one()
    engine.dispose()
    study = running_on_sqlite()
    assert of_chat(study.database).figures["means"] == {"old": {"correctness": 5, "fluency": 4}}
    assert key in rows(study.database, schema.settings) and len(study.people) == 3


def test_five_five_and_one_give_3_67_and_the_chat_is_reported_apart(running):
    study = running()
    for person, score in zip(study.people, (5, 5, 1), strict=True):
        person.finish(score)
    chat, reply = ChatRatings(study.database), RatedReply("r", "alpha", "v", ("Hi",), "Hello.")
    chat.save(Rating(reply, chat.sign(reply), "a", 1, {"fluency": 2}))
    assert (round(study.fluency()["mean"], 2), study.fluency()["distribution"]) == (3.67, {"1": 1, "5": 2})
    apart = of_chat(study.database).figures
    assert apart["means"] == {"alpha": {"fluency": 2}} and "not blind" in apart["methods"]


def test_six_clients_race_for_the_last_place(running, connect):
    study = running()
    first, second, third = study.people
    first.finish(), second.finish(), third.send(third.todo()[0], skipped=True)
    for number in range(6):
        study.studies.invite(study.name, f"Racer {number}")
    start = threading.Barrier(6)

    def race(racer):
        racer.database = connect()
        start.wait()
        won = racer.more()
        racer.finish()
        return len(won)

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(race, study.people[3:])) == 1
    assert study.fluency()["n"] == 3 == sum(task.state == "rated" for task in rows(study.database, schema.tasks))


def test_repeats_make_one_row_and_a_revision_keeps_its_history(running):
    study = running()
    person = study.people[0]
    task = person.todo()[0]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: person.send(task, 2, revision=5, seconds=7), range(4)))
    assert len(rows(study.database, schema.revisions)) == 1
    person.send(task, 4, revision=9, comment="=better\0", seconds=1)
    person.send(task, 1, revision=7)  # from another device, and late
    assert sorted(row.scores[0] for row in rows(study.database, schema.revisions)) == [1, 2, 4]
    assert person.desk()["tasks"][0]["comment"] == "=better"
    person.send(task, revision=11, skipped=True)
    assert (study.fluency()["n"], study.fluency()["mean"]) == (1, 4)
    assert study.report().figures["annotators"][person.name]["median_seconds"] == 7


def test_a_bad_entry_is_refused(running):
    first, second, _ = running().people
    task = first.todo()[0]
    assert "from 1 to 5" in first.send(task, 6).refused[task["id"]]
    assert "not in your list" in second.send(task, 3).refused[task["id"]]
    assert rows(first.database, schema.revisions) == []


def test_abandoned_work_is_taken_over_and_a_late_rating_is_kept_but_not_counted(running):
    study = running(contexts=2, annotators=2, ratings_per_output=1)
    keen, slow = study.people
    keen.finish(5)
    (task,) = slow.todo()
    assert keen.desk()["available"] == 0 and keen.more() == []
    go_idle(slow)
    assert keen.desk()["available"] == 1 and keen.more() == keen.more() != []
    assert slow.todo() == []
    keen.finish(5)
    assert slow.send(task, 1).version == 1
    assert study.fluency()["distribution"] == {"5": 2}
    assert study.report().ratings["counts_as"].value_counts().to_dict() == {"rating": 6, "surplus": 3}


def test_work_that_was_taken_away_can_be_taken_back(running):
    keen, slow = running(contexts=2, annotators=2, ratings_per_output=1).people
    keen.finish()
    before = slow.todo()
    go_idle(slow)
    keen.send(keen.more()[0], skipped=True)
    assert slow.more() == before


def test_revoking_keeps_ratings_and_excluding_has_them_made_again(running):
    study = running(contexts=4, annotators=2, ratings_per_output=1)
    stays, leaves = study.people
    stays.finish(5)
    first, second = leaves.todo()
    leaves.send(first, 1)
    study.studies.set_status(study.name, leaves.name, "revoked")
    with pytest.raises(NoAccessError):
        leaves.desk()
    assert leaves.send(second, 1) is None
    assert (stays.desk()["available"], study.fluency()["distribution"]) == (1, {"1": 1, "5": 2})
    study.studies.set_status(study.name, leaves.name, "excluded")
    assert len(stays.more()) == 2
    stays.finish(5)
    assert study.fluency()["distribution"] == {"5": 4}
    study.studies.set_status(study.name, leaves.name, "active")
    assert study.fluency()["n"] == 4 and study.people[1].todo() == []


def test_an_annotator_is_sent_no_system_no_answer_and_no_other_rating(running):
    study = running(contexts=3, systems=("zebrafish", "quokka"), name="zebrafish again", checks=2, practice=1)
    first, second, _ = study.people
    before = second.desk()
    first.finish(4)
    assert second.desk() == before and len(before["tasks"]) == 9
    text = json.dumps({name: before[name] for name in ("contexts", "tasks", "annotator")} | {"keys": list(before)})
    assert not [word for word in ("zebrafish", "quokka", "check", "high", '"low', '"c0"') if word in text]
    assert len({tuple(task) for task in before["tasks"]}) == 1
    assert [bool(task["hint"]) for task in before["tasks"]] == [True] + [False] * 8


def test_opening_freezes_a_study_and_only_a_draft_can_be_deleted(running, material):
    study = running()
    tokens = [person.token for person in study.people]
    study.studies.open(study.name)
    assert [person.token for person in study.people] == tokens
    for change in (lambda name: study.studies.redesign(name, make_design()), study.studies.discard):
        with pytest.raises(InputError, match="no longer be changed"):
            change(study.name)
    study.studies.discard(study.studies.create("", material(1, "a"), make_design()))
    assert [found["name"] for found in study.studies.overview()] == [study.name]


def test_a_large_import_and_a_backup_during_rating_lose_nothing(running, connect, material, tmp_path):
    study = running(contexts=60, annotators=1, ratings_per_output=1)
    person, other = study.people[0], connect()
    tasks = person.todo()
    person.send(tasks[0], 4)

    def import_and_copy():
        Studies(other).create("large", material(1000, "abcde"), make_design())
        Studies(other).open("large")
        back_up(other, tmp_path / "copy" / "ratings.sqlite")

    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(import_and_copy)
        for task in tasks[1:]:
            person.send(task, 4)
            threading.Event().wait(0 if working.done() else 0.02)
        working.result()
    assert study.fluency()["n"] == 60
    copy = Database(tmp_path / "copy")
    copied = of_study(copy, study.name).figures["progress"]["ratings"]
    assert copied == len(rows(copy, schema.revisions)) >= 1
    assert len(rows(copy, schema.tasks)) == 15_060 and Studies(copy).owner_key() == study.studies.owner_key()
    with pytest.raises(InputError, match="exists already"):
        back_up(other, copy.path)


def test_a_full_disk_is_reported_and_the_same_entry_is_saved_later(running_on_sqlite):
    study = running_on_sqlite(contexts=5)
    person = study.people[0]

    def fill(connection, *_):
        connection.execute("PRAGMA max_page_count=1")

    event.listen(study.database.engine, "checkout", fill)
    with pytest.raises(StorageError, match="full"):
        for task in person.todo():
            person.send(task, 3, comment="é" * 2000)
    assert task in person.todo()
    person.database = Database(study.database.path.parent)
    assert not person.send(task, 3, comment="é" * 2000).refused and task not in person.todo()
    with closing(sqlite3.connect(study.database.path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_bad_database_url_is_explained_without_its_password(postgres, tmp_path):
    absent = postgres().replace("tests@", "tests:hunter2@") + "_absent"
    for url in ("hunter2", "mysql://tests:hunter2@127.0.0.1/name", absent):
        with pytest.raises(InputError) as refusal:
            Database(tmp_path, url)
        assert "hunter2" not in str(refusal.value)
