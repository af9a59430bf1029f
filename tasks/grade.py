"""Grade: for every answer, the probability that it is right."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from treesim.config.resources import installed_version
from treesim_tasks.fetch_model import FetchModel
from treesim_tasks.score import ScoringStage
from treesim_tasks.stage import Stage

if TYPE_CHECKING:
    from treesim.kernels.protocol import Scored


class Grade(ScoringStage):
    """What it asks the entailment model depends on no weight, so a new weight is answered from the sentence cache."""

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        assert self.recipe.judge
        return {"parses": self.parsed, "model": FetchModel(site=self.site, model=self.recipe.judge)}

    def settings(self) -> Mapping[str, Any]:
        return self.recipe.settings.in_effect("Grade") | {
            name: installed_version(name) for name in ("wordfreq", "wordllama")
        }

    def measure(self, shard: int) -> "Scored":
        from treesim.analysis.toolkit import Analyser
        from treesim.jobs.grade import grade_shard

        analyser, columns = (
            Analyser(self.recipe.settings, self.site.workers, None, None),
            self.parsed.source.shard(shard),
        )
        analyser.cache = self.site.sentence_cache()
        return grade_shard(analyser, columns["text_b"], columns["references"], columns["question"])
