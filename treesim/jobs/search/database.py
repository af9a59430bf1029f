"""Opening an index's SQLite file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from tenacity import retry, retry_if_exception, stop_after_delay, wait_random

_PATIENCE_SECONDS = 600
_PRAGMAS = ("page_size = 16384", "journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")


def is_read_only(path: Path) -> bool:
    return path.exists() and not (os.access(path.parent, os.W_OK) and os.access(path, os.W_OK))


def for_reading(path: Path) -> sqlite3.Connection:
    """SQLite cannot make its log there, and has to be told that it needs none. One that exists must be read."""
    has_log = path.with_name(f"{path.name}-wal").exists()
    return _connect(f"{path.resolve().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}")


def _is_busy(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


# When two processes turn the log on at once, SQLite does not wait, but refuses one.
@retry(retry=retry_if_exception(_is_busy), stop=stop_after_delay(60), wait=wait_random(0.01, 0.05), reraise=True)
def for_writing(path: Path) -> sqlite3.Connection:
    with ExitStack() as on_failure:
        database = on_failure.enter_context(closing(_connect(path.resolve().as_uri())))
        for pragma in _PRAGMAS:
            database.execute(f"PRAGMA {pragma}")
        on_failure.pop_all()
    return database


def copy_in_memory(stored: sqlite3.Connection) -> sqlite3.Connection:
    copy = _connect(":memory:")
    stored.backup(copy)
    return copy


@contextmanager
def with_pragmas(database: sqlite3.Connection, **values: int) -> Iterator[None]:
    """Outside a transaction."""
    before = {name: database.execute(f"PRAGMA {name}").fetchone()[0] for name in values}
    try:
        for name, value in values.items():
            database.execute(f"PRAGMA {name} = {value}")
        yield
    finally:
        for name, value in before.items():
            database.execute(f"PRAGMA {name} = {value}")


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(address, _PATIENCE_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
