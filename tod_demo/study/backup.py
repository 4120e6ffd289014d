"""A copy of the whole database, of either kind, as one SQLite file."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import delete, select

from tod_demo.core import InputError
from tod_demo.study.database import Database, insert_all
from tod_demo.study.schema import metadata, settings

ROWS_AT_ONCE = 2000


def back_up(database: Database, file: Path) -> None:
    """Copy one moment's state while people go on rating. `file` appears only when it is complete."""
    if file.exists():
        raise InputError(f"{file} exists already. Give a new file's name.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=file.parent) as folder:
        copy = Database(Path(folder))
        try:
            with database.snapshot() as source, copy.transaction() as target:
                target.execute(delete(settings))
                for table in metadata.sorted_tables:
                    for rows in source.execute(select(table)).partitions(ROWS_AT_ONCE):
                        insert_all(target, table, [row._asdict() for row in rows])
        finally:
            copy.engine.dispose()  # closing the last connection folds the log into the file
        copy.path.rename(file)
