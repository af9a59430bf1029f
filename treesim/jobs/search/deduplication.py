"""Keeping the first of each group of texts that mean the same.

A text is dropped only for one that is kept, never for another that was dropped, so a chain of small steps cannot join
different meanings.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from treesim.analysis.toolkit import Analyser
from treesim.jobs.check import check_pairs
from treesim.jobs.search.duplicates import check_threshold
from treesim.jobs.search.neighbours import add_to, coded, nearest_in, new_graph
from treesim.jobs.search.retrieval import DUPLICATE_SLACK
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Floats, Integers, Vectors
from treesim.kernels.protocol import Scorer, kernel_of
from treesim.meaning.models import require_roles
from treesim.messages import progress
from treesim.parsing.parse import Text, distinct, plain

_BLOCK, _NEIGHBOURS = 512, 24
_WORTH_CHECKING, _CHECKED = 0.6, 3
# For pairs of texts and their scores: the probability of each that is the same, or None.
Judge = Callable[[Sequence[tuple[int, int, float]]], list[float | None]]


@dataclass(frozen=True)
class Deduplication:
    groups: list[list[int]]  # of positions, the kept one first; with `repeats`, they hold every text once
    repeats: dict[int, int]  # a position, and that of the text of `against` which it repeats
    probability: list[float]  # for each text, of meaning what its kept one does; with a threshold, their similarity

    @property
    def kept(self) -> list[int]:
        return [group[0] for group in self.groups]

    def to_dict(self) -> dict[str, Any]:
        return {"format_version": 1, **asdict(self)}


def deduplicate(
    analyser: Analyser, texts: Sequence[Text], against: Sequence[Text], threshold: float | None
) -> Deduplication:
    own, places = distinct([*against, *texts])
    fixed = max(places[: len(against)], default=-1) + 1

    def by_check(pairs: Sequence[tuple[int, int, float]]) -> list[float | None]:
        verdicts = check_pairs(analyser, [own[kept] for kept, _, _ in pairs], [own[row] for _, row, _ in pairs])
        return [verdict.probability if verdict else None for verdict in verdicts]

    if threshold is None:
        require_roles(analyser.settings)
        analyser.judge_model("nli")
        settings = analyser.settings.changed(entailment=0)
    else:
        check_threshold(threshold)
        settings = analyser.settings
    dropped: dict[int, tuple[int, float]] = {}
    if len(own) > max(1, fixed):
        corpus, floor = analyser.corpus(own), _WORTH_CHECKING if threshold is None else threshold - 1e-9
        judge: Judge = by_check if threshold is None else lambda pairs: [score for *_, score in pairs]
        dropped = _sweep(
            corpus, kernel_of(settings).summaries(corpus), fixed, floor, analyser.scorer(settings, own, own), judge
        )

    first_in_against = {place: position for position, place in reversed(list(enumerate(places[: len(against)])))}
    groups: dict[int, list[int]] = {}
    repeats, probability = {}, []
    for position, place in enumerate(places[len(against) :]):
        kept, chance = dropped.get(place, (place, 1.0))
        probability.append(chance)
        if not plain(own[place]):  # rows without a text have nothing in common
            groups[-1 - position] = [position]
        elif kept in first_in_against:
            repeats[position] = first_in_against[kept]
        else:
            groups.setdefault(kept, []).append(position)
    return Deduplication(list(groups.values()), repeats, probability)


def _sweep(
    corpus: Corpus, summaries: Vectors, fixed: int, floor: float, score: Scorer, judge: Judge
) -> dict[int, tuple[int, float]]:
    """Each dropped text's kept one and probability. The first `fixed` texts are all kept."""
    codes, graph = coded(summaries), new_graph(summaries.shape[1])
    add_to(graph, np.arange(fixed), codes[:fixed])
    dropped: dict[int, tuple[int, float]] = {}
    for start in progress("De-duplicating", None, "block", range(fixed, len(codes), _BLOCK)):
        rows = np.arange(start, min(start + _BLOCK, len(codes)))
        earlier, later = _neighbours(graph, codes[rows], summaries[rows], rows, floor - DUPLICATE_SLACK)
        scores: Floats = score(Pairs(corpus, earlier, corpus, later), floor) if len(later) else np.empty(0)
        waiting: dict[int, deque[tuple[int, float]]] = {}
        for pair in np.lexsort((earlier, -scores, later)):
            if scores[pair] >= floor:
                waiting.setdefault(int(later[pair]), deque()).append((int(earlier[pair]), float(scores[pair])))
        _settle(waiting, dropped, judge)
        kept = np.array([row for row in rows if row not in dropped], np.int64)
        add_to(graph, kept, codes[kept])
    return dropped


def _neighbours(graph: Any, codes: Any, summaries: Vectors, rows: Integers, least: float) -> tuple[Integers, Integers]:
    """Pairs of an earlier text and one of this block: among those kept so far, and within the block."""
    found = [keys[cosines >= least] for keys, cosines in nearest_in(graph, codes, _NEIGHBOURS)]
    later, earlier = np.nonzero(np.tril(summaries @ summaries.T >= least, -1))
    return np.concatenate([*found, rows[earlier]]), np.concatenate(
        [np.repeat(rows, list(map(len, found))), rows[later]]
    )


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
