"""The base of the stages that depend on a model's settings."""

from functools import cached_property

from treesim.config.recipe import Recipe
from treesim_tasks.parse import Parse
from treesim_tasks.read_pairs import DatasetStage
from treesim_tasks.records import record


class ModelStage(DatasetStage):
    recipe: Recipe = record(Recipe)

    @cached_property
    def parsed(self) -> Parse:
        return Parse(site=self.site, dataset=self.dataset, parser=self.recipe.parser)
