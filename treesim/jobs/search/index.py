"""A stored index: ranked search, and lookups that answer only when the meaning is the same."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np

from treesim.analysis.saved import definition_of, restored, to_save
from treesim.analysis.toolkit import Toolkit
from treesim.config import preset_names
from treesim.datasets.dataset import SHARD_PAIRS
from treesim.errors import InputError
from treesim.jobs.arguments import Texts, given_texts, ready_texts, warn_about
from treesim.jobs.search.candidates import Candidates
from treesim.jobs.search.finding import Finder, IndexHit
from treesim.jobs.search.neighbours import coded
from treesim.jobs.search.packing import pack
from treesim.jobs.search.store import FILE_NAME, FORMAT_VERSION, Id, Store
from treesim.kernels.corpus import Corpus
from treesim.kernels.protocol import kernel_of
from treesim.meaning.models import require_verdicts
from treesim.messages import notify, progress
from treesim.parsing.parse import Text, checked, plain
from treesim.parsing.reading import Reading
from treesim.storage.atomic import sweep
from treesim.storage.sentence_cache import RecentSentences
from treesim.workers.pool import Workers

if TYPE_CHECKING:
    from treesim.api import Model

__all__ = ["Index", "IndexHit"]


class AddedIds(list[Id]):
    replaced = 0  # how many of them the index had already


class Index:
    """Open the stored index in a folder, or create it. It is a context manager, and `len` counts its entries.

    Args:
        folder: where it is kept.
        model: a name or a `Model`; left out, the one that the index was made with, or `default`.
        jobs: cores to use; 0 is all.

    Example:
        >>> index = treesim.Index("faq")
    """

    def __init__(self, folder: str | Path, model: "str | Path | Model | None" = None, *, jobs: int = 0) -> None:
        self.folder, self._workers = Path(folder).expanduser(), Workers(jobs)
        is_new = not (self.folder / FILE_NAME).exists()
        wanted = self._tools_for(model or "default") if model is not None or is_new else None
        self.folder.mkdir(parents=True, exist_ok=True)
        sweep(self.folder)
        self._store = Store(self.folder)
        try:
            self._tools = self._adopt(wanted, model or "default")
            self._rederive_if_stale()
        except BaseException:
            self.close()
            raise
        self._candidates = Candidates(self.folder, self._store)
        self._finder = Finder(self._tools, self._store, self._candidates)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close its file.

        Example:
            >>> index.close()
        """
        self._store.close()

    def __len__(self) -> int:
        with self._store.transaction():
            return int(self._store.fact("count"))

    def add(self, texts: Texts, ids: Id | Iterable[Id] | None = None, payloads: Any = None) -> AddedIds:
        """Add entries, or replace those with the same ids: all or none.

        Args:
            texts: the entries' texts.
            ids: a string or an integer for each; without them, unused integers are taken.
            payloads: for each, anything that JSON holds.

        Returns:
            The ids, in a list whose `replaced` says how many of them the index had already.

        Example:
            >>> index.add(["How do I reset my password?", "Where is my order?"], ["reset", "order"], payloads=[1, 2])
            ['reset', 'order']
        """
        self._store.require_writable()
        given = [plain(text) for text in given_texts(texts, "texts")]
        if isinstance(texts, Text) and payloads is not None and not (isinstance(payloads, list) and len(payloads) == 1):
            payloads = [payloads]
        names, stored = None if ids is None else _ids(ids), _payloads(payloads, len(given))
        if names is not None and (len(names) != len(given) or len(set(names)) != len(names)):
            raise InputError(
                f"Give one id for each text, none twice: there are {len(set(names))} for {len(given)} texts."
            )
        if blank := [place for place, text in enumerate(given) if not checked(text, "a text")]:
            raise InputError(f"texts[{blank[0]}] is empty, and could never be found. Leave it out.")
        warn_about(given, self._tools.settings)
        derived = list(self._derive(given))
        with self._store.transaction(writes=True):
            added = AddedIds(self._store.unused_ids(len(given)) if names is None else names)
            added.replaced = self._store.add([(*row, *more) for row, more in zip(zip(added, given, stored), derived)])
        if added.replaced:
            self._store.wipe_log()
        with self._store.transaction():
            self._candidates.refresh()
        return added

    def remove(self, ids: Id | Iterable[Id]) -> int:
        """Remove entries.

        Args:
            ids: one id, or several.

        Returns:
            How many of them there were.

        Example:
            >>> index.remove(["order", "unknown"]), len(index)
            (1, 1)
        """
        self._store.require_writable()
        with self._store.transaction(writes=True):
            removed = self._store.remove(_ids(ids))
        if removed:
            self._store.wipe_log()
        return removed

    def search(self, query: str, k: int = 10, min_score: float = 0) -> list[IndexHit]:
        """The most similar entries, with the scores that the model's `score` gives.

        Args:
            query: what to look for.
            k: how many hits to give.
            min_score: the lowest score of a hit.

        Returns:
            Hits, best first, each with `id`, `text`, `payload` and `score`.

        Example:
            >>> [hit.id for hit in index.search("I forgot my password", k=1)]
            ['reset']
        """
        if k < 1:
            raise InputError(f"k must be at least 1, not {k}.")
        if not (asked := checked(query, "query")):
            return []
        warn_about([asked], self._tools.settings)
        return self._finder.search(asked, k, min_score)

    @overload
    def lookup(self, query: str) -> IndexHit | None: ...  # type: ignore[overload-overlap]
    @overload
    def lookup(self, query: Iterable[Text]) -> list[IndexHit | None]: ...
    def lookup(self, query: Texts) -> IndexHit | list[IndexHit | None] | None:
        """The entry that `check` calls the same.

        Args:
            query: what to look for, or a list of such texts.

        Returns:
            A hit, or `None`; for a list, one of these for each text.

        Example:
            >>> index.lookup("How can I reset my password?").payload
            1
        """
        require_verdicts(self._tools.settings, "check")
        is_one = isinstance(query, Text) or not isinstance(query, Iterable)
        asked = [checked(query, "query")] if is_one else ready_texts(query, "query")
        warn_about(asked, self._tools.settings)
        hits = self._finder.lookup(asked)
        return hits[0] if is_one else hits

    def _tools_for(self, model: "str | Path | Model") -> Toolkit:
        """An index keeps its own analyses, so it puts nothing in the sentence cache on disk."""
        if isinstance(model, str | Path):
            settings, statistics, tags = definition_of(model, {})
        else:
            settings, statistics, tags = model.settings, model.tools.trees.statistics, model.tools.trees.tag_vectors
        return Toolkit(settings, self._workers, statistics, tags, RecentSentences())

    def _adopt(self, wanted: Toolkit | None, model: object) -> Toolkit:
        """The toolkit of the recorded model, which is recorded now if the index is new."""
        preset = model if model in preset_names() else ""
        with self._store.transaction():
            facts = self._store.facts()
        if not facts:
            new = wanted or self._tools_for("default")
            saved = to_save(new)
            with self._store.transaction(writes=True):
                if not self._store.facts():
                    self._store.create(preset=preset, model=saved, analysis="")
                facts = self._store.facts()
        if facts["format_version"] > FORMAT_VERSION:
            raise InputError(f"{self.folder} has format version {facts['format_version']}. Upgrade treesim to open it.")
        settings, statistics, tags = restored(facts["model"], str(self.folder))
        recorded = Toolkit(settings, self._workers, statistics, tags, RecentSentences())
        # A preset that a later release has tuned again is still the same model.
        if wanted is None or (preset and preset == facts["preset"]):
            return recorded
        if _scoring(wanted) != _scoring(recorded):
            made_with = f"the model {facts['preset']!r}" if facts["preset"] else "other settings"
            raise InputError(
                f"{self.folder} was made with {made_with}. Open it without naming a model, or use another folder."
            )
        return wanted  # whose thresholds may have been calibrated since

    def _rederive_if_stale(self) -> None:
        key = self._tools.key()
        with self._store.transaction():
            if self._store.fact("analysis") == key:
                return
        if self._store.is_read_only:
            self._store.go_on_in_memory()
        with self._store.transaction(writes=True):
            if self._store.fact("analysis") != key:
                if entries := self._store.texts():
                    notify(
                        f"Analysing the {len(entries):,} entries of {self.folder} again, as a stage or model is newer."
                    )
                for (row, _), derived in zip(entries, self._derive([text for _, text in entries])):
                    self._store.derive(row, *derived)
                self._store.record(analysis=key)
                self._store.renew()

    def _derive(self, texts: Sequence[str]) -> Iterator[tuple[bytes, bytes]]:
        """Each text's summary and analysis."""
        for start in progress("Indexing", None, "shard", range(0, len(texts), SHARD_PAIRS)):
            parses = self._tools.reader.parse([checked(text, "a text") for text in texts[start : start + SHARD_PAIRS]])
            forest, embedding = self._tools.trees.build(list(map(Reading, parses)))
            summaries = coded(kernel_of(self._tools.settings).summaries(Corpus.of(forest, embedding)))
            yield from ((summaries[row].tobytes(), pack(parse, embedding, row)) for row, parse in enumerate(parses))


def _scoring(tools: Toolkit) -> tuple[object, ...]:
    return tools.pinned_settings().in_effect(), tools.trees.corpus_statistics(), tools.trees.tag_vectors


def _ids(ids: Id | Iterable[Id]) -> list[Id]:
    found = [
        id.item() if isinstance(id, np.generic) else id
        for id in ([ids] if isinstance(ids, str) or not isinstance(ids, Iterable) else ids)
    ]
    for id in found:
        if not isinstance(id, str) and not (type(id) is int and abs(id) < 2**63):
            raise InputError(f"An id is a string or a whole number of up to 18 digits, not {id!r:.40}.")
    return found


def _payloads(payloads: Any, count: int) -> list[str]:
    if payloads is None:
        return ["null"] * count
    given = list(payloads) if isinstance(payloads, Iterable) and not isinstance(payloads, str | dict) else []
    if len(given) != count:
        raise InputError(f"Give a list with one payload for each of the {count} texts.")
    try:
        return [json.dumps(payload) for payload in given]
    except (TypeError, ValueError) as error:
        raise InputError(f"A payload must be something that JSON can hold ({error}).") from error
