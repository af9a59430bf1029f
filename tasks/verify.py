"""Verify: for every answer, the probability that its sources support it. Its parts have a row for each claim."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from treesim.config.versions import STAGE_VERSIONS
from treesim.profiles import baseline_profile
from treesim_tasks.asking import AskingStage
from treesim_tasks.fetch_model import FetchModel
from treesim_tasks.records import record
from treesim_tasks.stage import Stage

if TYPE_CHECKING:
    from treesim.jobs.verify import Answer
    from treesim.kernels.protocol import Scored


class Verify(AskingStage):
    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        """Not Parse, which would take each answer for one sentence."""
        assert self.recipe.network
        return {**self.parsed.upstream, "model": FetchModel(site=self.site, model=self.recipe.network)}

    def settings(self) -> Mapping[str, Any]:
        return {**super().settings(), "parser": self.recipe.parser.identity, "parse_version": STAGE_VERSIONS["Parse"]}

    def answers(self, shard: int) -> list["Answer"]:
        from treesim.jobs.verify import Answer

        columns = self.parsed.source.shard(shard)
        return list(map(Answer, columns["text_b"], map(tuple, columns["references"]), columns["question"]))

    def measure(self, shard: int) -> "Scored":
        from treesim.jobs.verify import weigh_answers
        from treesim.meaning.support.pooling import decided_by_claim

        settings = self.recipe.settings
        weighed = weigh_answers(self.answers(shard), self.read, self.cross_encoder(), settings)
        return decided_by_claim(weighed, settings.answer_profile("verify"))


class VerifyBaseline(Verify):
    """What one could do without claims, trees or rules."""

    baseline: str = record(str)

    def settings(self) -> Mapping[str, Any]:
        return {**super().settings(), "baseline": self.baseline, "threshold": baseline_profile(self.baseline).yes_from}

    def measure(self, shard: int) -> "Scored":
        from treesim.languages import language_named
        from treesim.meaning.support.baselines import weigh_plainly
        from treesim.meaning.support.pooling import decided_by_claim

        language, answers = language_named(self.recipe.settings.language), self.answers(shard)
        weighed = weigh_plainly(self.baseline, [answer[:2] for answer in answers], language, self.cross_encoder())
        return decided_by_claim(([evidence] for evidence in weighed), baseline_profile(self.baseline))
