"""Score: every pair's similarity, for one setting or for a grid of μ and λ."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treesim_tasks.assemble_trees import AssembleTrees
from treesim_tasks.entail import Entail
from treesim_tasks.model_stage import ModelStage
from treesim_tasks.records import record
from treesim_tasks.stage import Facts, Stage

if TYPE_CHECKING:
    from treesim.evaluation.metrics import Floats
    from treesim.kernels.protocol import Scored
    from treesim.kernels.shard import Shard

Grid = tuple[tuple[float, float], ...]


class ScoringStage(ModelStage):
    """Gives each pair a number, and keeps the parts that it was made from."""

    grid: Grid = record(Grid, default=())

    def measure(self, shard: int) -> "Scored":
        raise NotImplementedError

    def build(self, folder: Path, facts: Facts) -> None:
        import numpy as np

        results = self.each_shard(self.measure, self.parsed.source.shards())
        np.save(folder / "scores.npy", np.concatenate([result.scores for result in results], axis=1))
        parts: dict[str, Any] = {
            name: np.concatenate([result.parts[name] for result in results]) for name in results[0].parts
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


class Score(ScoringStage):
    @cached_property
    def trees(self) -> AssembleTrees:
        return AssembleTrees(site=self.site, dataset=self.dataset, recipe=self.recipe)

    @cached_property
    def entailed(self) -> Entail | None:
        return Entail(site=self.site, dataset=self.dataset, recipe=self.recipe) if self.recipe.network else None

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {"trees": self.trees, **({"entailment": self.entailed} if self.entailed else {})}

    def settings(self) -> Mapping[str, Any]:
        settings = self.recipe.settings.in_effect("Score")
        return settings | ({"mu": None, "lam": None, "grid": self.grid} if self.grid else {})

    def shard(self, number: int) -> "Shard":
        return self.trees.load(number)._replace(judged=self.entailed.load(number) if self.entailed else None)

    def measure(self, shard: int) -> "Scored":
        from treesim.kernels.shard import score_shard

        workers = self.site.workers
        return workers.call(score_shard, self.shard(shard), self.recipe.settings, self.grid, workers.within_call)
