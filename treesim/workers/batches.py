"""The work on each sentence or pair: through the sentence cache, in batches, over workers."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from treesim.common.notices import progress
from treesim.config.resources import Resource
from treesim.config.stage_versions import STAGE_VERSIONS
from treesim.storage.sentence_cache import SentenceCache
from treesim.workers.pool import Workers
from treesim.workers.watch import tracked

T = TypeVar("T")
_STEPS = {"Parse": "Reading the sentences", "Embed": "Weighing the words"}


class Schedule(NamedTuple):
    """How to go through the items that the cache lacks."""

    order: list[int]
    size: int  # of a batch
    workers: Workers
    threads: bool = True


def cached_batches(
    stage: str,
    function: Callable[[Resource, list[T]], list[bytes]],
    model: Resource,
    items: dict[str, T],
    cache: SentenceCache,
    schedule: Callable[[list[int]], Schedule],
) -> dict[str, bytes]:
    """The value of each item, under its key."""
    keys, arguments = list(items), list(items.values())

    def compute(missing: list[int]) -> Iterator[list[tuple[int, bytes]]]:
        order, size, workers, threads = schedule(missing)
        batches = workers.batches(order, size)
        calls = [(model, [arguments[index] for index in batch]) for batch in batches]
        results = zip(workers.map(function, calls, threads=threads), batches)
        with progress(stage, len(missing)) as bar:
            for values, batch in tracked(results, _STEPS.get(stage, "Comparing the meanings"), len(batches)):
                yield list(zip(batch, values))
                bar.update(len(batch))

    return dict(zip(keys, cache.through(f"{stage.lower()} {STAGE_VERSIONS[stage]} {model.as_run}", keys, compute)))
