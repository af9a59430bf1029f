"""Verify: for every answer, the probability that its sources support it. Its parts have a row for each claim."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from treesim.config.judges import card_of, profile_of
from treesim.config.profiles import baseline_profile
from treesim.config.registry import DEFAULT_LANGUAGE
from treesim.config.stage_versions import STAGE_VERSIONS
from treesim_tasks.asking import AskingStage
from treesim_tasks.fetch_model import FetchModel
from treesim_tasks.records import record
from treesim_tasks.stage import Stage

if TYPE_CHECKING:
    from treesim.kernels.protocol import Scored
    from treesim.meaning.verify.weighing import Answer


class Verify(AskingStage):
    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        """Not Parse, which would take each answer for one sentence."""
        assert self.recipe.network
        stages = {**self.parsed.upstream, "model": FetchModel(site=self.site, model=self.recipe.network)}
        if self.recipe.vectors.kind == "encoder" and self.recipe.settings.language_code != DEFAULT_LANGUAGE:
            stages["encoder"] = FetchModel(site=self.site, model=self.recipe.vectors)
        return stages

    def settings(self) -> Mapping[str, Any]:
        join, recipe = card_of(self.recipe.settings).joins.get("supported"), self.recipe
        versions = {"parse_version": STAGE_VERSIONS["Parse"], "judge": STAGE_VERSIONS["Judge"]}
        models = {"parser": recipe.parser.identity, "vectors": recipe.vectors.identity}
        return {**super().settings(), "join": join and [join.weights, join.bias], **versions, **models}

    def answers(self, shard: int) -> list["Answer"]:
        from treesim.meaning.verify.weighing import Answer

        columns = self.parsed.source.shard(shard)
        return list(map(Answer, columns["text_b"], map(tuple, columns["references"]), columns["question"]))

    def measure(self, shard: int) -> "Scored":
        from treesim.jobs.verify import RecentSources, weigh_in_batches
        from treesim.meaning.verify.pooling import decided_by_claim

        settings = self.recipe.settings
        sources = RecentSources(settings, self.recipe.vectors)
        weighed = weigh_in_batches(self.answers(shard), sources, self.read, self.judge(), settings)
        claims = ([each.evidence for each in statements if each.is_claim] for statements, _ in weighed)
        return decided_by_claim(claims, profile_of(settings, "verify"))


class VerifyBaseline(Verify):
    """What one could do without structure, a judge or exact checks."""

    baseline: str = record(str)

    def settings(self) -> Mapping[str, Any]:
        return {**super().settings(), "baseline": self.baseline, "threshold": baseline_profile(self.baseline).yes_from}

    def measure(self, shard: int) -> "Scored":
        from treesim.evaluation.baselines import weigh_plainly
        from treesim.languages import language_named
        from treesim.meaning.verify.pooling import decided_by_claim

        language, answers = language_named(self.recipe.settings.language), self.answers(shard)
        weighed = weigh_plainly(self.baseline, [answer[:2] for answer in answers], language, self.cross_encoder())
        return decided_by_claim(([evidence] for evidence in weighed), baseline_profile(self.baseline))
