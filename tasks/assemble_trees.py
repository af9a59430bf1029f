"""AssembleTrees: weighted trees as flat arrays."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treesim.messages import progress
from treesim_tasks.corpus_stats import CorpusStats
from treesim_tasks.embed import Embed
from treesim_tasks.model_stage import ModelStage
from treesim_tasks.stage import Facts, Stage
from treesim_tasks.train_tags import TrainTags

if TYPE_CHECKING:
    from treesim.runtime.score import Shard


class AssembleTrees(ModelStage):
    @cached_property
    def statistics(self) -> CorpusStats:
        return CorpusStats(site=self.site, dataset=self.recipe.corpus or self.dataset, recipe=self.recipe)

    @cached_property
    def embedded(self) -> Embed:
        return Embed(site=self.site, dataset=self.dataset, recipe=self.recipe)

    @cached_property
    def tags(self) -> TrainTags | None:
        settings = self.recipe.settings
        return (
            TrainTags(site=self.site, recipe=self.recipe)
            if settings.weights == "pos" and not settings.tag_vectors
            else None
        )

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {"statistics": self.statistics, "vectors": self.embedded, **({"tags": self.tags} if self.tags else {})}

    def settings(self) -> Mapping[str, Any]:
        settings = self.recipe.settings.in_effect("Words", "AssembleTrees")
        settings.pop("tag_vectors", None)
        return settings | ({"weighting": self.recipe.weighting} if self.recipe.weighting else {})

    def build(self, folder: Path, facts: Facts) -> None:
        from treesim.storage.arrays import save_arrays
        from treesim.trees.assemble import assemble
        from treesim.vectors.embedding import lengths
        from treesim.weights.schemes import Weighting
        from treesim.weights.tag_vectors import load_tag_vectors

        settings, statistics = self.recipe.settings, self.statistics.load()
        tags = self.tags.trained if self.tags else Path(settings.tag_vectors)
        weighting = Weighting(settings, load_tag_vectors(tags) if settings.weights == "pos" else None)
        facts.update(leaves=0, leaves_with_vector=0)
        for shard in progress("Assembling", None, "shard", self.parsed.shards()):
            embedding = self.embedded.load(shard)
            forest = assemble(self.parsed.parses(shard), embedding, statistics, weighting)
            save_arrays(folder / f"trees-{shard:05}.npz", forest)
            facts["leaves"] += len(forest.row)
            facts["leaves_with_vector"] += int((lengths(embedding.vectors)[forest.row] > 0).sum())

    def load(self, shard: int) -> "Shard":
        from treesim.runtime.score import Shard
        from treesim.storage.arrays import load_arrays
        from treesim.trees.forest import Forest

        forest = load_arrays(self.path / f"trees-{shard:05}.npz", Forest)
        return Shard(forest, self.embedded.load(shard), self.parsed.pairs(shard))
