import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event

from tod_demo.core import InputError
from tod_demo.study.chat_ratings import ChatRatings, RatedReply, Rating
from tod_demo.study.database import Database, StorageError
from tod_demo.study.schema import metadata

REPLY = RatedReply("r1", "some-system", "abc", ("Hi", "Hello.", "Who's there'); --"), "Nobody.")


@pytest.fixture
def database(tmp_path):
    return Database(tmp_path / "odd %? folder")


def rating(store, revision=1, rater="rater-1", **scores):
    return Rating(REPLY, store.sign(REPLY), rater, revision, scores)


def query(database, sql):
    with database.transaction() as connection:
        return connection.exec_driver_sql(sql).all()


def test_the_migrations_build_the_schema_and_commits_are_durable(database):
    with database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    pragmas = [query(database, f"PRAGMA {name}")[0][0] for name in ("journal_mode", "synchronous", "foreign_keys")]
    assert pragmas == ["wal", 2, 1]


def test_a_reply_given_before_a_restart_can_be_rated_after_it(database):
    given = rating(ChatRatings(database), rater=" rater-1 ", correctness=5, fluency=4)
    ChatRatings(Database(database.path.parent)).save(given)
    columns = "rater, correctness, fluency, humanlikeness, system, knowledge_version, history ->> 2, text"
    assert query(database, f"SELECT {columns} FROM chat_ratings JOIN chat_replies ON id = reply_id") == [
        ("rater-1", 5, 4, None, "some-system", "abc", "Who's there'); --", "Nobody.")
    ]


def test_racing_repeated_and_late_saves_leave_one_rating_each_and_every_revision(database):
    store = ChatRatings(database)
    saves = [rating(store, n, rater, fluency=n) for n in range(1, 6) for rater in "ab"] * 3
    random.Random(0).shuffle(saves)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(store.save, saves))
    assert query(database, "SELECT rater, fluency FROM chat_ratings ORDER BY 1") == [("a", 5), ("b", 5)]
    assert query(database, "SELECT count(*), sum(fluency) FROM chat_rating_revisions") == [(10, 30)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rater": " "}, "name"),
        ({"rater": "x" * 101}, "too long"),
        ({"scores": {}}, "1 to 5"),
        ({"scores": {"fluency": 6}}, "1 to 5"),
        ({"scores": {"charm": 3}}, "1 to 5"),
        ({"revision": 2**63}, "out of range"),
        ({"reply": replace(REPLY, system="another")}, "another ratings database"),
        ({"signature": "é"}, "another ratings database"),
    ],
)
def test_a_bad_rating_is_refused(database, change, message):
    store = ChatRatings(database)
    with pytest.raises(InputError, match=message):
        store.save(replace(rating(store, fluency=3), **change))
    assert query(database, "SELECT * FROM chat_replies") == []


def test_a_full_disk_is_not_acknowledged(database):
    store = ChatRatings(database)
    event.listen(database.engine, "checkout", lambda connection, *_: connection.execute("PRAGMA max_page_count=1"))
    long = replace(REPLY, text="x" * 100_000)
    with pytest.raises(StorageError, match="full"):
        store.save(Rating(long, store.sign(long), "rater-1", 1, {"fluency": 3}))
    assert query(database, "SELECT * FROM chat_ratings") == []


def test_an_unusable_file_is_explained(tmp_path):
    (tmp_path / "ratings.sqlite").write_text("This is not a database, though it has the name of one.")
    with pytest.raises(InputError, match="Ratings cannot be stored"):
        Database(tmp_path)
