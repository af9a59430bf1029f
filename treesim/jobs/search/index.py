"""A stored index: ranked search, and lookups that answer only when the meaning is the same."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from treesim.analysis.saved import definition_of, restored, to_save
from treesim.analysis.toolkit import Analyser
from treesim.config import preset_names
from treesim.datasets.dataset import SHARD_PAIRS
from treesim.errors import InputError
from treesim.jobs.arguments import Texts, given_texts, warn_about
from treesim.jobs.check import check_pairs
from treesim.jobs.search.candidates import Candidates
from treesim.jobs.search.neighbours import coded
from treesim.jobs.search.packing import pack, unpack
from treesim.jobs.search.store import FILE_NAME, FORMAT_VERSION, Entry, Id, Store
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.protocol import kernel_of, score
from treesim.meaning.models import require_roles
from treesim.messages import notify, progress
from treesim.parsing.parse import Parse, Text, checked, plain
from treesim.storage.atomic import sweep
from treesim.workers.pool import Workers

if TYPE_CHECKING:
    from treesim.api import Model

_CANDIDATES, _CANDIDATES_PER_HIT, _RESCORED_BESIDES = 400, 20, 5
_CHECKED, _WORTH_CHECKING = 3, 0.5


@dataclass(frozen=True)
class IndexHit:
    id: Id
    text: str
    payload: Any
    score: float

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Index:
    """Opens the index in `folder`, or creates it. `model` defaults to the one it was made with, or `default`."""

    def __init__(self, folder: str | Path, model: "str | Path | Model | None" = None, *, jobs: int = 0) -> None:
        self.folder, self._workers = Path(folder).expanduser(), Workers(jobs)
        is_new = not (self.folder / FILE_NAME).exists()
        wanted = self._analyser_for(model or "default") if model is not None or is_new else None
        self.folder.mkdir(parents=True, exist_ok=True)
        sweep(self.folder)
        self._store = Store(self.folder)
        try:
            self._analyser = self._adopt(wanted, model or "default")
            self._rederive_if_stale()
        except BaseException:
            self.close()
            raise
        self._candidates = Candidates(self.folder, self._store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def __len__(self) -> int:
        with self._store.transaction():
            return int(self._store.fact("count"))

    def add(self, texts: Texts, ids: Id | Iterable[Id] | None = None, payloads: Any = None) -> list[Id]:
        """Add entries, or replace those with the same ids: all or none. Returns the ids, which default to 0, 1, …"""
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
        warn_about(given, self._analyser.settings)
        derived = list(self._derive(given))
        with self._store.transaction(writes=True):
            names = self._store.unused_ids(len(given)) if names is None else names
            self._store.add([(*row, *own) for row, own in zip(zip(names, given, stored), derived)])
        with self._store.transaction():
            self._candidates.refresh()
        return names

    def remove(self, ids: Id | Iterable[Id]) -> int:
        """Returns how many of them there were."""
        with self._store.transaction(writes=True):
            return self._store.remove(_ids(ids))

    def search(self, query: str, k: int = 10, min_score: float = 0) -> list[IndexHit]:
        """The `k` most similar entries, best first, with the scores that the model's `score` gives."""
        if k < 1:
            raise InputError(f"k must be at least 1, not {k}.")
        return self._ranked(query, k, min_score, max(_CANDIDATES, _CANDIDATES_PER_HIT * k))

    def _ranked(self, query: str, k: int, min_score: float, count: int) -> list[IndexHit]:
        """The best `k` of `count` candidates."""
        if not (asked := checked(query, "query")):
            return []
        analyser, settings = self._analyser, self._analyser.settings
        warn_about([asked], settings)
        (parse,) = analyser.parse([asked])
        own = Corpus.of(*analyser.analyse([parse]))
        with self._store.transaction():
            entries = self._candidates.nearest(coded(kernel_of(settings).summaries(own))[0], count)
        if not entries:
            return []
        parses, corpus = self._analyses(entries)
        pairs = Pairs(own, np.zeros(len(entries), np.int64), corpus, np.arange(len(entries)))
        is_rankable = settings.kernel_entry.has_penalties or not (settings.judge or settings.kernel_entry.fixed)
        rough = settings.changed(entailment=0) if is_rankable else settings.changed(kernel="average")
        best = np.sort(
            np.argsort(-score(pairs, rough), kind="stable")[: k + max(_RESCORED_BESIDES, 0 if is_rankable else 5 * k)]
        )
        scores = analyser.score([parse] * len(best), [parses[place] for place in best])
        ranked = sorted(zip(scores.tolist(), (entries[place] for place in best)), key=lambda hit: -hit[0])[:k]
        return [IndexHit(e.id, e.text, json.loads(e.payload), value) for value, e in ranked if value >= min_score]

    def lookup(self, query: str) -> IndexHit | None:
        """The entry that `check` calls the same, or None."""
        require_roles(self._analyser.settings)
        # An entry that means the same is among the very nearest, so few candidates will do.
        hits = self._ranked(query, _CHECKED, _WORTH_CHECKING, _CANDIDATES_PER_HIT * _CHECKED)
        verdicts = check_pairs(self._analyser, [query] * len(hits), [hit.text for hit in hits])
        same = [(verdict.probability, hit) for verdict, hit in zip(verdicts, hits) if verdict]
        return max(same, key=lambda found: found[0])[1] if same else None

    def _analyser_for(self, model: "str | Path | Model") -> Analyser:
        """An index keeps its own analyses, so it puts nothing in the sentence cache."""
        if isinstance(model, str | Path):
            settings, statistics, tags = definition_of(model, {})
        else:
            settings, statistics, tags = model.settings, model.analyser.statistics, model.analyser.tag_vectors
        return Analyser(settings, self._workers, statistics, tags, cache=False)

    def _adopt(self, wanted: Analyser | None, model: object) -> Analyser:
        """The analyser of the recorded model, which is recorded now if the index is new."""
        preset = model if model in preset_names() else ""
        with self._store.transaction():
            facts = self._store.facts()
        if not facts:
            new = wanted or self._analyser_for("default")
            saved = to_save(new)
            with self._store.transaction(writes=True):
                if not self._store.facts():
                    self._store.create(preset=preset, model=saved, analysis="")
                facts = self._store.facts()
        if facts["format_version"] > FORMAT_VERSION:
            raise InputError(f"{self.folder} has format version {facts['format_version']}. Upgrade treesim to open it.")
        settings, statistics, tags = restored(facts["model"], str(self.folder))
        recorded = Analyser(settings, self._workers, statistics, tags, cache=False)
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
        key = self._analyser.key()
        with self._store.transaction():
            if self._store.fact("analysis") == key:
                return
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
            parses = self._analyser.parse([checked(text, "a text") for text in texts[start : start + SHARD_PAIRS]])
            forest, embedding = self._analyser.analyse(parses)
            summaries = coded(kernel_of(self._analyser.settings).summaries(Corpus.of(forest, embedding)))
            yield from ((summaries[row].tobytes(), pack(parse, embedding, row)) for row, parse in enumerate(parses))

    def _analyses(self, entries: Sequence[Entry]) -> tuple[list[Parse], Corpus]:
        try:
            parses, embedding = unpack([entry.analysis or b"" for entry in entries])
        except zlib.error:
            notify(f"Part of {self.folder} is damaged; analysing those entries again.")
            parses, embedding = self._analyser.parse([checked(entry.text, "a text") for entry in entries]), None
            with self._store.transaction(writes=True):
                self._store.record(analysis="")  # so that all are, when it is next opened
        return parses, Corpus.of(*self._analyser.analyse(parses, embedding))


def _scoring(analyser: Analyser) -> tuple[object, ...]:
    return analyser.pinned_settings().in_effect(), analyser.own_statistics(), analyser.tag_vectors


def _ids(ids: Id | Iterable[Id]) -> list[Id]:
    found = [
        own.item() if isinstance(own, np.generic) else own
        for own in ([ids] if isinstance(ids, str) or not isinstance(ids, Iterable) else ids)
    ]
    for own in found:
        if not isinstance(own, str) and not (type(own) is int and abs(own) < 2**63):
            raise InputError(f"An id is a string or a whole number of up to 18 digits, not {own!r:.40}.")
    return found


def _payloads(payloads: Any, count: int) -> list[str]:
    given = [None] * count if payloads is None else [] if isinstance(payloads, str | dict) else list(payloads)
    if len(given) != count:
        raise InputError(f"Give a list with one payload for each of the {count} texts.")
    try:
        return [json.dumps(payload) for payload in given]
    except (TypeError, ValueError) as error:
        raise InputError(f"A payload must be something that JSON can hold ({error}).") from error
