"""Fitting the aligned scorer's penalties, and checking the fit on pairs it has not seen."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from treesim.config.dataset import Dataset
from treesim.config.registry import PENALTIES
from treesim.config.settings import Settings
from treesim.datasets import catalogue
from treesim.evaluation.metrics import REPLICATES, Floats, evaluate, interval, labelled, measure
from treesim.kernels.aligned.measures import combine
from treesim.kernels.protocol import Parts
from treesim_configs import shipped

FOLDS = 5
_CLEAR_GAIN = 0.005


class Labelled(NamedTuple):
    parts: Parts
    gold: Floats
    metric: str
    weight: float

    @classmethod
    def of(cls, parts: Parts, gold: Floats, metric: str, weight: float) -> "Labelled":
        """The pairs that have a gold score."""
        columns, known = labelled(np.stack(list(parts.values())), gold, metric)
        return cls(dict(zip(parts, columns)), known, metric, weight)

    def rows(self, chosen: np.typing.NDArray[np.bool_]) -> "Labelled":
        return Labelled(
            {name: values[chosen] for name, values in self.parts.items()}, self.gold[chosen], self.metric, self.weight
        )

    def measured(self, settings: Settings) -> float:
        return measure(self.metric, combine(self.parts, settings), self.gold)


def collection_weights(datasets: Sequence[Dataset]) -> list[float]:
    """Weights that sum to 1 and make each collection count once, however many data sets it is cut into."""
    sources = [dataset.path or catalogue.entry(dataset.name)["collection"] for dataset in datasets]
    return [1 / (sources.count(source) * len(set(sources))) for source in sources]


def fit_penalties(datasets: Sequence[Labelled], settings: Settings) -> Settings:
    """Coordinate ascent from zero on the mean metric. Large constants are charged for, so that no one
    data set can push a penalty far."""
    search, names = shipped("tuning")["penalties"], [penalty.setting for penalty in PENALTIES]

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


def fit_entailment(datasets: Sequence[Labelled], settings: Settings) -> Settings:
    """How entailment joins the trees' score, whose own constants stay as they are."""
    grid = shipped("tuning")["entailment"]
    points = (settings.changed(**dict(zip(grid, values))) for values in product(*grid.values()))
    return max(points, key=lambda point: np.nansum([dataset.weight * dataset.measured(point) for dataset in datasets]))


def keep_untested(datasets: Sequence[Labelled], fitted: Settings, start: Settings) -> tuple[Settings, list[str]]:
    """Put back each penalty that the fit more than halved without clear evidence against it, and name those.

    Data that seldom swaps roles cannot show what a swap is worth, and would turn its penalty off.
    """
    kept = []
    for penalty in PENALTIES:
        before = getattr(start, penalty.setting)
        restored = fitted.changed(**{penalty.setting: before})
        if getattr(fitted, penalty.setting) < before / 2 and not _clearly_better(datasets, fitted, restored):
            fitted = restored
            kept.append(penalty.setting)
    return fitted, kept


def _clearly_better(datasets: Sequence[Labelled], first: Settings, second: Settings) -> bool:
    gain = np.zeros(REPLICATES)
    for dataset in datasets:
        scores = np.stack([combine(dataset.parts, settings) for settings in (first, second)])
        replicates = evaluate(scores, dataset.gold, dataset.metric, seed=0).replicates
        gain += dataset.weight * (replicates[0] - replicates[1])
    return interval(gain)[0] > _CLEAR_GAIN


def chance(metric: str) -> float:
    return 0.5 if metric in ("roc_auc", "balanced_accuracy") else 0.0


def cross_validate(datasets: Sequence[Labelled], settings: Settings, kept: Sequence[str] = ()) -> list[float]:
    """Each data set's metric when every pair is scored with penalties fitted without its fold."""
    folds = [np.random.default_rng(0).permutation(len(dataset.gold)) % FOLDS for dataset in datasets]
    scores = [np.empty(len(dataset.gold)) for dataset in datasets]
    for fold in range(FOLDS):
        fitted = (fit_entailment if settings.entailment else fit_penalties)(
            [dataset.rows(fold_of != fold) for dataset, fold_of in zip(datasets, folds)], settings
        )
        fitted = fitted.changed(**{name: getattr(settings, name) for name in kept})
        for dataset, fold_of, out in zip(datasets, folds, scores):
            out[fold_of == fold] = combine(dataset.rows(fold_of == fold).parts, fitted)
    return [measure(dataset.metric, held_out, dataset.gold) for dataset, held_out in zip(datasets, scores)]
