"""Pairs of texts made ready to score, a shard at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from treesim.analysis.toolkit import Toolkit
from treesim.datasets.pairs import SHARD_PAIRS
from treesim.kernels.leaves import Integers
from treesim.kernels.shard import Shard, score_shard
from treesim.meaning.mentions import judged_texts
from treesim.neural.exports import export_while
from treesim.parsing.parse import Text, distinct
from treesim.parsing.parse_texts import WORTH_PROCESSES
from treesim.parsing.reading import Reading
from treesim.workers.pool import Workers, overlapped
from treesim.workers.watch import tracked

_FEW_CORES = 3  # one core parses as fast as two encode
T = TypeVar("T")


def each_shard(
    tools: Toolkit, function: Callable[[Shard, list[Reading]], T], a: Sequence[Text], b: Sequence[Text], network: str
) -> Iterator[T]:
    """Apply `function` to shards of pairs and their readings. `network` is the setting that names any they need."""
    size, workers = _shard_size(tools, len(a), network), tools.workers
    if a and network not in tools.ready_for and not workers.cluster:
        _get_ready(tools, a[0], network)

    def read(start: int) -> tuple[list[Reading], Integers]:
        texts, places = distinct([*a[start : start + size], *b[start : start + size]])
        return tools.reader.read(texts), np.reshape(places, (2, -1)).T

    def finished(pairs: tuple[list[Reading], Integers]) -> T:
        readings, places = pairs
        shard = Shard(*tools.trees.build(readings), places)
        if network not in ("", "judge"):  # which `function` asks for itself
            texts = workers.call(judged_texts, readings, places, tools.settings)
            shard = shard._replace(judged=tools.cross_encoder(network).both_ways(texts))
        return function(shard, readings)

    starts = range(0, len(a), size)
    if len(starts) > 1 and workers.count > 1 and not workers.cluster:
        # While one shard is parsed, a thread finishes the last.
        results = overlapped(finished, map(read, starts), 1 if size == SHARD_PAIRS else workers.count)
    else:
        results = workers.each_shard(lambda start: finished(read(start)), starts, "The texts")
    return tracked(results, "Comparing the meanings", len(starts)) if len(starts) > 1 else results


def _get_ready(tools: Toolkit, sample: Text, network: str) -> None:
    """On first use after installing, load the parser and compile the kernel while the models are exported."""

    def rehearse() -> None:
        settings = tools.settings.changed(
            vectors="none", dimensions=0, weights="uniform", statistics="wordfreq", entailment=0
        )
        light = Toolkit(settings, Workers(1), cache=False)
        score_shard(Shard(*light.trees.build(light.reader.read([sample])), np.zeros((1, 2), np.int64)), settings, (), 1)

    models = [tools.trees.vectors] if tools.settings.vectors == "contextual" else []
    if tools.settings.kernel_entry.has_penalties:
        export_while(rehearse, [*models, tools.network(network)] if network else models)
    tools.ready_for.add(network)


def _shard_size(tools: Toolkit, pairs: int, network: str) -> int:
    """On a few cores, a short job is quicker in pieces that this process parses while a neural model runs."""
    is_neural, workers = bool(network) or tools.settings.vectors == "contextual", tools.workers
    is_short = pairs <= 2 * SHARD_PAIRS and not workers.cluster and 1 < workers.count <= _FEW_CORES
    return min(SHARD_PAIRS, (WORTH_PROCESSES - 1) // 2) if is_neural and is_short else SHARD_PAIRS
