"""The loop that every search shares: cheap candidates, re-ranked by a scorer."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Integers
from treesim.kernels.protocol import Scorer

Block = tuple[Integers, Integers]  # pairs of a query and a candidate; a block has all of its queries' candidates
Ranking = list[tuple[int, float]]  # candidates and their scores, best first


def rerank(
    queries: Corpus, corpus: Corpus, blocks: Iterable[Block], score: Scorer, least: float | None = None
) -> Iterator[tuple[int, Ranking]]:
    """Each query that has candidates that score at least `least`, in order. Of equals, the earlier comes first."""
    for asked, candidates in blocks:
        if len(asked):
            scores = score(Pairs(queries, asked.copy(), corpus, candidates.copy()), least or 0)
            order = np.lexsort((candidates, -scores, asked))
            order = order if least is None else order[scores[order] >= least]
            rows = zip(asked[order].tolist(), candidates[order].tolist(), scores[order].tolist())
            for query, ranked in groupby(rows, itemgetter(0)):
                yield query, [(candidate, value) for _, candidate, value in ranked]
