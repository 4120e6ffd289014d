"""SQLite or PostgreSQL, set up so that a commit is on disk and writers take turns."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection as SqliteConnection
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, insert, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from tod_demo.core import InputError

FILE_NAME = "ratings.sqlite"
LOCK_WAIT_SECONDS = 10
_WRITE_LOCK = 0x746F64  # any number that other users of a PostgreSQL database are unlikely to lock


class StorageError(OSError):
    """The database could not be read or written, and nothing was changed. Trying again may work."""


def _configure(connection: SqliteConnection, _record: object) -> None:
    connection.isolation_level = None  # the driver would otherwise begin transactions itself, without the write lock
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _engine(url: URL) -> Engine:
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS})
        event.listen(engine, "connect", _configure)
        return engine
    return create_engine(url.set(drivername="postgresql+pg8000"), pool_pre_ping=True)


def _parse(text: str) -> URL:
    refusal = InputError("The database URL should look like postgresql://user:password@host:5432/name.")
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise refusal from None  # the cause would show the password
    if url.get_backend_name() not in ("postgresql", "postgres") or not url.username:
        raise refusal
    return url


_BEGIN_WRITING = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": f"SELECT set_config('lock_timeout', '{LOCK_WAIT_SECONDS}s', true), "
    f"pg_advisory_xact_lock({_WRITE_LOCK})",
}
_BEGIN_READING = {"sqlite": "BEGIN", "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"}


class Database:
    """The SQLite file in `folder`, or else the PostgreSQL database at `url`; created or brought up to date."""

    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.path = folder / FILE_NAME
        address = _parse(url) if url else URL.create("sqlite", database=str(self.path))
        self._writing = threading.Lock()  # threads queue here, since SQLite's own waiting is by sleeps
        try:
            if not url:
                folder.mkdir(parents=True, exist_ok=True)
            self.engine = _engine(address)
            self._migrate()
        except (OSError, TypeError) as error:  # the driver raises TypeError at an option it lacks
            raise InputError(f"Ratings cannot be stored in {address if url else self.path}: {error}") from error

    def _migrate(self) -> None:
        with self.transaction() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "tod_demo.study:migrations")
            command.upgrade(config, "head")

    @contextmanager
    def _begin(self, statements: Mapping[str, str]) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                connection.exec_driver_sql(statements[self.engine.name])
                yield connection
        except (DBAPIError, PoolTimeoutError, ConnectionError) as error:
            raise StorageError(str(getattr(error, "orig", error))) from error

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Hold the write lock, which all processes share, and commit on leaving."""
        if not self._writing.acquire(timeout=LOCK_WAIT_SECONDS):
            raise StorageError("the database is busy")
        try:
            with self._begin(_BEGIN_WRITING) as connection:
                yield connection
        finally:
            self._writing.release()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Read the database as it is at one moment, without holding up writers."""
        with self._begin(_BEGIN_READING) as connection:
            yield connection


def insert_all(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """With RETURNING, SQLAlchemy sends many rows in each statement."""
    if rows:
        connection.execute(insert(table).returning(*table.primary_key), rows)
