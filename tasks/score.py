"""Score: every pair's similarity, for one setting or for a grid of μ and λ."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treesim.messages import progress
from treesim_tasks.assemble_trees import AssembleTrees
from treesim_tasks.model_stage import ModelStage
from treesim_tasks.records import record
from treesim_tasks.stage import Facts, Stage

if TYPE_CHECKING:
    from treesim.evaluation.metrics import Floats

Grid = tuple[tuple[float, float], ...]


class Score(ModelStage):
    grid: Grid = record(Grid, default=())

    @cached_property
    def trees(self) -> AssembleTrees:
        return AssembleTrees(site=self.site, dataset=self.dataset, recipe=self.recipe)

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {"trees": self.trees}

    def settings(self) -> Mapping[str, Any]:
        settings = self.recipe.settings.in_effect("Score")
        return settings | ({"mu": None, "lam": None, "grid": self.grid} if self.grid else {})

    def build(self, folder: Path, facts: Facts) -> None:
        import numpy as np

        from treesim.runtime.score import score_shards

        shards = map(self.trees.load, progress("Scoring", None, "shard", self.parsed.shards()))
        results = list(score_shards(shards, self.recipe.settings, self.grid, self.site.workers))
        np.save(folder / "scores.npy", np.concatenate([result.scores for result in results], axis=1))
        parts: dict[str, Any] = {
            name: np.concatenate([own.parts[name] for own in results]) for name in results[0].parts
        }
        np.savez(folder / "parts.npz", **parts)

    def load(self) -> "Floats":
        import numpy as np

        values: Floats = np.load(self.path / "scores.npy")
        return values

    def parts(self) -> dict[str, "Floats"]:
        import numpy as np

        with np.load(self.path / "parts.npz") as stored:
            return dict(stored)
