"""The SQLite file, set up so that a commit is on disk and writers take turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection as SqliteConnection

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError

from tod_demo.core import InputError

FILE_NAME = "ratings.sqlite"
LOCK_WAIT_SECONDS = 10


class StorageError(RuntimeError):
    """The database could not be read or written, and nothing was changed. Trying again may work."""


def _configure(connection: SqliteConnection, _record: object) -> None:
    connection.isolation_level = None  # the driver would otherwise begin transactions itself, without the write lock
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE")


class Database:
    """The database in `folder`, created or brought up to the current schema."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        url = URL.create("sqlite", database=str(self.path))
        self.engine = create_engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS})
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._migrate()
        except (OSError, StorageError) as error:
            raise InputError(f"Ratings cannot be stored in {self.path}: {error}") from error

    def _migrate(self) -> None:
        with self.transaction() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "tod_demo.study:migrations")
            command.upgrade(config, "head")

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Hold the write lock, and commit on leaving."""
        try:
            with self.engine.begin() as connection:
                yield connection
        except DBAPIError as error:
            raise StorageError(str(error.orig)) from error
