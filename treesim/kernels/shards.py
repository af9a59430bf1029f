"""Scoring a stream of shards: one after another on this machine's threads, or several at once on a cluster."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from treesim.kernels.aligned_scores import aligned_parts, combine
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Floats, Integers
from treesim.kernels.scoring import score
from treesim.kernels.tree_scores import Grid, score_grid
from treesim.parallel import Workers
from treesim.settings import Settings
from treesim.trees.forest import Forest
from treesim.vectors.embedding import Embedding


class Shard(NamedTuple):
    forest: Forest
    embedding: Embedding
    pairs: Integers  # two trees a row


class Scored(NamedTuple):
    scores: Floats  # a row for each point of the grid, or one row
    parts: Floats  # the aligned scorer's, for fitting its penalties; otherwise no columns


def score_shards(shards: Iterable[Shard], settings: Settings, grid: Grid, workers: Workers) -> Iterator[Scored]:
    remaining, at_once = iter(shards), workers.shards_at_once()
    while batch := list(islice(remaining, at_once)):
        calls = [(shard, settings, grid, 1 if workers.cluster else workers.jobs) for shard in batch]
        yield from workers.map(_score_shard, calls)


def _score_shard(shard: Shard, settings: Settings, grid: Grid, jobs: int) -> Scored:
    corpus = Corpus.of(shard.forest, shard.embedding)
    pairs = Pairs(corpus, shard.pairs[:, 0].copy(), corpus, shard.pairs[:, 1].copy())
    if settings.kernel == "aligned":
        parts = aligned_parts(pairs, settings, jobs)
        return Scored(combine(parts, settings)[None], parts)
    scores = score_grid(pairs, settings, grid, jobs) if grid else score(pairs, settings, jobs)[None]
    return Scored(scores, np.empty((len(shard.pairs), 0)))
