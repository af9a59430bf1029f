"""A stored index: ranked search, and lookups that answer only when an entry's answer serves the query."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, overload

from treesim.analysis.saved import Definition, definition_of, restored, to_save
from treesim.analysis.toolkit import Toolkit
from treesim.config.presets import preset_names
from treesim.errors import InputError, LanguageUnavailableError
from treesim.jobs.arguments import Texts, given_texts, ready_texts, warn_about, warn_about_corpus
from treesim.jobs.search.candidates import Candidates
from treesim.jobs.search.encoding import Encoding, derive
from treesim.jobs.search.entry_arguments import (
    checked_ids,
    checked_limit,
    checked_namespace,
    checked_ttl,
    entries_to_add,
)
from treesim.jobs.search.finding import Finder
from treesim.jobs.search.lookup import Lookup
from treesim.jobs.search.schema import FORMAT_VERSION
from treesim.jobs.search.store import FILE_NAME, Id, NewEntry, Store
from treesim.judge.networks import require_verdicts
from treesim.parsing.parse import Text, checked
from treesim.results.hits import IndexHit, Nearest
from treesim.storage.atomic import sweep
from treesim.storage.sentence_cache import RecentSentences
from treesim.workers.pool import Workers

if TYPE_CHECKING:
    from treesim.api import Model

__all__ = ["Index", "IndexHit"]
T = TypeVar("T")


class AddedIds(list[Id]):
    replaced = 0  # how many of them the namespace had already
    evicted = 0  # how many entries went to keep the index within its limit


class Index:
    """Open the stored index in a folder, or create it. It is a context manager, and `len` counts its entries.

    Every entry is in one namespace, such as a tenant's, and no call gives or changes an entry of another.

    Args:
        folder: where it is kept.
        model: a name or a `Model`; left out, the one that the index was made with, or `default`.
        jobs: cores to use; 0 is all.
        max_entries: the most entries in all namespaces together; past it, the least recently used go. It is kept with
            the index, and 0 lifts it.

    Example:
        >>> index = treesim.Index("faq", max_entries=100_000)
    """

    def __init__(
        self,
        folder: str | Path,
        model: "str | Path | Model | None" = None,
        *,
        jobs: int = 0,
        max_entries: int | None = None,
    ) -> None:
        self.folder, self._workers, limit = Path(folder).expanduser(), Workers(jobs), checked_limit(max_entries)
        is_new = not (self.folder / FILE_NAME).exists()
        wanted = self._tools_for(model or "default") if model is not None or is_new else None
        self.folder.mkdir(parents=True, exist_ok=True)
        sweep(self.folder)
        self._store = Store(self.folder)
        try:
            self._tools = self._adopt(wanted, model or "default")
            self._limit_to(limit)
            self._store.tidy()
            self._encoding = Encoding(self._tools, self._store)
            with suppress(LanguageUnavailableError):  # entries can be counted and removed without it
                self._encoding.encoder()
        except BaseException:
            self._store.close()
            raise
        self._candidates = Candidates(self.folder, self._store)
        self._finder = Finder(self._encoding, self._store, self._candidates)
        self._lookup = Lookup(self._tools, self._store, self._finder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close its file.

        Example:
            >>> index.close()
        """
        self._store.tidy()
        self._store.close()

    def __len__(self) -> int:
        with self._store.transaction():
            return int(self._store.fact("count")) - self._store.expired()

    def add(
        self,
        texts: Texts,
        ids: Id | Iterable[Id] | None = None,
        payloads: Any = None,
        namespace: str = "",
        ttl: float | None = None,
    ) -> AddedIds:
        """Add entries, or replace those with the same ids: all or none.

        Args:
            texts: the entries' texts.
            ids: a string or an integer for each, unique within the namespace; without them, unused integers are taken.
            payloads: for each, anything that JSON holds. Give the phrasings of one question equal payloads.
            namespace: whose entries they are.
            ttl: the seconds after which they expire; left out, they last.

        Returns:
            The ids, in a list whose `replaced` says how many of them there were already, and whose `evicted` says how
            many entries went because of `max_entries`.

        Example:
            >>> index.add(["How do I reset my password?", "Where is my order?"], ["reset", "order"], payloads=[1, 2])
            ['reset', 'order']
            >>> index.add("Is the shop open today?", "open", "Until six.", namespace="acme", ttl=3600)
            ['open']
        """
        self._store.require_writable()
        namespace, ttl = checked_namespace(namespace), checked_ttl(ttl)
        given, names, stored = entries_to_add(texts, ids, payloads)
        warn_about(given, self._tools.settings)
        added = None
        while added is None:
            encoder = self._encoding.encoder_with(given)
            derived = list(derive(encoder, given))
            with self._changing():
                if self._encoding.is_current(encoder):
                    added = AddedIds(self._store.unused_ids(namespace, len(given)) if names is None else names)
                    entries = [NewEntry(*row, *more) for row, more in zip(zip(added, given, stored), derived)]
                    added.replaced = self._store.add(namespace, entries, ttl)
                    added.evicted = self._store.evict()
        return added

    def search(self, query: str, k: int = 10, min_score: float = 0, namespace: str = "") -> list[IndexHit]:
        """The most similar entries, with the scores that the model's `score` gives.

        Args:
            query: what to look for.
            k: how many hits to give.
            min_score: the lowest score of a hit.
            namespace: where to look.

        Returns:
            A list of [`IndexHit`](#indexhit), best first.

        Example:
            >>> [hit.id for hit in index.search("I forgot my password", k=1)]
            ['reset']
        """
        namespace = checked_namespace(namespace)
        if k < 1:
            raise InputError(f"k must be at least 1, not {k}.")
        if not (asked := checked(query, "query")):
            return []
        warn_about([asked], self._tools.settings)
        warn_about_corpus([asked], self._encoding.encoder().settings)
        self._store.tidy()
        return self._finder.search(asked, namespace, k, min_score)

    @overload
    def lookup(self, query: str, namespace: str = "") -> IndexHit | None: ...  # type: ignore[overload-overlap]
    @overload
    def lookup(self, query: Iterable[Text], namespace: str = "") -> list[IndexHit | None]: ...
    def lookup(self, query: Texts, namespace: str = "") -> IndexHit | list[IndexHit | None] | None:
        """The entry whose answer serves the query, unless one with another payload fits about as well.

        Args:
            query: what to look for, or a list of such texts.
            namespace: where to look.

        Returns:
            An [`IndexHit`](#indexhit), or `None`; for a list, one of these for each text.

        Example:
            >>> index.lookup("How can I reset my password?").payload
            1
            >>> index.lookup("How can I reset my password?", namespace="acme") is None
            True
        """
        return self._ask(self._lookup.hits, query, namespace)

    @overload
    def nearest(self, query: str, namespace: str = "") -> Nearest | None: ...  # type: ignore[overload-overlap]
    @overload
    def nearest(self, query: Iterable[Text], namespace: str = "") -> list[Nearest | None]: ...
    def nearest(self, query: Texts, namespace: str = "") -> Nearest | list[Nearest | None] | None:
        """The entry that fits the query best, with its verdict, whether or not `lookup` would give it.

        Args:
            query: what to look for, or a list of such texts.
            namespace: where to look.

        Returns:
            A [`Nearest`](#nearest), or `None` if the query or the namespace is empty; for a list, one of these for each
            text.

        Example:
            >>> found = index.nearest("How do I reset my router?")
            >>> found.id, found.is_hit
            ('reset', False)
        """
        return self._ask(self._lookup.nearest, query, namespace)

    def remove(self, ids: Id | Iterable[Id], namespace: str = "") -> int:
        """Remove entries.

        Args:
            ids: one id, or several.
            namespace: whose entries they are.

        Returns:
            How many of them there were.

        Example:
            >>> index.remove(["order", "open", "unknown"])
            1
        """
        with self._changing():
            return self._store.remove(checked_namespace(namespace), checked_ids(ids))

    def namespaces(self) -> dict[str, int]:
        """The namespaces that have entries.

        Returns:
            The number of entries for each name. That of the default namespace is empty.

        Example:
            >>> index.namespaces()
            {'': 1, 'acme': 1}
        """
        with self._store.transaction():
            return self._store.namespaces()

    def clear(self, namespace: str | Iterable[str] = "") -> int:
        """Remove every entry of a namespace.

        Args:
            namespace: one name, or several; `index.clear(index.namespaces())` empties the index.

        Returns:
            How many entries there were.

        Example:
            >>> index.clear("acme"), len(index)
            (1, 1)
        """
        names = namespace if isinstance(namespace, Iterable) and not isinstance(namespace, str) else [namespace]
        with self._changing():
            return self._store.clear(list(map(checked_namespace, names)))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._store.require_writable()
        with self._store.changing():
            yield
        with self._store.transaction():
            self._candidates.refresh()

    def _ask(self, answer: Callable[[Sequence[Text], str], list[T]], query: Texts, namespace: str) -> T | list[T]:
        require_verdicts(self._tools.settings)
        is_one = isinstance(query, Text) or not isinstance(query, Iterable)
        asked = given_texts([query] if is_one else query, "query")  # type: ignore[list-item]
        ready = ready_texts(asked, "query")
        warn_about(ready, self._tools.settings)
        warn_about_corpus(ready, self._encoding.encoder().settings)
        found = answer(asked, checked_namespace(namespace))
        self._store.tidy()
        return found[0] if is_one else found

    def _limit_to(self, limit: int | None) -> None:
        with self._store.transaction():
            if limit in (None, self._store.fact("max_entries")) or self._store.is_read_only:
                return
        with self._store.changing():
            self._store.record(max_entries=limit)
            self._store.evict()

    def _tools_for(self, model: "str | Path | Model") -> Toolkit:
        """An index keeps its own analyses, so it puts nothing in the sentence cache on disk."""
        if isinstance(model, str | Path):
            settings, statistics, tags, _ = definition_of(model, {})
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
            saved = to_save(new, self.folder)
            with self._store.transaction(writes=True):
                if not self._store.facts():
                    self._store.create(preset=preset, model=saved)
                facts = self._store.facts()
        if facts["format_version"] > FORMAT_VERSION:
            raise InputError(f"{self.folder} has format version {facts['format_version']}. Upgrade treesim to open it.")
        if facts["format_version"] < FORMAT_VERSION:
            self._store.upgrade()
        settings, statistics, tags, _ = restored(facts["model"], self.folder)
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


def recorded_model(folder: str | Path) -> Definition | None:
    """The model that the index in this folder was made with, if there is an index."""
    folder = Path(folder).expanduser()
    if not (folder / FILE_NAME).exists():
        return None
    with closing(Store(folder)) as store, store.transaction():
        facts = store.facts()
    return restored(facts["model"], folder) if facts else None


def _scoring(tools: Toolkit) -> tuple[object, ...]:
    """A model that is held to English is still the same model."""
    settings = tools.pinned_settings().changed(language=tools.settings.language_code)
    return settings.in_effect(), tools.trees.corpus_statistics(), tools.trees.tag_vectors
