"""An index's SQLite file: the entries, which are the user's, and what is derived from each."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from time import time as now
from typing import Any, NamedTuple

from treesim.errors import InputError
from treesim.jobs.search import database, schema

FILE_NAME = "entries.sqlite"
Id = str | int
_IS_ALIVE = "(expires IS NULL OR expires > :now)"
_NEXT_USE = "(SELECT coalesce(max(used), 0) + 1 FROM entries)"


class Entry(NamedTuple):
    key: int
    id: Id
    text: str
    payload: str  # JSON
    expires: float | None
    analysis: bytes | None

    @property
    def is_alive(self) -> bool:
        return self.expires is None or self.expires > now()


class NewEntry(NamedTuple):
    id: Id
    text: str
    payload: str
    summary: bytes
    analysis: bytes


class Store:
    """Write-ahead logging lets readers work during a write, and makes a write whole or absent after a crash.

    The methods from `facts` on are called within a transaction.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.is_read_only = database.is_read_only(self.path)
        with self._explained():
            self._database = (database.for_reading if self.is_read_only else database.for_writing)(self.path)
        self._turn = threading.RLock()
        self._is_in_memory = False
        self._log_holds_erased = False
        self._unrecorded_uses: dict[int, None] = {}  # keys, the latest last

    def require_writable(self) -> None:
        if self.is_read_only:
            raise InputError(f"{self.path.parent} is read-only. To change the index, copy it or allow writing.")

    def close(self) -> None:
        with self._turn:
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
        """A read-only index that must be brought up to date goes on in memory."""
        with self._turn, self._explained():
            if writes:
                self._leave_read_only_file()
            with self._database:
                self._database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                yield

    def _leave_read_only_file(self) -> None:
        if self.is_read_only and not self._is_in_memory:
            with closing(self._database) as stored:
                self._database, self._is_in_memory = database.copy_in_memory(stored), True

    def upgrade(self) -> None:
        """From version 1, in one transaction."""
        with self._turn, self._explained():
            self._leave_read_only_file()
            with database.with_pragmas(self._database, foreign_keys=0), self.transaction(writes=True):
                if self.fact("format_version") == 1:  # unless another process came first
                    for statement in schema.FROM_VERSION_1:
                        self._database.execute(statement)
                    self.record(**schema.FACTS_OF_VERSION_2)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """A transaction that adds or removes entries. It erases those that have expired first."""
        with self._turn, self._explained():
            with self.transaction(writes=True):
                self._erase("expires <= ?", [[now()]])
                uses = [[key] for key in self._unrecorded_uses]
                self._database.executemany(f"UPDATE entries SET used = {_NEXT_USE} WHERE key = ?", uses)
                yield
            self._unrecorded_uses.clear()
            if self._log_holds_erased:  # until it is emptied, it has the pages as they were
                was_busy = self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]
                self._log_holds_erased = bool(was_busy)

    def note_uses(self, keys: Iterable[int]) -> None:
        with self._turn:
            for key in keys:
                self._unrecorded_uses.pop(key, None)
                self._unrecorded_uses[key] = None

    def tidy(self) -> None:
        """Erase what has expired, and record uses if a limit needs them.

        A query must not wait for a writer, nor fail for a full disk, so then this is left for the next time.
        """
        if self.is_read_only:
            return
        with self._turn, suppress(InputError):
            with self.transaction():
                is_due = (
                    self._log_holds_erased or self.expired() or (self._unrecorded_uses and self.fact("max_entries"))
                )
            if is_due:
                with database.with_pragmas(self._database, busy_timeout=0, synchronous=1), self.changing():
                    pass

    def facts(self) -> dict[str, Any]:
        if not self._database.execute("SELECT 1 FROM sqlite_master WHERE name = 'facts'").fetchone():
            return {}
        return {name: json.loads(value) for name, value in self._database.execute("SELECT name, value FROM facts")}

    def fact(self, name: str) -> Any:
        return json.loads(self._value("SELECT value FROM facts WHERE name = ?", name))

    def record(self, **facts: Any) -> None:
        self._database.executemany("REPLACE INTO facts VALUES (?, ?)", [(n, json.dumps(v)) for n, v in facts.items()])

    def create(self, **facts: Any) -> None:
        for statement in schema.CREATION:
            self._database.execute(statement)
        self.record(count=0, next_id=0, analysis="", **schema.FACTS_OF_VERSION_2, **facts)
        self.renew()

    def renew(self) -> None:
        """Disown every vector file."""
        self.record(generation=secrets.token_hex(8))

    def unused_ids(self, namespace: str, count: int) -> list[Id]:
        ids, number = list[Id](), self.fact("next_id")
        holders = "SELECT count(*) FROM entries WHERE namespace = ? AND id IN (?, ?)"
        while len(ids) < count:
            if not self._value(holders, namespace, number, str(number)):
                ids.append(number)
            number += 1
        self.record(next_id=number)
        return ids

    def add(self, namespace: str, entries: Sequence[NewEntry], ttl: float | None) -> int:
        """Returns how many of them replaced an entry."""
        replaced, expires = self.remove(namespace, [entry.id for entry in entries]), ttl and now() + ttl
        insert = f"INSERT INTO entries VALUES (NULL, ?, ?, {_NEXT_USE}, ?, ?, ?)"
        for entry in entries:
            key = self._database.execute(insert, [namespace, entry.id, expires, entry.text, entry.payload]).lastrowid
            self.derive(key or 0, entry.summary, entry.analysis)
        self.record(count=self.fact("count") + len(entries))
        return replaced

    def derive(self, key: int, summary: bytes, analysis: bytes) -> None:
        self._database.execute("REPLACE INTO derived VALUES (?, ?, ?)", [key, summary, analysis])

    def remove(self, namespace: str, ids: Sequence[Id]) -> int:
        return self._erase("namespace = ? AND id = ?", [[namespace, id] for id in ids])

    def clear(self, namespaces: Sequence[str]) -> int:
        return self._erase("namespace = ?", [[namespace] for namespace in namespaces])

    def evict(self) -> int:
        """The least recently used, down to the limit."""
        limit = self.fact("max_entries")
        excess = max(0, self.fact("count") - limit) if limit else 0
        return self._erase("key IN (SELECT key FROM entries ORDER BY used LIMIT ?)", [[excess]])

    def _erase(self, condition: str, arguments: Sequence[Sequence[Any]]) -> int:
        erased = self._database.executemany(f"DELETE FROM entries WHERE {condition}", arguments).rowcount
        if erased:
            self.record(count=self.fact("count") - erased)
            self._log_holds_erased = True
        return erased

    def expired(self) -> int:
        """How many are past their time, and not yet erased."""
        return int(self._value("SELECT count(*) FROM entries WHERE expires <= ?", now()))

    def namespaces(self) -> dict[str, int]:
        query = f"SELECT namespace, count(*) FROM entries WHERE {_IS_ALIVE} GROUP BY namespace"
        return dict(self._database.execute(query, {"now": now()}))

    def holds_more_than(self, count: int, namespace: str) -> bool:
        query = "SELECT EXISTS (SELECT 1 FROM entries WHERE namespace = ? LIMIT 1 OFFSET ?)"
        return bool(self._value(query, namespace, count))

    def last_key(self) -> int:
        return int(self._value("SELECT coalesce(max(seq), 0) FROM sqlite_sequence"))

    def texts(self) -> dict[int, str]:
        return dict(self._database.execute("SELECT key, text FROM entries"))

    def summaries_after(self, key: int) -> list[tuple[int, bytes]]:
        return self._database.execute("SELECT key, summary FROM derived WHERE key > ?", [key]).fetchall()

    def summaries_in(self, namespace: str) -> list[tuple[int, bytes]]:
        query = f"SELECT key, summary FROM entries JOIN derived USING (key) WHERE namespace = :name AND {_IS_ALIVE}"
        return self._database.execute(query, {"name": namespace, "now": now()}).fetchall()

    def entries(self, namespace: str, keys: Sequence[int], copies: int, by_payload: bool) -> list[Entry]:
        """Those of the keys that are alive in the namespace, oldest first, and at most `copies` of one text.

        With `by_payload`, copies that also have one payload count as one.
        """
        # The plus sign keeps SQLite from going through the whole namespace.
        query = f"""
            WITH alive AS (
                SELECT min(key) AS key, text FROM entries
                WHERE key IN (SELECT value FROM json_each(:keys)) AND +namespace = :name AND {_IS_ALIVE}
                GROUP BY {"text, payload" if by_payload else "key"}
            ), chosen AS (SELECT key, row_number() OVER (PARTITION BY text ORDER BY key) AS copy FROM alive)
            SELECT key, id, text, payload, expires, analysis FROM chosen JOIN entries USING (key)
            LEFT JOIN derived USING (key) WHERE copy <= :copies ORDER BY key"""
        arguments = {"keys": json.dumps(keys), "name": namespace, "now": now(), "copies": copies}
        return list(map(Entry._make, self._database.execute(query, arguments)))

    def _value(self, query: str, *arguments: Any) -> Any:
        return self._database.execute(query, arguments).fetchone()[0]
