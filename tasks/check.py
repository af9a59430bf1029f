"""Check: for every pair, whether its texts mean the same."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from treesim.parsing.reading import load_readings
from treesim.rule_table import rules_digest
from treesim.settings import Settings
from treesim_tasks.score import Score

if TYPE_CHECKING:
    from treesim.kernels.protocol import Scored
    from treesim.kernels.shard import Shard


class Check(Score):
    def settings(self) -> Mapping[str, Any]:
        settings = self.recipe.settings.changed(entailment=0).in_effect("Score", "Check", "Rules")
        return settings | {"rules": rules_digest()}

    def measure(self, shard: int) -> "Scored":
        workers = self.site.workers
        inputs = self.shard(shard), self.parsed.serialised(shard), self.recipe.settings, workers.within_call
        return workers.call(_check, *inputs)


def _check(shard: "Shard", parses: bytes, settings: Settings, jobs: int) -> "Scored":
    from treesim.meaning.comparing import compare
    from treesim.meaning.decide import decided

    return decided(compare(shard, load_readings(parses), "check", settings, jobs), settings.profile("check"))
