"""How good probabilities and the verdicts made from them are, and the curves that show it."""

import math

import numpy as np

from treesim.config.profiles import Profile
from treesim.evaluation.metrics import Floats, default_metric, labelled, measure
from treesim.kernels.protocol import Parts
from treesim.meaning.decide import LABEL_CODES
from treesim.results.verdict import SAME, UNSURE

Points = list[tuple[float, float]]
_BINS, _CURVE_POINTS = 10, 100


def verdict_metrics(probability: Floats, labels: Floats, gold: Floats) -> dict[str, float]:
    """`yes_rate` is the share called the same, or that passes. The rest needs labels of yes or no."""
    metrics = {"yes_rate": float(np.mean(labels == LABEL_CODES[SAME]))}
    if default_metric(gold) != "roc_auc":
        return metrics
    (probability, labels), truth = labelled(np.stack([probability, labels]), gold, "roc_auc")
    yes = labels == LABEL_CODES[SAME]
    return metrics | {
        "agreement": float(np.mean(yes == truth)),
        "balanced_accuracy": float(yes[truth > 0].mean() + 1 - yes[truth == 0].mean()) / 2,
        "precision": float(truth[yes].mean()) if yes.any() else math.nan,
        "recall": float(yes[truth > 0].mean()),
        "false_yes_rate": float(yes[truth == 0].mean()),
        "unsure_rate": float(np.mean(labels == LABEL_CODES[UNSURE])),
        "calibration_error": calibration_error(probability, truth),
    }


def part_metrics(parts: Parts, gold: Floats, profile: Profile) -> dict[str, float]:
    """The ROC AUC of a verdict's judge alone, and of that joined with the trees but without the exact checks."""
    if default_metric(gold) != "roc_auc":
        return {}
    joined = np.sum([weight * parts[name] for name, weight in profile.weights.items()], axis=0)
    columns, truth = labelled(np.stack([parts["judge"], joined]), gold, "roc_auc")
    return {name: measure("roc_auc", odds, truth) for name, odds in zip(("judge_alone", "with_trees"), columns)}


def _bins(probability: Floats, truth: Floats) -> tuple[Floats, Floats, Floats]:
    """For each tenth of the scale that has pairs: their number, mean probability and share of yes."""
    place = np.minimum((probability * _BINS).astype(int), _BINS - 1)
    count, claimed, found = (np.bincount(place, weights, _BINS).astype(float) for weights in (None, probability, truth))
    used = count > 0
    return count[used], claimed[used] / count[used], found[used] / count[used]


def calibration_error(probability: Floats, truth: Floats) -> float:
    count, claimed, found = _bins(probability, truth)
    return float(np.average(abs(claimed - found), weights=count))


def calibration_curve(scores: Floats, truth: Floats) -> Points:
    return list(zip(*(values.tolist() for values in _bins(scores.clip(0, 1), truth)[1:])))


def _at_thresholds(scores: Floats, truth: Floats) -> tuple[Floats, Floats, Floats]:
    """Falling thresholds, and the right and the wrong pairs at or above each."""
    thresholds = np.unique(np.quantile(scores, np.linspace(0, 1, _CURVE_POINTS), method="lower"))[::-1]
    right, wrong = (
        len(side) - np.searchsorted(np.sort(side), thresholds) for side in (scores[truth > 0], scores[truth == 0])
    )
    return thresholds, right.astype(float), wrong.astype(float)


def roc_curve(scores: Floats, truth: Floats) -> Points:
    _, right, wrong = _at_thresholds(scores, truth)
    return [(0.0, 0.0), *zip((wrong / wrong[-1]).tolist(), (right / right[-1]).tolist())]


def precision_curve(scores: Floats, truth: Floats) -> Points:
    thresholds, right, wrong = _at_thresholds(scores, truth)
    return list(zip(thresholds.clip(0, 1).tolist(), (right / (right + wrong)).tolist()))
