"""An index's vector file, and the entries that came after it.

The file holds the entries up to some key and never changes. Later ones are compared exactly, until there are enough to
be worth a new file; removed ones are passed over. So a change costs only itself, and the file can always be made anew.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from treesim.jobs.search.neighbours import Codes, add_to, nearest_in, new_graph
from treesim.jobs.search.store import Entry, Store
from treesim.kernels.leaves import Integers
from treesim.storage.atomic import remove
from treesim.storage.manifest import is_whole, sealed_folder
from treesim.vectors.embedding import unit_rows

LONGEST_TAIL = 1000
_MOST_REMOVED = 0.3
_GRAPH = "graph.usearch"


class Candidates:
    def __init__(self, folder: Path, store: Store) -> None:
        self._folder, self._store = folder, store
        self._opened: Path | None = None
        self._graph: Any = None
        self._holds_up_to = 0

    def nearest(self, summary: Codes, count: int) -> list[Entry]:
        """Within a transaction."""
        self.refresh()
        keys, codes = self._after(self._holds_up_to)
        cosines = unit_rows(codes) @ unit_rows(summary[None])[0] if len(keys) else np.empty(0)
        asked = count
        while True:
            more_keys, more_cosines = nearest_in(self._graph or (), summary[None], asked)[0]
            every, order = np.concatenate([keys, more_keys]), np.argsort(-np.concatenate([cosines, more_cosines]))
            entries = self._store.entries(every[order[:asked]].tolist())
            if len(entries) >= 0.7 * count or asked >= len(keys) + len(self._graph or ()):
                return entries
            asked *= 2  # most were removed

    def refresh(self) -> None:
        """Take up the newest whole file, and write a newer one if it is due. Within a transaction."""
        generation, last = self._store.fact("generation"), self._store.last_key()
        self._open_newest(generation, last)
        if last - self._holds_up_to > LONGEST_TAIL:
            with suppress(OSError):  # without it, search is only slower
                self._write(self._folder / f"vectors-{generation}-{last:012}")
                self._open_newest(generation, last)

    def _open_newest(self, generation: str, last: int) -> None:
        from usearch.index import Index

        for folder in sorted(self._folder.glob(f"vectors-{generation}-*"), reverse=True):
            if folder == self._opened:
                return
            # A newer one than this transaction sees has lost entries that were removed since.
            if (up_to := int(folder.name[-12:])) <= last and is_whole(folder):
                with suppress(RuntimeError, OSError):  # another process has just replaced it
                    if (graph := Index.restore(str(folder / _GRAPH), view=True, enable_key_lookups=False)) is not None:
                        self._opened, self._graph, self._holds_up_to = folder, graph, up_to
                        return
        if not (self._opened and generation in self._opened.name):
            self._opened, self._graph, self._holds_up_to = None, None, 0

    def _write(self, target: Path) -> None:
        keys, codes = self._after(self._holds_up_to)
        if self._graph and self._store.fact("count") > (1 - _MOST_REMOVED) * (len(self._graph) + len(keys)):
            graph = new_graph(self._graph.ndim)
            graph.load(self._graph.save())
        else:
            keys, codes = self._after(0)
            graph = new_graph(codes.shape[1])
        add_to(graph, keys, codes)
        with sealed_folder(target, {}) as (scratch, _):
            (scratch / _GRAPH).write_bytes(graph.save())
        for folder in self._folder.glob("vectors-*"):
            if folder.name[:-12] != target.name[:-12] or folder.name < target.name:
                remove(folder)

    def _after(self, key: int) -> tuple[Integers, Codes]:
        rows = self._store.summaries(key)
        codes = np.frombuffer(b"".join(summary for _, summary in rows), np.int8)
        return np.array([key for key, _ in rows], np.int64), codes.reshape(len(rows), -1 if rows else 1)
