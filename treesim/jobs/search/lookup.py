"""Which entry answers a query: the judge chooses among the nearest few, and a tie between two answers is a miss."""

import json
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from treesim.analysis.toolkit import Toolkit
from treesim.common.notices import progress
from treesim.errors import LanguageUnavailableError, PartialResultsError
from treesim.jobs.check import serves
from treesim.jobs.routing import picked
from treesim.jobs.score import score_pairs
from treesim.jobs.search.finding import Finder, Ranked, hit_of, reuse_readings
from treesim.jobs.search.memory import QueryCache, fingerprint
from treesim.jobs.search.store import Entry, Store
from treesim.parsing.parse import Text, checked, plain
from treesim.results.hits import IndexHit, Nearest
from treesim.results.verdict import DIFFERENT, Verdict

T = TypeVar("T")
_CANDIDATES, JUDGED = 20, 3
TIE = 0.1  # two probabilities that differ by less are about equal
_QUERIES_AT_ONCE = 32


class Choice(NamedTuple):
    """Among a query's candidates, by their keys."""

    key: int
    probability: float
    is_hit: bool
    rival: int | None  # the entry with another payload that fits about as well


class _Outcome(NamedTuple):
    query: Text
    entry: Entry
    rival: Entry | None
    choice: Choice


def choose(entries: Sequence[Entry], verdicts: Sequence[Verdict]) -> Choice:
    """Of entries in the order of their nearness, which decides if the judge turns them all down."""
    judged = list(zip(entries, verdicts))
    if all(verdict.label == DIFFERENT for verdict in verdicts):
        return Choice(entries[0].key, verdicts[0].probability, False, None)
    best, verdict = max(judged, key=lambda each: each[1].probability)
    close = (entry for entry, other in judged if verdict.probability - other.probability < TIE)
    rival = next((entry.key for entry in close if _answer(entry) != _answer(best)), None)
    return Choice(best.key, verdict.probability, bool(verdict) and rival is None, rival)


def _answer(entry: Entry) -> str:
    return json.dumps(json.loads(entry.payload), sort_keys=True)


def _worth_judging(query: Text, ranked: Sequence[Ranked]) -> list[Ranked]:
    """No other entry fits as well as one with the query's very words."""
    return [each for each in ranked if checked(each.entry.text, "a text") == plain(query)] or list(ranked[:JUDGED])


class Lookup:
    """`tools` judge each pair in its own language, whichever encoder the index has."""

    def __init__(self, tools: Toolkit, store: Store, finder: Finder) -> None:
        self._tools, self._store, self._finder = tools, store, finder
        # The candidates' keys are part of what is remembered, so a choice never outlives a change to them.
        self._choices, self._scores = QueryCache[Choice](), QueryCache[float]()

    def hits(self, queries: Sequence[Text], namespace: str) -> list[IndexHit | None]:
        return self._for_each(queries, namespace, self._as_hits)

    def nearest(self, queries: Sequence[Text], namespace: str) -> list[Nearest | None]:
        return self._for_each(queries, namespace, self._as_nearest)

    def _for_each(
        self, queries: Sequence[Text], namespace: str, show: Callable[[Toolkit, list[_Outcome]], list[T | None]]
    ) -> list[T | None]:
        results: list[T | None] = [None] * len(queries)
        failures: dict[int, str] = {}

        def answer(rows: list[int]) -> None:
            try:
                encoder, outcomes = self._outcomes(picked(queries, rows), namespace)
                shown = show(encoder, list(outcomes.values()))
            except LanguageUnavailableError as error:
                if len(rows) == 1:
                    failures[rows[0]] = str(error)
                    return
                for row in rows:  # to learn which of them it is
                    answer([row])
                return
            for (place, outcome), result in zip(outcomes.items(), shown):
                results[rows[place]] = result if outcome.entry.is_alive else None  # judging takes time
            self._store.note_uses(outcome.entry.key for outcome in outcomes.values() if outcome.choice.is_hit)

        with self._store.transaction():
            has_entries = self._store.holds_more_than(0, namespace)
        asked = [row for row, query in enumerate(queries) if has_entries and plain(checked(query, "query"))]
        for start in progress("Lookups", None, "batch", range(0, len(asked), _QUERIES_AT_ONCE)):
            answer(asked[start : start + _QUERIES_AT_ONCE])
        if failures:
            raise PartialResultsError(results, failures)
        return results

    def _outcomes(self, given: Sequence[Text], namespace: str) -> tuple[Toolkit, dict[int, _Outcome]]:
        """For the position of each query that has candidates."""
        queries = [checked(query, "query") for query in given]
        encoder, found = self._finder.candidates(queries, namespace, _CANDIDATES, copies=JUDGED, by_payload=True)
        rows = [row for row, entries in enumerate(found) if entries]
        keys = [(fingerprint(queries[row]), *(entry.key for entry in found[row])) for row in rows]

        def judge(places: list[int]) -> list[Choice]:
            unknown = picked(rows, places)
            return self._judge(encoder, picked(queries, unknown), picked(found, unknown))

        outcomes = {}
        for row, choice in zip(rows, self._choices.through(keys, judge)):
            by_key: dict[int | None, Entry] = {entry.key: entry for entry in found[row]}
            outcomes[row] = _Outcome(given[row], by_key[choice.key], by_key.get(choice.rival), choice)
        return encoder, outcomes

    def _judge(self, encoder: Toolkit, queries: Sequence[Text], found: Sequence[list[Entry]]) -> list[Choice]:
        tried = list(map(_worth_judging, queries, self._finder.rank(encoder, queries, found)))
        every = [each for chosen in tried for each in chosen]
        reuse_readings(encoder, every)
        asked = [query for query, chosen in zip(queries, tried) for _ in chosen]
        verdicts = iter(serves(self._tools, [each.entry.text for each in every], asked))
        return [choose([each.entry for each in chosen], list(islice(verdicts, len(chosen)))) for chosen in tried]

    def _scores_of(self, encoder: Toolkit, outcomes: Sequence[_Outcome]) -> list[float]:
        queries = [checked(outcome.query, "query") for outcome in outcomes]

        def score(rows: list[int]) -> list[float]:
            texts = [checked(outcomes[row].entry.text, "a text") for row in rows]
            return list(map(float, score_pairs(encoder, picked(queries, rows), texts)))

        keys = [(encoder.is_sibling, fingerprint(query), each.entry.key) for query, each in zip(queries, outcomes)]
        return self._scores.through(keys, score)

    def _as_hits(self, encoder: Toolkit, outcomes: list[_Outcome]) -> list[IndexHit | None]:
        scores = iter(self._scores_of(encoder, [outcome for outcome in outcomes if outcome.choice.is_hit]))
        return [
            hit_of(entry, next(scores), choice.probability) if choice.is_hit else None
            for _, entry, _, choice in outcomes
        ]

    def _as_nearest(self, encoder: Toolkit, outcomes: list[_Outcome]) -> list[Nearest | None]:
        verdicts = serves(self._tools, [each.entry.text for each in outcomes], [each.query for each in outcomes])
        return [
            Nearest(entry.id, entry.text, json.loads(entry.payload), score, verdict, rival and rival.id)
            for (_, entry, rival, _), score, verdict in zip(outcomes, self._scores_of(encoder, outcomes), verdicts)
        ]
