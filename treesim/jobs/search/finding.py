"""A query's candidates in a stored index, ranked from what is stored. For a search, the best are scored exactly."""

import json
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treesim.analysis.toolkit import Toolkit
from treesim.common.notices import notify
from treesim.config.settings import Settings
from treesim.jobs.routing import picked, require_models
from treesim.jobs.score import score_pairs, scorer
from treesim.jobs.search.candidates import Candidates
from treesim.jobs.search.encoding import Encoding
from treesim.jobs.search.memory import QueryCache, fingerprint
from treesim.jobs.search.neighbours import Codes, coded
from treesim.jobs.search.packing import unpack
from treesim.jobs.search.ranking import rerank
from treesim.jobs.search.store import Entry, Store
from treesim.kernels.corpus import Corpus
from treesim.kernels.protocol import kernel_of
from treesim.parsing.parse import Text, checked
from treesim.parsing.reading import Reading
from treesim.results.hits import IndexHit

_CANDIDATES, _CANDIDATES_PER_HIT, _RESCORED_BESIDES = 400, 20, 5


class Ranked(NamedTuple):
    entry: Entry
    reading: Reading
    rough_score: float


def hit_of(entry: Entry, score: float, probability: float | None = None) -> IndexHit:
    return IndexHit(entry.id, entry.text, json.loads(entry.payload), score, probability)


def reuse_readings(encoder: Toolkit, chosen: Sequence[Ranked]) -> None:
    """So that these entries are not parsed and read again when they are scored or judged."""
    for each in chosen:
        encoder.reader.remember(checked(each.entry.text, "a text"), each.reading)


def _is_rankable(settings: Settings) -> bool:
    """Whether what is stored of an entry gives nearly its score."""
    return settings.kernel_entry.has_penalties or not (settings.scoring_network or settings.kernel_entry.fixed)


def _corpus_of(encoder: Toolkit, queries: Sequence[Text]) -> Corpus:
    return Corpus.of(*encoder.trees.build(encoder.reader.read(queries)))


class Finder:
    def __init__(self, encoding: Encoding, store: Store, candidates: Candidates) -> None:
        self._encoding, self._store, self._candidates = encoding, store, candidates
        self._summaries = QueryCache[Codes]()

    def search(self, query: Text, namespace: str, k: int, min_score: float) -> list[IndexHit]:
        encoder, found = self.candidates([query], namespace, max(_CANDIDATES, _CANDIDATES_PER_HIT * k), copies=k)
        (ranked,) = self.rank(encoder, [query], found)
        rescored = k + max(_RESCORED_BESIDES, 0 if _is_rankable(encoder.settings) else 5 * k)
        reuse_readings(encoder, ranked[:rescored])
        best = sorted(each.entry for each in ranked[:rescored])
        scores = score_pairs(encoder, [query] * len(best), [checked(entry.text, "a text") for entry in best])
        hits = [hit_of(entry, score) for entry, score in zip(best, scores.tolist()) if entry.is_alive]
        return [hit for hit in sorted(hits, key=lambda hit: -hit.score)[:k] if hit.score >= min_score]

    def candidates(
        self, queries: Sequence[Text], namespace: str, count: int, copies: int, by_payload: bool = False
    ) -> tuple[Toolkit, list[list[Entry]]]:
        """The index's encoder, and for each query about `count` texts, with copies as in `Store.entries`."""
        while True:
            encoder = self._encoding.encoder()
            summaries = self._summaries_of(encoder, queries)
            with self._store.transaction():
                if self._encoding.is_current(encoder):
                    nearest = self._candidates.nearest
                    return encoder, [nearest(summary, namespace, count, copies, by_payload) for summary in summaries]

    def _summaries_of(self, encoder: Toolkit, queries: Sequence[Text]) -> list[Codes]:
        def summarise(rows: list[int]) -> list[Codes]:
            asked = picked(queries, rows)
            corpus = _corpus_of(require_models(encoder, asked), asked)
            return [code.copy() for code in coded(kernel_of(encoder.settings).summaries(corpus))]

        return self._summaries.through([(encoder.is_sibling, fingerprint(query)) for query in queries], summarise)

    def rank(self, encoder: Toolkit, queries: Sequence[Text], found: Sequence[list[Entry]]) -> list[list[Ranked]]:
        """Each query's candidates, best first."""
        settings, rankings = encoder.settings, [list[Ranked]() for _ in queries]
        if entries := [entry for each in found for entry in each]:
            readings, corpus = self._analyses(encoder, entries)
            rough = settings.changed(entailment=0) if _is_rankable(settings) else settings.changed(kernel="average")
            score = scorer(encoder, rough, queries, [reading.parse for reading in readings])
            block = np.repeat(np.arange(len(queries)), list(map(len, found))), np.arange(len(entries))
            for row, ranking in rerank(_corpus_of(encoder, queries), corpus, [block], score):
                rankings[row] = [Ranked(entries[place], readings[place], value) for place, value in ranking]
        return rankings

    def _analyses(self, encoder: Toolkit, entries: Sequence[Entry]) -> tuple[list[Reading], Corpus]:
        try:
            parses, embedding = unpack([entry.analysis or b"" for entry in entries])
        except zlib.error:
            notify(f"Part of {self._store.path.parent} is damaged; analysing those entries again.")
            parses, embedding = encoder.reader.parse([checked(entry.text, "a text") for entry in entries]), None
            if not self._store.is_read_only:
                with self._store.transaction(writes=True):
                    self._store.record(analysis="")  # so that all are, when it is next opened
        readings = list(map(Reading, parses))
        return readings, Corpus.of(*encoder.trees.build(readings, embedding))
