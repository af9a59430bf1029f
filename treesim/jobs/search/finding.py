"""Queries of a stored index: its candidates, ranked from what is stored, and then scored or checked exactly."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from treesim.analysis.toolkit import Toolkit
from treesim.jobs.check import check_pairs
from treesim.jobs.score import score_pairs, scorer
from treesim.jobs.search.candidates import Candidates
from treesim.jobs.search.neighbours import coded
from treesim.jobs.search.packing import unpack
from treesim.jobs.search.ranking import rerank
from treesim.jobs.search.store import Entry, Id, Store
from treesim.kernels.corpus import Corpus
from treesim.kernels.protocol import kernel_of
from treesim.messages import notify, progress
from treesim.parsing.parse import Parse, Text, checked
from treesim.parsing.reading import Reading
from treesim.settings import Settings

_CANDIDATES, _CANDIDATES_PER_HIT, _RESCORED_BESIDES = 400, 20, 5
# An entry that means the same is among the very nearest, so few will do.
_LOOKUP_CANDIDATES, _CHECKED, _WORTH_CHECKING = 20, 3, 0.55
_QUERIES_AT_ONCE = 64


@dataclass(frozen=True)
class IndexHit:
    id: Id
    text: str
    payload: Any
    score: float

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class _Ranked(NamedTuple):
    entry: Entry
    parse: Parse
    rough_score: float

    def hit(self, score: float) -> IndexHit:
        return IndexHit(self.entry.id, self.entry.text, json.loads(self.entry.payload), score)


def _is_rankable(settings: Settings) -> bool:
    """Whether what is stored of an entry gives nearly its score."""
    return settings.kernel_entry.has_penalties or not (settings.judge or settings.kernel_entry.fixed)


class Finder:
    def __init__(self, tools: Toolkit, store: Store, candidates: Candidates) -> None:
        self._tools, self._store, self._candidates = tools, store, candidates

    def search(self, query: Text, k: int, min_score: float) -> list[IndexHit]:
        queries = self._tools.reader.parse([query])
        (ranked,) = self._rank(queries, max(_CANDIDATES, _CANDIDATES_PER_HIT * k), copies=k)
        rescored = k + max(_RESCORED_BESIDES, 0 if _is_rankable(self._tools.settings) else 5 * k)
        best = sorted(ranked[:rescored], key=lambda each: each.entry.key)
        scores = score_pairs(self._tools, queries * len(best), [each.parse for each in best])
        hits = sorted(map(_Ranked.hit, best, scores.tolist()), key=lambda hit: -hit.score)
        return [hit for hit in hits[:k] if hit.score >= min_score]

    def lookup(self, queries: Sequence[Text]) -> list[IndexHit | None]:
        starts = progress("Lookups", None, "batch", range(0, len(queries), _QUERIES_AT_ONCE))
        return [hit for start in starts for hit in self._look_up(queries[start : start + _QUERIES_AT_ONCE])]

    def _look_up(self, texts: Sequence[Text]) -> list[IndexHit | None]:
        tools = self._tools
        queries = tools.reader.parse(texts)
        tried = [
            (row, each)
            for row, ranked in enumerate(self._rank(queries, _LOOKUP_CANDIDATES, copies=1))
            for each in ranked[:_CHECKED]
            if each.rough_score >= _WORTH_CHECKING
        ]
        verdicts = check_pairs(tools, [queries[row] for row, _ in tried], [each.parse for _, each in tried])
        same: dict[int, _Ranked] = {}
        for verdict, (row, each) in sorted(zip(verdicts, tried), key=lambda judged: -judged[0].probability):
            if verdict:
                same.setdefault(row, each)
        scores = score_pairs(tools, [queries[row] for row in same], [each.parse for each in same.values()])
        hits = {row: each.hit(score) for (row, each), score in zip(same.items(), scores.tolist())}
        return [hits.get(row) for row in range(len(queries))]

    def _rank(self, queries: Sequence[Parse], count: int, copies: int) -> list[list[_Ranked]]:
        """For each query about `count` entries, best first."""
        tools, settings = self._tools, self._tools.settings
        asked = Corpus.of(*tools.trees.build(list(map(Reading, queries))))
        summaries = coded(kernel_of(settings).summaries(asked))
        with self._store.transaction():
            found = [
                self._candidates.nearest(summary, count, copies) if query.words else []
                for query, summary in zip(queries, summaries)
            ]
        rankings: list[list[_Ranked]] = [[] for _ in queries]
        if entries := [entry for each in found for entry in each]:
            parses, corpus = self._analyses(entries)
            rough = settings.changed(entailment=0) if _is_rankable(settings) else settings.changed(kernel="average")
            block = np.repeat(np.arange(len(queries)), list(map(len, found))), np.arange(len(entries))
            for row, ranking in rerank(asked, corpus, [block], scorer(tools, rough, queries, parses)):
                rankings[row] = [_Ranked(entries[place], parses[place], score) for place, score in ranking]
        return rankings

    def _analyses(self, entries: Sequence[Entry]) -> tuple[list[Parse], Corpus]:
        try:
            parses, embedding = unpack([entry.analysis or b"" for entry in entries])
        except zlib.error:
            notify(f"Part of {self._store.path.parent} is damaged; analysing those entries again.")
            parses, embedding = self._tools.reader.parse([checked(entry.text, "a text") for entry in entries]), None
            if not self._store.is_read_only:
                with self._store.transaction(writes=True):
                    self._store.record(analysis="")  # so that all are, when it is next opened
        return parses, Corpus.of(*self._tools.trees.build(list(map(Reading, parses)), embedding))
