"""TrainTags: the tag vectors of the `pos` weighting, from the graded sets of the dev suite."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from treesim.config.dataset import Dataset
from treesim.config.recipe import Recipe
from treesim.datasets import catalogue
from treesim.datasets.pairs import SHARD_PAIRS
from treesim_tasks.embed import Embed
from treesim_tasks.records import record
from treesim_tasks.stage import Facts, Stage

if TYPE_CHECKING:
    from treesim.weights.tag_vectors import GradedPairs


class TrainTags(Stage):
    recipe: Recipe = record(Recipe)

    @property
    def label(self) -> str:
        return "dev"

    @property
    def trained(self) -> Path:
        return self.path / "tag-vectors.json"

    @cached_property
    def embedded(self) -> list[Embed]:
        graded = [name for name in catalogue.members("dev") if catalogue.entry(name)["metric"] != "roc_auc"]
        return [Embed(site=self.site, dataset=Dataset(name), recipe=self.recipe) for name in graded]

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {task.label: task for task in self.embedded}

    def build(self, folder: Path, facts: Facts) -> None:
        from treesim.weights.tag_vectors import save_tag_vectors, train

        save_tag_vectors(folder / self.trained.name, train(self._examples()))

    def _examples(self) -> Iterator["GradedPairs"]:
        from treesim.weights.tag_vectors import GradedPairs

        for task in self.embedded:
            low, high = catalogue.entry(task.dataset.name)["scale"]
            gold = (task.parsed.source.column("gold") - low) / (high - low)
            for shard in task.parsed.shards():
                shard_gold = gold[shard * SHARD_PAIRS : (shard + 1) * SHARD_PAIRS]
                yield GradedPairs(task.parsed.parses(shard), task.load(shard), task.parsed.pairs(shard), shard_gold)
