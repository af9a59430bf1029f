"""What a report is made from, and what it is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from treesim.config.recipe import Recipe
from treesim.evaluation.experiments import Experiment
from treesim.evaluation.history import Run
from treesim.evaluation.results import Results
from treesim.reporting.charts import Chart
from treesim.reporting.tables import TextTable
from treesim.results.explanation import Explanation


class WorstPair(NamedTuple):
    model: str
    dataset: str
    line: int
    gold: float
    explanation: Explanation


@dataclass(frozen=True)
class Content:
    title: str
    results: Results
    featured: Sequence[str]  # the models of the main tables
    recipes: Mapping[str, Recipe]
    coverage: Mapping[str, float]  # the share of each model's leaves that have a vector
    notes: Sequence[str]
    not_run: Mapping[str, str]  # model: reason
    experiments: Sequence[Experiment]
    worst: Sequence[WorstPair]
    history: Sequence[Run]  # with this run last
    lookups: Sequence[tuple[str, str, int, Mapping[str, float]]] = ()  # model, query set, its size, metrics

    @property
    def parsers(self) -> list[str]:
        return sorted({recipe.parser.identity for recipe in self.recipes.values()})


@dataclass
class Section:
    title: str
    source: str = ""
    notes: Sequence[str] = ()
    charts: list[Chart] = field(default_factory=list)
    tables: list[TextTable] = field(default_factory=list)
