"""Check: for every pair, the probability that its texts mean the same."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from treesim.parsing.parse_texts import load_parses
from treesim_tasks.score import Score

if TYPE_CHECKING:
    from treesim.kernels.protocol import Scored
    from treesim.kernels.shard import Shard


class Check(Score):
    def settings(self) -> Mapping[str, Any]:
        return self.recipe.settings.changed(entailment=0).in_effect("Score", "Check")

    def measure(self, shard: int) -> "Scored":
        workers = self.site.workers
        inputs = self.shard(shard), self.parsed.serialised(shard), self.recipe.settings, workers.within_call
        return workers.call(_check, *inputs)


def _check(shard: "Shard", parses: bytes, *rest: Any) -> "Scored":
    from treesim.jobs.check import check_shard

    return check_shard(shard, load_parses(parses), *rest)
