"""An index's SQLite file: the entries, which are the user's, and what is derived from each."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from treesim.errors import InputError

FORMAT_VERSION = 1
FILE_NAME = "entries.sqlite"
Id = str | int
_PATIENCE_SECONDS = 600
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
        with self._explained():
            self._database = sqlite3.connect(
                self.path, _PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
            )
            for pragma in (
                "page_size = 16384",
                "journal_mode = WAL",
                "synchronous = FULL",
                "foreign_keys = ON",
                "secure_delete = ON",
            ):
                self._database.execute(f"PRAGMA {pragma}")
        self._turn = threading.RLock()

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

    def add(self, rows: Sequence[tuple[Id, str, str, bytes, bytes]]) -> None:
        """Each row is an id, a text, a payload, a summary and an analysis."""
        self.remove([row[0] for row in rows])
        for *entry, summary, analysis in rows:
            key = self._database.execute("INSERT INTO entries (id, text, payload) VALUES (?, ?, ?)", entry).lastrowid
            self.derive(key or 0, summary, analysis)
        self.record(count=self.fact("count") + len(rows))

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

    def entries(self, keys: Sequence[int]) -> list[Entry]:
        """Those that still exist, oldest first."""
        query = (
            "SELECT key, id, text, payload, analysis FROM entries LEFT JOIN derived USING (key) "
            "WHERE key IN (SELECT value FROM json_each(?)) ORDER BY key"
        )
        return list(map(Entry._make, self._database.execute(query, [json.dumps(keys)])))
