"""AssembleTrees: weighted trees as flat arrays."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treesim.parsing.reading import load_readings
from treesim_tasks.corpus_stats import CorpusStats
from treesim_tasks.embed import Embed
from treesim_tasks.model_stage import ModelStage
from treesim_tasks.stage import Facts, Stage
from treesim_tasks.train_tags import TrainTags

if TYPE_CHECKING:
    from treesim.kernels.shard import Shard
    from treesim.trees.forest import Forest
    from treesim.vectors.embedding import Embedding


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
        from treesim.trees.assembly_workers import assembly_workers
        from treesim.weights.tag_vectors import load_tag_vectors

        settings, statistics = self.recipe.settings, self.statistics.load()
        path = self.tags.trained if self.tags else Path(settings.tag_vectors).expanduser()
        tags = load_tag_vectors(path) if settings.weights == "pos" else None

        def assemble_shard(shard: int) -> tuple[int, int]:
            inputs = self.parsed.serialised(shard), self.embedded.load(shard), statistics, settings, tags
            forest, with_vector = assembly_workers(settings, self.site.workers).call(_assemble, *inputs)
            save_arrays(folder / f"trees-{shard:05}.npz", forest)
            return len(forest.row), with_vector

        facts["leaves"], facts["leaves_with_vector"] = map(
            sum, zip(*self.each_shard(assemble_shard, self.parsed.shards()))
        )

    def load(self, shard: int) -> "Shard":
        from treesim.kernels.shard import Shard
        from treesim.storage.arrays import load_arrays
        from treesim.trees.forest import Forest

        forest = load_arrays(self.path / f"trees-{shard:05}.npz", Forest)
        return Shard(forest, self.embedded.load(shard), self.parsed.pairs(shard))


def _assemble(parses: bytes, embedding: "Embedding", *weighting: Any) -> tuple["Forest", int]:
    """The trees, and how many of their leaves have a vector."""
    from treesim.trees.assembly_workers import assemble_with
    from treesim.vectors.embedding import lengths

    forest = assemble_with(load_readings(parses), embedding, *weighting)
    return forest, int((lengths(embedding.vectors)[forest.row] > 0).sum())
