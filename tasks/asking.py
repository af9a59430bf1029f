"""The base of the stages that choose, answer by answer, what to parse and what to ask the entailment model."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from treesim.config.resources import installed_version
from treesim.config.rules import rules_digest
from treesim.config.stage_versions import STAGE_VERSIONS
from treesim.parsing.parse_texts import parse_texts
from treesim.parsing.reading import Reading
from treesim_tasks.score import ScoringStage

if TYPE_CHECKING:
    from treesim.judge.asking import Judge
    from treesim.judge.entailment.cross_encoder import CrossEncoder


class AskingStage(ScoringStage):
    """What it asks depends on no weight, so a new weight is answered from the sentence cache."""

    def settings(self) -> Mapping[str, Any]:
        # It asks the entailment model itself, so that stage's version counts without the stage being upstream.
        code = {"rules": rules_digest(), "entail_version": STAGE_VERSIONS["Entail"]}
        packages = {name: installed_version(name) for name in ("mpmath", "wordfreq", "wordllama")}
        return self.recipe.settings.in_effect(self.stage, "Rules") | code | packages

    def read(self, texts: list[str]) -> list[Reading]:
        return list(map(Reading, parse_texts(texts, self.recipe.parser, self.site.sentence_cache(), self.site.workers)))

    def judge(self) -> "Judge":
        from treesim.judge.asking import Judge

        assert self.recipe.network
        language_code = self.recipe.settings.language_code
        return Judge(self.recipe.network, language_code, self.site.sentence_cache(), self.site.workers)

    def cross_encoder(self) -> "CrossEncoder":
        from treesim.judge.entailment.cross_encoder import CrossEncoder

        assert self.recipe.network
        return CrossEncoder(
            self.recipe.network, self.recipe.settings.language_code, self.site.sentence_cache(), self.site.workers
        )
