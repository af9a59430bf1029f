"""Search and de-duplication: candidates from an index of one vector a text, re-ranked by the model."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from treesim.config.settings import Settings
from treesim.jobs.search.ranking import Block, Ranking, rerank
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Floats, Vectors
from treesim.kernels.protocol import Scorer, kernel_of

_CELLS_PER_BLOCK = 1 << 22
# A duplicate's cosine in the index may be this much below its score.
DUPLICATE_SLACK = 0.25


class Hit(NamedTuple):
    position: int  # in the corpus
    text: str
    score: float

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


class Duplicate(NamedTuple):
    first: int
    second: int
    score: float

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


def _index_cosines(queries: Vectors, index: Vectors) -> Iterator[tuple[int, Vectors]]:
    """Blocks of rows, each with its first row. A text without a vector is a candidate for everything."""
    step, blind = max(1, _CELLS_PER_BLOCK // max(1, len(index))), ~index.any(axis=1)
    for start in range(0, len(queries), step):
        block = queries[start : start + step]
        cosines = block @ index.T
        cosines[:, blind] = cosines[~block.any(axis=1)] = np.inf
        yield start, cosines


def nearest(
    queries: Corpus, corpus: Corpus, settings: Settings, k: int, candidates: int, score: Scorer
) -> list[Ranking]:
    def blocks() -> Iterator[Block]:
        for start, cosines in _index_cosines(*map(kernel_of(settings).summaries, (queries, corpus))):
            chosen = []
            for row in cosines:
                rank = min(len(row), candidates + int(np.isinf(row).sum()))
                chosen.append(np.flatnonzero(row >= np.partition(row, -rank)[-rank]))
            yield np.repeat(np.arange(start, start + len(chosen)), list(map(len, chosen))), np.concatenate(chosen)

    return [ranking[:k] for _, ranking in rerank(queries, corpus, blocks(), score)]


def near_duplicates(corpus: Corpus, settings: Settings, threshold: float, score: Scorer) -> list[Duplicate]:
    def blocks() -> Iterator[Block]:
        index = kernel_of(settings).summaries(corpus)
        for start, cosines in _index_cosines(index, index):
            left, right = np.nonzero(np.triu(cosines >= threshold - DUPLICATE_SLACK, start + 1))
            yield left + start, right

    rankings = rerank(corpus, corpus, blocks(), score, threshold - 1e-9)
    found = (Duplicate(first, second, value) for first, ranking in rankings for second, value in ranking)
    return sorted(found, key=lambda duplicate: -duplicate.score)


def all_pairs(rows: Corpus, columns: Corpus, score: Scorer) -> Floats:
    """Every score; for a corpus with itself, half are computed and mirrored."""
    matrix = np.zeros((rows.forest.size, columns.forest.size))
    step = max(1, (_CELLS_PER_BLOCK // 4) // max(1, matrix.shape[1]))
    for start in range(0, len(matrix), step):
        wanted = np.ones(matrix[start : start + step].shape, dtype=bool)
        left, right = np.nonzero(np.triu(wanted, start) if rows is columns else wanted)
        matrix[left + start, right] = score(Pairs(rows, left + start, columns, right.copy()))
    return matrix + np.triu(matrix, 1).T if rows is columns else matrix
