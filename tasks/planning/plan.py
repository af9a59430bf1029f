"""What a run will evaluate, with every name, file and fallback resolved."""

from dataclasses import dataclass

from treesim.config.dataset import Dataset
from treesim.config.recipe import Recipe
from treesim_tasks.score import Grid


@dataclass(frozen=True)
class Trial:
    """One model on some data sets; with a grid, one model for each of its points."""

    labels: tuple[str, ...]
    recipe: Recipe
    datasets: tuple[Dataset, ...]
    grid: Grid = ()
    job: str = "score"  # or "check" for its verdicts, "grade", "verify", or one of its baselines
    multilingual: Recipe | None = None  # for those of the data sets that are not English
    foreign: tuple[Dataset, ...] = ()

    def recipe_for(self, dataset: Dataset) -> Recipe:
        return self.multilingual if self.multilingual and dataset in self.foreign else self.recipe


@dataclass(frozen=True)
class LookupTrial:
    label: str
    recipe: Recipe
    query_set: str


@dataclass(frozen=True)
class Plan:
    title: str
    trials: tuple[Trial, ...]
    featured: tuple[str, ...]  # the labels of the main tables
    notes: tuple[str, ...] = ()
    not_run: tuple[tuple[str, str], ...] = ()  # label, reason
    experiments: tuple[str, ...] = ()
    history: str = "[]"  # JSON: the kept runs of a corpus, then this one without its scores
    failures: tuple[str, ...] = ()  # that did not stop the rest, but fail the run in the end
    lookups: tuple[LookupTrial, ...] = ()
