"""What an index remembers of its latest queries. It is in memory only, and holds no text."""

import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from hashlib import blake2b
from typing import Generic, TypeVar

from cachetools import LRUCache

from treesim.parsing.parse import Text

T = TypeVar("T")
_QUERIES = 10_000


def fingerprint(query: Text) -> bytes:
    return blake2b(query.encode() if isinstance(query, str) else query.dumps(), digest_size=16).digest()


class QueryCache(Generic[T]):
    def __init__(self) -> None:
        self._values: LRUCache[Hashable, T] = LRUCache(_QUERIES)
        self._turn = threading.Lock()

    def through(self, keys: Sequence[Hashable], compute: Callable[[list[int]], Iterable[T]]) -> list[T]:
        """The value of each key. `compute` gets the positions of the distinct keys that are not remembered."""
        with self._turn:
            known = {key: self._values[key] for key in keys if key in self._values}
        if missing := {key: row for row, key in enumerate(keys) if key not in known}:
            known.update(zip(missing, compute(list(missing.values())), strict=True))
            with self._turn:
                self._values.update((key, known[key]) for key in missing)
        return [known[key] for key in keys]
