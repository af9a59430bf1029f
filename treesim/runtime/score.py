"""Scoring a stream of shards: one after another on this machine's threads, or several at once on a cluster."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Integers
from treesim.kernels.protocol import Grid, Scored, kernel_of
from treesim.runtime.workers import Workers
from treesim.settings import Settings
from treesim.trees.forest import Forest
from treesim.vectors.embedding import Embedding


class Shard(NamedTuple):
    forest: Forest
    embedding: Embedding
    pairs: Integers  # two trees a row


def score_shards(shards: Iterable[Shard], settings: Settings, grid: Grid, workers: Workers) -> Iterator[Scored]:
    remaining, at_once = iter(shards), workers.shards_at_once()
    while batch := list(islice(remaining, at_once)):
        calls = [(shard, settings, grid, 1 if workers.cluster else workers.count) for shard in batch]
        yield from workers.map(_score_shard, calls)


def _score_shard(shard: Shard, settings: Settings, grid: Grid, jobs: int) -> Scored:
    corpus = Corpus.of(shard.forest, shard.embedding)
    pairs = Pairs(corpus, shard.pairs[:, 0].copy(), corpus, shard.pairs[:, 1].copy())
    return kernel_of(settings).measure(pairs, settings, grid, jobs)
