"""What a kernel is. Each is one module and one entry of `treesim.config.registry.KERNELS`."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pkgutil import resolve_name
from typing import NamedTuple, Protocol

import numpy as np

from treesim.config.settings import Settings
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Floats, Vectors
from treesim.results.explanation import Explanation
from treesim.vectors.embedding import unit_rows

Grid = Sequence[tuple[float, float]]  # of (μ, λ)
Parts = Mapping[str, Floats]


class Scored(NamedTuple):
    scores: Floats  # a row for each point of the grid, or one row
    parts: Parts  # named measures of each pair, from which constants can be fitted


class Scorer(Protocol):
    def __call__(self, pairs: Pairs, wanted: float = 0) -> Floats:
        """Scores below `wanted` need not be exact."""


class Kernel(Protocol):
    """A subclass defines `score` and `explain`, and inherits the rest where that suits it."""

    def score(self, pairs: Pairs, settings: Settings, jobs: int) -> Floats: ...

    def explain(self, result: Explanation, pairs: Pairs, settings: Settings) -> Explanation:
        """Add the terms of the one pair's score to `result`, which has the score and both trees."""

    def measure(self, pairs: Pairs, settings: Settings, grid: Grid, jobs: int) -> Scored:
        """All that the Score stage keeps. Only a kernel that is registered with `scores_grids` gets a grid."""
        return Scored(self.score(pairs, settings, jobs)[None], {})

    def summaries(self, corpus: Corpus) -> Vectors:
        """One unit vector a text, by which search finds candidates: the weighted sum of its leaves."""
        forest, weights = corpus.forest, corpus.forest.weight.astype(np.float32)
        sums = np.empty((forest.size, corpus.vectors.shape[1]), np.float32)
        for text, (start, end) in enumerate(pairwise(forest.leaf_start.tolist())):
            sums[text] = weights[start:end] @ corpus.vectors[forest.row[start:end]]
        return unit_rows(sums)

    def definite(self, settings: Settings) -> Settings:
        """The nearest settings under which a Gram matrix is positive semi-definite."""
        return settings.changed(kernel="ptk", clamp=False)


def kernel_of(settings: Settings) -> Kernel:
    kernel: Kernel = resolve_name(settings.kernel_entry.code)
    return kernel


def score(pairs: Pairs, settings: Settings, jobs: int = 1) -> Floats:
    return kernel_of(settings).score(pairs, settings, jobs)
