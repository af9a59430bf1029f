"""Scoring a shard, on this machine's threads or on a cluster's worker."""

from typing import NamedTuple

from treesim.config.settings import Settings
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Floats, Integers
from treesim.kernels.protocol import Grid, Scored, kernel_of
from treesim.trees.forest import Forest
from treesim.vectors.embedding import Embedding


class Shard(NamedTuple):
    forest: Forest
    embedding: Embedding
    places: Integers  # of the two trees of each pair
    judged: Floats | None = None  # as in `Pairs`

    def pairs(self) -> Pairs:
        corpus = Corpus.of(self.forest, self.embedding)
        return Pairs(corpus, self.places[:, 0].copy(), corpus, self.places[:, 1].copy(), self.judged)


def score_shard(shard: Shard, settings: Settings, grid: Grid, jobs: int) -> Scored:
    return kernel_of(settings).measure(shard.pairs(), settings, grid, jobs)
