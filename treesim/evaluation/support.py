"""Fitting the weights of a claim's evidence, when only whole answers are labelled."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from treesim.evaluation.metrics import Floats, labelled
from treesim.kernels.protocol import Parts
from treesim.meaning.evidence import SETTLED
from treesim.meaning.support.pooling import OPENS

_SOFTNESS = 0.1  # of the minimum over claims, in log-odds, so that the fit has a slope to follow
_SURE, _SHRINKAGE = 12.0, 2e-3


class LabelledAnswers(NamedTuple):
    parts: Parts  # a row for each claim
    gold: Floats  # for each answer; NaN if it has no label

    def mean_by_class(self, values: Floats) -> float:
        """Of a value for each answer, with supported and unsupported ones counting alike."""
        known, truth = labelled(values, self.gold, "roc_auc")
        return float(known[truth > 0].mean() + known[truth == 0].mean()) / 2

    def balanced_accuracy(self, is_yes: np.typing.NDArray[np.bool_]) -> float:
        return self.mean_by_class((is_yes == (self.gold > 0)).astype(float))


def fit_claim_weights(datasets: Sequence[LabelledAnswers], names: Sequence[str]) -> tuple[dict[str, float], float]:
    """Weights of at least 0, and a bias, that give each answer the log-odds of its weakest claim.

    Every set and both labels count alike, so that even odds are the threshold of best balanced accuracy.
    """
    tables = [np.column_stack([dataset.parts[name] for name in names]) for dataset in datasets]
    spread = np.concatenate(tables).std(axis=0)

    def surprise(dataset: LabelledAnswers, odds: Floats) -> float:
        settled = dataset.parts[SETTLED]
        odds = np.where(np.isnan(settled), odds, settled.clip(-_SURE, _SURE))
        weakest = -_SOFTNESS * np.logaddexp.reduceat(-odds / _SOFTNESS, np.flatnonzero(dataset.parts[OPENS]))
        return dataset.mean_by_class(np.logaddexp(0, weakest) - (dataset.gold > 0) * weakest)

    def loss(line: Floats) -> float:
        weights, bias = line[:-1], line[-1]
        mean = fmean(surprise(dataset, table @ weights + bias) for dataset, table in zip(datasets, tables))
        return mean + _SHRINKAGE * float(np.sum((weights * spread) ** 2))

    *weights, bias = minimize(loss, np.zeros(len(names) + 1), bounds=[(0, None)] * len(names) + [(None, None)]).x
    return {name: round(float(weight), 3) for name, weight in zip(names, weights)}, round(float(bias), 3)


def best_threshold(datasets: Sequence[LabelledAnswers], scores: Sequence[Floats]) -> float:
    """The one that gives the best mean balanced accuracy."""

    def merit(threshold: float) -> float:
        return fmean(dataset.balanced_accuracy(each >= threshold) for dataset, each in zip(datasets, scores))

    return float(max(np.unique(np.concatenate(scores).round(4)), key=merit))
