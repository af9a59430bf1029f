"""Keeping the first of each group of texts that mean the same.

A text is dropped only for one that is kept, never for another that was dropped, so a chain of small steps cannot join
different meanings.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from treesim.analysis.corpora import Corpora
from treesim.analysis.toolkit import Toolkit
from treesim.common.notices import progress
from treesim.errors import PartialResultsError
from treesim.jobs.check import check_pairs
from treesim.jobs.routing import corpus_tools
from treesim.jobs.score import in_own_language, scorer
from treesim.jobs.search.duplicates import check_threshold
from treesim.jobs.search.neighbours import add_to, coded, nearest_in, new_graph
from treesim.jobs.search.ranking import Block, rerank
from treesim.jobs.search.retrieval import DUPLICATE_SLACK
from treesim.kernels.corpus import Corpus
from treesim.kernels.leaves import Integers, Vectors
from treesim.kernels.protocol import Scorer, kernel_of
from treesim.parsing.parse import Text, distinct, plain

_BLOCK, _NEIGHBOURS = 512, 24
_WORTH_CHECKING, _CHECKED = 0.6, 3
# For pairs of texts and their scores: the probability of each that is the same, or None.
Judge = Callable[[Sequence[tuple[int, int, float]]], list[float | None]]


@dataclass(frozen=True)
class Deduplication:
    """Texts in groups that mean the same.

    Attributes:
        groups: lists of positions, the kept one first.
        kept: the first of each group.
        repeats: for each text that repeats one of `against`, that one's position. These are in no group; every other
            text is in exactly one.
        probability: for each text, of meaning what its kept one does; with a threshold, their similarity.
    """

    groups: list[list[int]]
    repeats: dict[int, int]
    probability: list[float]

    @property
    def kept(self) -> list[int]:
        return [group[0] for group in self.groups]

    def to_dict(self) -> dict[str, Any]:
        return {"format_version": 1, **asdict(self)}


def deduplicate(
    tools: Toolkit, texts: Sequence[Text], against: Sequence[Text], threshold: float | None
) -> Deduplication:
    unique, places = distinct([*against, *texts])
    fixed = max(places[: len(against)], default=-1) + 1

    failures: dict[int, str] = {}
    tools = corpus_tools(tools, unique, network="judge" if threshold is None else "")

    def by_check(pairs: Sequence[tuple[int, int, float]]) -> list[float | None]:
        try:
            verdicts = check_pairs(tools, [unique[kept] for kept, _, _ in pairs], [unique[row] for _, row, _ in pairs])
        except PartialResultsError as error:  # a row that cannot be judged stays
            verdicts = error.results
            failures.update({pairs[place][1]: why for place, why in error.failures.items()})
        return [verdict.probability if verdict else None for verdict in verdicts]

    def by_score(pairs: Sequence[tuple[int, int, float]]) -> list[float | None]:
        return [score if score >= floor else None for score in in_own_language(tools, unique, pairs)]

    floor = _WORTH_CHECKING if threshold is None else threshold - 1e-9
    if threshold is None:
        tools.require_verdicts()
        settings = tools.settings.changed(entailment=0)
    else:
        check_threshold(threshold)
        settings = tools.settings
    dropped: dict[int, tuple[int, float]] = {}
    if len(unique) > max(1, fixed):
        corpus, judge = Corpora(tools).of(unique), by_check if threshold is None else by_score
        dropped = _sweep(
            corpus, kernel_of(settings).summaries(corpus), fixed, floor, scorer(tools, settings, unique, unique), judge
        )

    first_in_against = {place: position for position, place in reversed(list(enumerate(places[: len(against)])))}
    groups: dict[int, list[int]] = {}
    repeats, probability = {}, []
    for position, place in enumerate(places[len(against) :]):
        kept, chance = dropped.get(place, (place, 1.0))
        probability.append(chance)
        if not plain(unique[place]):  # rows without a text have nothing in common
            groups[-1 - position] = [position]
        elif kept in first_in_against:
            repeats[position] = first_in_against[kept]
        else:
            groups.setdefault(kept, []).append(position)
    found = Deduplication(list(groups.values()), repeats, probability)
    if failures:
        rows = enumerate(places[len(against) :])
        raise PartialResultsError(found, {row: failures[place] for row, place in rows if place in failures})
    return found


def _sweep(
    corpus: Corpus, summaries: Vectors, fixed: int, floor: float, score: Scorer, judge: Judge
) -> dict[int, tuple[int, float]]:
    """Each dropped text's kept one and probability. The first `fixed` texts are all kept."""
    codes, graph = coded(summaries), new_graph(summaries.shape[1])
    add_to(graph, np.arange(fixed), codes[:fixed])
    dropped: dict[int, tuple[int, float]] = {}
    for start in progress("De-duplicating", None, "block", range(fixed, len(codes), _BLOCK)):
        rows = np.arange(start, min(start + _BLOCK, len(codes)))
        block = _neighbours(graph, codes[rows], summaries[rows], rows, floor - DUPLICATE_SLACK)
        waiting = {row: deque(ranking) for row, ranking in rerank(corpus, corpus, [block], score, floor)}
        _settle(waiting, dropped, judge)
        kept = np.array([row for row in rows if row not in dropped], np.int64)
        add_to(graph, kept, codes[kept])
    return dropped


def _neighbours(graph: Any, codes: Any, summaries: Vectors, rows: Integers, least: float) -> Block:
    """Pairs of a text of this block and an earlier one: among those kept so far, and within the block."""
    found = [keys[cosines >= least] for keys, cosines in nearest_in(graph, codes, _NEIGHBOURS)]
    later, earlier = np.nonzero(np.tril(summaries @ summaries.T >= least, -1))
    asked = np.concatenate([np.repeat(rows, list(map(len, found))), rows[later]])
    return asked, np.concatenate([*found, rows[earlier]])


def _settle(waiting: dict[int, deque[tuple[int, float]]], dropped: dict[int, tuple[int, float]], judge: Judge) -> None:
    """In rounds: a text is set against its best candidate once that is known to be kept."""
    tries = dict.fromkeys(waiting, 0)
    while waiting:
        asked = []
        for row, candidates in list(waiting.items()):
            while candidates and candidates[0][0] in dropped:
                candidates.popleft()
            if not candidates or tries[row] == _CHECKED:
                del waiting[row]
            elif candidates[0][0] not in waiting:
                kept, score = candidates.popleft()
                asked.append((kept, row, score))
                tries[row] += 1
        for (kept, row, _), chance in zip(asked, judge(asked)):
            if chance is not None:
                dropped[row] = kept, chance
                del waiting[row]
