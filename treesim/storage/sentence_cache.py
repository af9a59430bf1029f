"""A disposable per-sentence cache in SQLite. Whatever goes wrong with it costs time and nothing else."""

import hashlib
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from treesim.common.notices import notify
from treesim.storage.atomic import remove

T = TypeVar("T")
_KEYS_PER_QUERY = 500
_PATIENCE_SECONDS = 30
_BYTES_PER_ROW = 100
_RECENT_VALUES, _LARGEST_RECENT_VALUE = 512, 1 << 16
_SHARING = threading.Lock()  # of a cache between threads


class SentenceCache:
    """Without a path, nothing is kept. With a `limit` in bytes, what this cache stores makes way for newer entries,
    least recently used first; what the pipeline stored in the same file stays."""

    def __init__(self, path: Path | None, limit: int = 0, private: bool = False) -> None:
        self.path, self.limit, self.private = path, limit, private
        self.computed = 0

    def through(
        self,
        namespace: str,
        items: Sequence[str],
        compute: Callable[[list[int]], Iterable[Iterable[tuple[int, bytes]]]],
    ) -> list[bytes]:
        """The value of each item. `compute` gets the positions of the distinct missing items and yields
        batches of (position, value); each batch is committed as it arrives, so a killed run resumes."""
        keys = [hashlib.blake2b(f"{namespace}\0{item}".encode(), digest_size=16).digest() for item in items]
        found = self._find(keys)
        missing = list({key: index for index, key in enumerate(keys) if key not in found}.values())
        with _SHARING:
            self.computed += len(missing)
        if missing:
            for batch in compute(missing):
                values = {keys[index]: value for index, value in batch}
                found.update(values)
                self._store(values)
        return [found[key] for key in keys]

    def _find(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        return self._attempt(lambda database: self._read(database, keys)) or {}

    def _read(self, database: sqlite3.Connection, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found = dict(_select(database, keys))
        if self.limit and found:
            with suppress(sqlite3.OperationalError):  # a read-only cache still serves
                database.executemany("UPDATE usage SET used = ? WHERE key = ?", [(time.time(), key) for key in found])
        return found

    def _store(self, values: dict[bytes, bytes]) -> None:
        def store(database: sqlite3.Connection) -> None:
            rows = [(key, zlib.crc32(value), value) for key, value in values.items()]
            database.executemany("REPLACE INTO sentences VALUES (?, ?, ?)", rows)
            if self.limit:
                usage = [(key, time.time(), len(value) + _BYTES_PER_ROW) for key, value in values.items()]
                database.executemany("REPLACE INTO usage VALUES (?, ?, ?)", usage)
                _evict(database, self.limit, self.private)

        self._attempt(store)

    def _attempt(self, action: Callable[[sqlite3.Connection], T]) -> T | None:
        deadline, rebuilt = time.monotonic() + _PATIENCE_SECONDS, False
        while self.path:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                if self.private:
                    _make_private(self.path)
                # A connection per batch, so that none is ever carried across a fork.
                with closing(sqlite3.connect(self.path, timeout=_PATIENCE_SECONDS)) as database, database:
                    database.execute("PRAGMA page_size = 16384")
                    database.execute("PRAGMA synchronous = OFF")  # values carry checksums
                    database.execute(
                        "CREATE TABLE IF NOT EXISTS sentences (key BLOB PRIMARY KEY, crc INTEGER, value BLOB)"
                    )
                    database.execute("CREATE TABLE IF NOT EXISTS usage (key BLOB PRIMARY KEY, used REAL, size INTEGER)")
                    return action(database)
            except (sqlite3.Error, OSError) as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR) and not rebuilt:
                    notify(f"{self.path} is damaged; starting a new sentence cache.")
                    delete(self.path)
                    rebuilt = True
                elif code != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    notify(f"Cannot use the sentence cache {self.path} ({error}); going on without it.")
                    self.path = None
        return None


class RecentSentences(SentenceCache):
    """The latest values, in memory only: for a job that needs one text at several steps."""

    def __init__(self) -> None:
        super().__init__(None)
        self._values: dict[bytes, bytes] = {}

    def _find(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        with _SHARING:
            return {key: self._values[key] for key in keys if key in self._values}

    def _store(self, values: dict[bytes, bytes]) -> None:
        with _SHARING:
            self._values |= {key: value for key, value in values.items() if len(value) <= _LARGEST_RECENT_VALUE}
            for key in list(self._values)[:-_RECENT_VALUES]:
                del self._values[key]


def _make_private(path: Path) -> None:
    if not path.exists():
        path.touch(0o600)
    elif path.stat().st_mode & 0o077:
        path.chmod(0o600)


def _evict(database: sqlite3.Connection, limit: int, owns_file: bool) -> None:
    """Free much of the room at once, so that this is seldom needed. SQLite uses the pages again."""
    pages, free, size = (
        database.execute(f"PRAGMA {n}").fetchone()[0] for n in ("page_count", "freelist_count", "page_size")
    )
    if (pages - free) * size <= limit:
        return
    if owns_file:
        database.execute("DELETE FROM sentences WHERE key NOT IN (SELECT key FROM usage)")
    newest_first = "SELECT key, sum(size) OVER (ORDER BY used DESC, key) AS total FROM usage"
    stale = database.execute(f"SELECT key FROM ({newest_first}) WHERE total > ?", [0.6 * limit]).fetchall()
    for table in ("sentences", "usage"):
        database.executemany(f"DELETE FROM {table} WHERE key = ?", stale)


def _select(database: sqlite3.Connection, keys: Sequence[bytes]) -> Iterator[tuple[bytes, bytes]]:
    for start in range(0, len(keys), _KEYS_PER_QUERY):
        chunk = keys[start : start + _KEYS_PER_QUERY]
        query = f"SELECT key, crc, value FROM sentences WHERE key IN ({','.join('?' * len(chunk))})"
        for key, crc, value in database.execute(query, chunk):
            with suppress(TypeError):
                if zlib.crc32(value) == crc:
                    yield key, value


def delete(path: Path) -> None:
    remove(path.with_name(path.name + "-journal"))
    remove(path)
