"""Fitting the aligned scorer's penalties, and checking the fit on pairs it has not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treesim.config import shipped
from treesim.datasets import catalogue
from treesim.datasets.dataset import Dataset
from treesim.evaluation.metrics import Floats, measure
from treesim.kernels.aligned_scores import combine
from treesim.settings import PENALTIES, Settings

FOLDS = 5


class Labelled(NamedTuple):
    parts: Floats
    gold: Floats
    metric: str
    weight: float

    def rows(self, chosen: np.typing.NDArray[np.bool_]) -> "Labelled":
        return Labelled(self.parts[chosen], self.gold[chosen], self.metric, self.weight)

    def measured(self, settings: Settings) -> float:
        return measure(self.metric, combine(self.parts, settings), self.gold)


def collection_weights(datasets: Sequence[Dataset]) -> list[float]:
    """Weights that sum to 1 and make each collection count once, however many data sets it is cut into."""
    sources = [dataset.path or catalogue.entry(dataset.name)["collection"] for dataset in datasets]
    return [1 / (sources.count(source) * len(set(sources))) for source in sources]


def fit_penalties(datasets: Sequence[Labelled], settings: Settings) -> Settings:
    """Coordinate ascent from zero on the mean metric. Large constants are charged for, so that no one
    data set can push a penalty far."""
    search, names = shipped("tuning")["penalties"], [f"{name}_penalty" for name in PENALTIES]

    def merit(candidate: Settings) -> float:
        mean = np.nansum([dataset.weight * dataset.measured(candidate) for dataset in datasets])
        return float(mean - search["shrinkage"] * sum(value**2 for value in candidate.penalties))

    best = settings.changed(**dict.fromkeys(names, 0.0))
    for _ in range(search["rounds"]):
        before = best
        for name in names:
            best = max((best.changed(**{name: value}) for value in search["values"]), key=merit)
        if best == before:
            break
    return best


def cross_validate(datasets: Sequence[Labelled], settings: Settings) -> list[float]:
    """Each data set's metric when every pair is scored with penalties fitted without its fold."""
    folds = [np.random.default_rng(0).permutation(len(dataset.gold)) % FOLDS for dataset in datasets]
    scores = [np.empty(len(dataset.gold)) for dataset in datasets]
    for fold in range(FOLDS):
        fitted = fit_penalties([dataset.rows(own != fold) for dataset, own in zip(datasets, folds)], settings)
        for dataset, own, out in zip(datasets, folds, scores):
            out[own == fold] = combine(dataset.parts[own == fold], fitted)
    return [measure(dataset.metric, own, dataset.gold) for dataset, own in zip(datasets, scores)]
