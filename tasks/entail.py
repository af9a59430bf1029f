"""Entail: what a cross-encoder makes of every pair, both ways."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treesim.parsing.reading import load_readings
from treesim_tasks.fetch_model import FetchModel
from treesim_tasks.model_stage import ModelStage
from treesim_tasks.stage import Facts, Stage

if TYPE_CHECKING:
    from treesim.kernels.leaves import Floats


class NetworkStage(ModelStage):
    """Runs the recipe's network on every pair."""

    @cached_property
    def model(self) -> FetchModel:
        assert self.recipe.network
        return FetchModel(site=self.site, model=self.recipe.network)

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {"parses": self.parsed, "model": self.model}

    def texts(self, shard: int) -> list[tuple[str, str]]:
        inputs = self.parsed.serialised(shard), self.parsed.pairs(shard), self.recipe.settings
        return self.site.workers.call(_texts, *inputs)


class Entail(NetworkStage):
    def settings(self) -> Mapping[str, Any]:
        return {"quantities_spelt_alike": self.recipe.settings.kernel_entry.has_penalties}

    def build(self, folder: Path, facts: Facts) -> None:
        import numpy as np

        from treesim.judge.entailment.cross_encoder import CrossEncoder

        cache, workers = self.site.sentence_cache(), self.site.workers
        nli = CrossEncoder(self.model.model, self.recipe.settings.language_code, cache, workers)

        def entail_shard(shard: int) -> None:
            np.save(folder / f"odds-{shard:05}.npy", nli.both_ways(self.texts(shard)))

        self.each_shard(entail_shard, self.parsed.shards())
        facts["judged"] = cache.computed

    def load(self, shard: int) -> "Floats":
        import numpy as np

        odds: Floats = np.load(self.path / f"odds-{shard:05}.npy")
        return odds


def _texts(parses: bytes, *rest: Any) -> list[tuple[str, str]]:
    from treesim.meaning.mentions import judged_texts

    return judged_texts(load_readings(parses), *rest)
