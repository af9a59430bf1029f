"""Grade: for every answer, the probability that it is right."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from treesim.config.resources import installed_version
from treesim.config.versions import STAGE_VERSIONS
from treesim.parsing.parse_texts import parse_texts
from treesim.parsing.reading import Reading
from treesim.rule_table import rules_digest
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
        # It asks the entailment model itself, so that stage's version counts without the stage being upstream.
        code = {"rules": rules_digest(), "entail_version": STAGE_VERSIONS["Entail"]}
        packages = {name: installed_version(name) for name in ("mpmath", "wordfreq", "wordllama")}
        return self.recipe.settings.in_effect("Grade", "Rules") | code | packages

    def measure(self, shard: int) -> "Scored":
        from treesim.jobs.grade import best_attempts
        from treesim.meaning.decide import decided
        from treesim.meaning.entailment import Judge

        assert self.recipe.judge
        settings, cache, workers = self.recipe.settings, self.site.sentence_cache(), self.site.workers

        def read(texts: list[str]) -> list[Reading]:
            return list(map(Reading, parse_texts(texts, self.recipe.parser, cache, workers)))

        columns, judge = self.parsed.source.shard(shard), Judge(self.recipe.judge, settings.language, cache, workers)
        best = best_attempts(columns["text_b"], columns["references"], columns["question"], read, judge, settings)
        return decided([evidence for _, evidence in best], settings.profile("grade"))
