"""Assembling a shard's trees, here or on a cluster's worker."""

from collections.abc import Sequence

from treesim.config.options import is_plugin
from treesim.config.settings import Settings
from treesim.parsing.reading import Reading
from treesim.trees.assemble import assemble
from treesim.trees.forest import Forest
from treesim.vectors.embedding import Embedding
from treesim.weights.schemes import TagVectors, Weighting
from treesim.weights.statistics import Statistics
from treesim.workers.pool import Workers


def assembly_workers(settings: Settings, workers: Workers) -> Workers:
    """A weighting plug-in's file is on this machine only."""
    return Workers(1) if is_plugin(settings.weights) else workers


def assemble_with(
    readings: Sequence[Reading],
    embedding: Embedding,
    statistics: Statistics,
    settings: Settings,
    tags: TagVectors | None,
) -> Forest:
    return assemble(readings, embedding, statistics, Weighting(settings, tags))
