"""Evaluate: metrics and bootstrap replicates."""

import json
import math
import zlib
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from treesim.config.judges import profile_of
from treesim.config.profiles import BASELINES
from treesim_tasks.check import Check
from treesim_tasks.grade import Grade
from treesim_tasks.model_stage import ModelStage
from treesim_tasks.records import record
from treesim_tasks.score import Grid, Score, ScoringStage
from treesim_tasks.stage import Facts, Stage
from treesim_tasks.verify import Verify, VerifyBaseline

if TYPE_CHECKING:
    from treesim.evaluation.results import Result

_STAGE_OF_JOB: dict[str, type[ScoringStage]] = {"score": Score, "check": Check, "grade": Grade, "verify": Verify}
_ON_ANSWERS = ("grade", "verify")


class Evaluate(ModelStage):
    grid: Grid = record(Grid, default=())
    job: str = record(str, default="score")

    @cached_property
    def scored(self) -> ScoringStage:
        if self.job in BASELINES:
            return VerifyBaseline(site=self.site, dataset=self.dataset, recipe=self.recipe, baseline=self.job)
        return _STAGE_OF_JOB[self.job](site=self.site, dataset=self.dataset, recipe=self.recipe, grid=self.grid)

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {"scores": self.scored}

    @property
    def main(self) -> str:
        """Answers that nobody has labelled are watched by their pass rate."""
        metric: str = self.parsed.source.facts["metric"]
        return "pass_rate" if self.job in _ON_ANSWERS and metric == "mean_similarity" else metric

    def build(self, folder: Path, facts: Facts) -> None:
        import numpy as np

        from treesim.evaluation.metrics import evaluate
        from treesim.evaluation.rules import rule_worths
        from treesim.evaluation.verdicts import part_metrics, verdict_metrics
        from treesim.meaning.verify.pooling import weakest

        source = self.parsed.source
        gold = source.column("gold")
        evaluation = evaluate(self.scored.load(), gold, source.facts["metric"], seed=zlib.crc32(gold.tobytes()))
        worths = {}
        if self.job != "score":
            probability, parts = self.scored.load()[0], self.scored.parts()
            evaluation.metrics[0].update(verdict_metrics(probability, weakest(parts["label"], parts), gold))
        if self.job not in ("score", *BASELINES):
            probability = parts.get("probability", probability)  # of each claim
            worths = rule_worths(probability, parts, gold, self.job, profile_of(self.recipe.settings, self.job))
        if self.job == "check":
            evaluation.metrics[0].update(part_metrics(parts, gold, profile_of(self.recipe.settings, "check")))
        (folder / "rules.json").write_text(json.dumps(worths))
        if self.job in _ON_ANSWERS:
            evaluation.metrics[0]["pass_rate"] = evaluation.metrics[0]["yes_rate"]
        metrics = [{name: None if math.isnan(v) else v for name, v in row.items()} for row in evaluation.metrics]
        (folder / "metrics.json").write_text(json.dumps(metrics))
        np.save(folder / "replicates.npy", evaluation.replicates)

    def results(self) -> list["Result"]:
        """One for each point of the grid, or just one."""
        import numpy as np

        from treesim.evaluation.results import Result
        from treesim.evaluation.rules import RuleWorth

        gold, main = self.parsed.source.column("gold"), self.main
        stored = json.loads((self.path / "metrics.json").read_bytes())
        metrics = [{name: math.nan if value is None else value for name, value in row.items()} for row in stored]
        n = int((~np.isnan(gold)).sum()) or len(gold)
        rows = zip(metrics, np.load(self.path / "replicates.npy"), self.scored.load())
        rules = {name: RuleWorth(*row) for name, row in json.loads((self.path / "rules.json").read_bytes()).items()}
        return [Result(n, main, values, replicates, scores, gold, rules) for values, replicates, scores in rows]
