"""An index's vector file, and the entries that came after it.

The file holds the entries up to some key and never changes. Later ones are compared exactly, until there are enough to
be worth a new file; removed ones are passed over. So a change costs only itself, and the file can always be made anew.

Its graph has one node for each distinct summary. Copies would link only to each other, and cut the graph apart.
It serves all namespaces; one that is small, or far from the query, is compared exactly instead.
"""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from treesim.jobs.search.neighbours import Codes, add_to, nearest_in, new_graph
from treesim.jobs.search.store import Entry, Store
from treesim.kernels.leaves import Integers, Vectors
from treesim.storage.atomic import remove
from treesim.storage.manifest import is_whole, sealed_folder
from treesim.vectors.embedding import unit_rows

LONGEST_TAIL = 1000
_MOST_REMOVED = 0.3
_ROWS_PER_NODE = 2  # as many are compared exactly in the time that the graph takes to give one
_PREFIX, _GRAPH, _MEMBERS = "vectors-2", "graph.usearch", "members.npy"
_NO_MEMBERS = np.empty((2, 0), np.int64)


class _Summaries(NamedTuple):
    """Of some entries."""

    keys: Integers
    nodes: Integers  # a digest of each one's code
    codes: Codes

    @classmethod
    def of(cls, rows: Sequence[tuple[int, bytes]]) -> "_Summaries":
        nodes = [int.from_bytes(blake2b(summary, digest_size=7).digest()) for _, summary in rows]
        codes = np.frombuffer(b"".join(summary for _, summary in rows), np.int8).reshape(len(rows), -1 if rows else 1)
        return cls(np.array([key for key, _ in rows], np.int64), np.array(nodes, np.int64), codes)

    def cosines(self, summary: Codes) -> Vectors:
        return unit_rows(self.codes) @ unit_rows(summary[None])[0] if len(self.keys) else np.empty(0, np.float32)

    def keys_of(self, nodes: list[int]) -> list[int]:
        keys: list[int] = self.keys[np.isin(self.nodes, nodes)].tolist()
        return keys


def _best_nodes(nodes: Integers, cosines: Vectors, count: int) -> list[int]:
    return list(dict.fromkeys(nodes[np.argsort(-cosines)].tolist()))[:count]


class Candidates:
    def __init__(self, folder: Path, store: Store) -> None:
        self._folder, self._store = folder, store
        self._opened: Path | None = None
        self._graph: Any = None
        self._members: Integers = _NO_MEMBERS  # two rows: nodes in ascending order, and the keys of their entries
        self._holds_up_to = 0
        self._tail: tuple[object, _Summaries] | None = None

    def nearest(self, summary: Codes, namespace: str, count: int, copies: int, by_payload: bool) -> list[Entry]:
        """About `count` distinct texts, with copies as in `Store.entries`. Within a transaction."""
        self.refresh()
        asked = count
        while self._store.holds_more_than(max(LONGEST_TAIL, _ROWS_PER_NODE * asked), namespace):
            entries = self._store.entries(namespace, self._keys_by_graph(summary, asked), copies, by_payload)
            if len({entry.text for entry in entries}) >= 0.7 * count:
                return entries
            asked *= 2  # most are gone, or in other namespaces
        members = _Summaries.of(self._store.summaries_in(namespace))
        nodes = _best_nodes(members.nodes, members.cosines(summary), count)
        return self._store.entries(namespace, members.keys_of(nodes), copies, by_payload)

    def _keys_by_graph(self, summary: Codes, count: int) -> list[int]:
        tail, (nodes, cosines) = self._current_tail(), nearest_in(self._graph or (), summary[None], count)[0]
        best = _best_nodes(np.concatenate([tail.nodes, nodes]), np.concatenate([tail.cosines(summary), cosines]), count)
        return [*tail.keys_of(best), *self._keys_in_file(best)]

    def _keys_in_file(self, nodes: list[int]) -> list[int]:
        known, keys = self._members
        bounds = zip(known.searchsorted(nodes).tolist(), known.searchsorted(nodes, "right").tolist())
        return [key for start, end in bounds for key in keys[start:end].tolist()]

    def _current_tail(self) -> _Summaries:
        state = self._store.fact("generation"), self._holds_up_to, self._store.last_key()
        if not self._tail or self._tail[0] != state:
            self._tail = state, self._after(self._holds_up_to)
        return self._tail[1]

    def refresh(self) -> None:
        """Take up the newest whole file, and write a newer one if it is due. Within a transaction."""
        generation, last = self._store.fact("generation"), self._store.last_key()
        self._open_newest(generation, last)
        if self._store.is_read_only:
            return
        with suppress(OSError):  # without it, search is only slower
            if self._store.fact("count") <= LONGEST_TAIL:
                self._discard()
            elif last - self._holds_up_to > LONGEST_TAIL:
                self._write(self._folder / f"{_PREFIX}-{generation}-{last:012}")
                self._open_newest(generation, last)

    def _discard(self) -> None:
        """So few entries need no file, and it still has the vectors of those that are gone."""
        if folder := self._opened:
            self._forget_file()
            remove(folder)

    def _forget_file(self) -> None:
        self._opened, self._graph, self._members, self._holds_up_to = None, None, _NO_MEMBERS, 0

    def _open_newest(self, generation: str, last: int) -> None:
        from usearch.index import Index

        for folder in sorted(self._folder.glob(f"{_PREFIX}-{generation}-*"), reverse=True):
            if folder == self._opened:
                return
            # A newer one than this transaction sees has lost entries that were removed since.
            if (up_to := int(folder.name[-12:])) <= last and is_whole(folder):
                with suppress(RuntimeError, OSError):  # another process has just replaced it
                    members = np.asarray(np.load(folder / _MEMBERS, mmap_mode="r"))
                    if (graph := Index.restore(str(folder / _GRAPH), view=True, enable_key_lookups=False)) is not None:
                        self._opened, self._graph, self._members, self._holds_up_to = folder, graph, members, up_to
                        return
        if not (self._opened and generation in self._opened.name):
            self._forget_file()

    def _write(self, target: Path) -> None:
        new, members = self._after(self._holds_up_to), self._members
        if self._graph and self._store.fact("count") > (1 - _MOST_REMOVED) * (members.shape[1] + len(new.keys)):
            graph = new_graph(self._graph.ndim)
            graph.load(self._graph.save())
        else:
            new, members = self._after(0), _NO_MEMBERS
            graph = new_graph(new.codes.shape[1])
        firsts = np.sort(np.unique(new.nodes, return_index=True)[1])
        unseen = firsts[~np.isin(new.nodes[firsts], members[0])]
        add_to(graph, new.nodes[unseen], new.codes[unseen])
        members = np.concatenate([members, [new.nodes, new.keys]], axis=1)
        with sealed_folder(target, {}) as (scratch, _):
            (scratch / _GRAPH).write_bytes(graph.save())
            np.save(scratch / _MEMBERS, np.ascontiguousarray(members[:, members[0].argsort()]))
        for folder in self._folder.glob("vectors-*"):
            if folder.name[:-12] != target.name[:-12] or folder.name < target.name:
                remove(folder)

    def _after(self, key: int) -> _Summaries:
        return _Summaries.of(self._store.summaries_after(key))
