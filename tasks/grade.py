"""Grade: for every answer, the probability that it is right."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from treesim.config.judges import card_of, profile_of
from treesim.config.stage_versions import STAGE_VERSIONS
from treesim_tasks.asking import AskingStage
from treesim_tasks.fetch_model import FetchModel
from treesim_tasks.stage import Stage

if TYPE_CHECKING:
    from treesim.kernels.protocol import Scored


class Grade(AskingStage):
    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        assert self.recipe.network
        return {"parses": self.parsed, "model": FetchModel(site=self.site, model=self.recipe.network)}

    def settings(self) -> Mapping[str, Any]:
        join = card_of(self.recipe.settings).joins.get("right")
        return {**super().settings(), "join": join and [join.weights, join.bias], "judge": STAGE_VERSIONS["Judge"]}

    def measure(self, shard: int) -> "Scored":
        from treesim.meaning.decide import decided
        from treesim.meaning.grade.weighing import weigh_answers

        settings, columns = self.recipe.settings, self.parsed.source.shard(shard)
        judge = self.judge()
        best = weigh_answers(columns["text_b"], columns["references"], columns["question"], self.read, judge, settings)
        return decided([weighed.evidence for weighed in best], profile_of(settings, "grade"))
