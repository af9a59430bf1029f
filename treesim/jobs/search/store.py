"""An index's SQLite file: the entries, which are the user's, and what is derived from each."""

import json
import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from tenacity import retry, retry_if_exception, stop_after_delay, wait_random

from treesim.errors import InputError

FORMAT_VERSION = 1
FILE_NAME = "entries.sqlite"
Id = str | int
_PATIENCE_SECONDS = 600
_PRAGMAS = ("page_size = 16384", "journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")
# Keys are never used again, so a vector file that holds a key holds that very entry.
_TABLES = (
    "facts (name TEXT PRIMARY KEY, value TEXT)",
    "entries (key INTEGER PRIMARY KEY AUTOINCREMENT, id UNIQUE NOT NULL, text TEXT NOT NULL, payload TEXT NOT NULL)",
    "derived (key INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, summary BLOB, analysis BLOB)",
)


class Entry(NamedTuple):
    key: int
    id: Id
    text: str
    payload: str  # JSON
    analysis: bytes | None


class Store:
    """Write-ahead logging lets readers work during a write, and makes a write whole or absent after a crash."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.is_read_only = self.path.exists() and not os.access(folder, os.W_OK)
        with self._explained():
            self._database = _for_reading(self.path) if self.is_read_only else _for_writing(self.path)
        self._turn = threading.RLock()

    def require_writable(self) -> None:
        if self.is_read_only:
            raise InputError(f"{self.path.parent} is read-only. To change the index, copy it or allow writing.")

    def go_on_in_memory(self) -> None:
        """For a read-only index whose analyses must be made again."""
        with self._explained(), closing(self._database) as stored:
            self._database = _connect(":memory:")
            stored.backup(self._database)

    def wipe_log(self) -> None:
        """After a removal: until it is emptied, the log holds the pages as they were."""
        with self._turn, self._explained():
            self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError as error:
            raise InputError(f"The index in {self.path.parent} is closed. Open it again.") from error
        except sqlite3.Error as error:
            advice = "Check that the folder can be written and the disk has room; if the file is damaged, restore it."
            raise InputError(f"Cannot use {self.path} ({error}). {advice}") from error

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[None]:
        with self._turn, self._explained(), self._database:
            self._database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield

    def facts(self) -> dict[str, Any]:
        if not self._database.execute("SELECT 1 FROM sqlite_master WHERE name = 'facts'").fetchone():
            return {}
        return {name: json.loads(value) for name, value in self._database.execute("SELECT name, value FROM facts")}

    def fact(self, name: str) -> Any:
        return json.loads(self._database.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()[0])

    def record(self, **facts: Any) -> None:
        self._database.executemany("REPLACE INTO facts VALUES (?, ?)", [(n, json.dumps(v)) for n, v in facts.items()])

    def create(self, **facts: Any) -> None:
        for table in _TABLES:
            self._database.execute(f"CREATE TABLE {table}")
        self.record(format_version=FORMAT_VERSION, count=0, next_id=0, **facts)
        self.renew()

    def renew(self) -> None:
        """Disown every vector file."""
        self.record(generation=secrets.token_hex(8))

    def unused_ids(self, count: int) -> list[Id]:
        ids, number = list[Id](), self.fact("next_id")
        while len(ids) < count:
            if not self._database.execute("SELECT 1 FROM entries WHERE id IN (?, ?)", [number, str(number)]).fetchone():
                ids.append(number)
            number += 1
        self.record(next_id=number)
        return ids

    def add(self, rows: Sequence[tuple[Id, str, str, bytes, bytes]]) -> int:
        """Each row is an id, a text, a payload, a summary and an analysis. Returns how many replaced an entry."""
        replaced = self.remove([row[0] for row in rows])
        for *entry, summary, analysis in rows:
            key = self._database.execute("INSERT INTO entries (id, text, payload) VALUES (?, ?, ?)", entry).lastrowid
            self.derive(key or 0, summary, analysis)
        self.record(count=self.fact("count") + len(rows))
        return replaced

    def derive(self, key: int, summary: bytes, analysis: bytes) -> None:
        self._database.execute("REPLACE INTO derived VALUES (?, ?, ?)", [key, summary, analysis])

    def remove(self, ids: Sequence[Id]) -> int:
        removed = self._database.executemany("DELETE FROM entries WHERE id = ?", [[id] for id in ids]).rowcount
        self.record(count=self.fact("count") - removed)
        return removed

    def last_key(self) -> int:
        return int(self._database.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence").fetchone()[0])

    def texts(self) -> list[tuple[int, str]]:
        return self._database.execute("SELECT key, text FROM entries").fetchall()

    def summaries(self, after: int) -> list[tuple[int, bytes]]:
        return self._database.execute("SELECT key, summary FROM derived WHERE key > ?", [after]).fetchall()

    def entries(self, keys: Sequence[int], copies: int) -> list[Entry]:
        """Those that still exist, oldest first, and at most `copies` of one text."""
        query = (
            "WITH chosen AS (SELECT key, row_number() OVER (PARTITION BY text ORDER BY key) AS copy FROM entries "
            "WHERE key IN (SELECT value FROM json_each(?))) "
            "SELECT key, id, text, payload, analysis FROM chosen JOIN entries USING (key) "
            "LEFT JOIN derived USING (key) WHERE copy <= ? ORDER BY key"
        )
        return list(map(Entry._make, self._database.execute(query, [json.dumps(keys), copies])))


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(address, _PATIENCE_SECONDS, isolation_level=None, check_same_thread=False, uri=True)


def _for_reading(path: Path) -> sqlite3.Connection:
    """SQLite cannot make its log there, and has to be told that it needs none. One that exists must be read."""
    has_log = path.with_name(f"{path.name}-wal").exists()
    return _connect(f"{path.resolve().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}")


def _is_busy(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


# When two processes turn the log on at once, SQLite does not wait, but refuses one.
@retry(retry=retry_if_exception(_is_busy), stop=stop_after_delay(60), wait=wait_random(0.01, 0.05), reraise=True)
def _for_writing(path: Path) -> sqlite3.Connection:
    with ExitStack() as on_failure:
        database = on_failure.enter_context(closing(_connect(path.resolve().as_uri())))
        for pragma in _PRAGMAS:
            database.execute(f"PRAGMA {pragma}")
        on_failure.pop_all()
    return database
