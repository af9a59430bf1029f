"""Grade: for every answer, the probability that it is right."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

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

    def measure(self, shard: int) -> "Scored":
        from treesim.jobs.grade import best_attempts
        from treesim.meaning.decide import decided

        settings, read, nli = self.recipe.settings, self.read, self.cross_encoder()
        columns = self.parsed.source.shard(shard)
        best = best_attempts(columns["text_b"], columns["references"], columns["question"], read, nli, settings)
        return decided([evidence for _, evidence in best], settings.answer_profile("grade"))
