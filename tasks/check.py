"""Check: for every pair, whether its texts mean the same."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from treesim.config.judges import profile_of
from treesim.config.profiles import Profile
from treesim.config.rules import rules_digest
from treesim.config.settings import Settings
from treesim.parsing.reading import load_readings
from treesim_tasks.assemble_trees import AssembleTrees
from treesim_tasks.judge import Judge
from treesim_tasks.score import ScoringStage
from treesim_tasks.stage import Stage

if TYPE_CHECKING:
    from treesim.judge.opinions import Opinion
    from treesim.kernels.protocol import Scored
    from treesim.kernels.shard import Shard


class Check(ScoringStage):
    @cached_property
    def trees(self) -> AssembleTrees:
        return AssembleTrees(site=self.site, dataset=self.dataset, recipe=self.recipe)

    @cached_property
    def judged(self) -> Judge:
        return Judge(site=self.site, dataset=self.dataset, recipe=self.recipe)

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {"trees": self.trees, "opinions": self.judged}

    @property
    def profile(self) -> Profile:
        return profile_of(self.recipe.settings, "check")

    def settings(self) -> Mapping[str, Any]:
        settings = self.recipe.settings.changed(entailment=0).in_effect("Score", "Rules")
        return settings | self.profile._asdict() | {"rules": rules_digest()}

    def measure(self, shard: int) -> "Scored":
        workers = self.site.workers
        inputs = self.trees.load(shard), self.parsed.serialised(shard), self.judged.load(shard)
        return workers.call(_check, *inputs, self.recipe.settings, self.profile, workers.within_call)


def _check(
    shard: "Shard", parses: bytes, opinions: list["Opinion"], settings: Settings, profile: Profile, jobs: int
) -> "Scored":
    from treesim.meaning.decide import decided
    from treesim.meaning.pair_evidence import compare

    return decided(compare(shard, load_readings(parses), opinions, "check", settings, jobs), profile)
