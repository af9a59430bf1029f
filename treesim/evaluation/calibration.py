"""Thresholds for the precision that a user asks for, from that user's labels."""

import math
from dataclasses import asdict, dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from treesim.evaluation.metrics import Floats

_FOLDS, _LEAST_OF_A_KIND = 5, 10
_ONE_STANDARD_ERROR = 0.68


@dataclass(frozen=True)
class Calibration:
    applied: bool  # if not, the model's thresholds are as they were, and `message` says why
    message: str
    threshold: float | None = None
    # On pairs that the threshold was not chosen on, with 95% intervals.
    precision: float | None = None
    precision_interval: tuple[float, float] | None = None
    recall: float | None = None
    recall_interval: tuple[float, float] | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        return self.message


def _wilson(hits: int, total: int, confidence: float = 0.95) -> tuple[float, float]:
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre, margin = hits + z**2 / 2, z * math.sqrt(hits * (total - hits) / total + z**2 / 4)
    return max(0.0, (centre - margin) / (total + z**2)), min(1.0, (centre + margin) / (total + z**2))


def threshold_for(probability: Floats, truth: Floats, precision: float) -> float | None:
    """The lowest at which precision is a standard error above that asked for, so that it holds on new pairs too."""
    values, place = np.unique(-probability, return_inverse=True)
    hits, taken = np.bincount(place, truth).cumsum(), np.bincount(place).cumsum()
    enough = (k for k in np.flatnonzero(hits >= precision * taken)[::-1])
    last = next((k for k in enough if _wilson(int(hits[k]), int(taken[k]), _ONE_STANDARD_ERROR)[0] >= precision), None)
    # Half-way to the next pair, to leave room on both sides.
    return None if last is None else max(float(-values[last : last + 2].mean()), 1e-3)


def verdict_thresholds(
    probability: Floats, truth: Floats, precision: float, different_below: float
) -> dict[str, float]:
    """For `same` and for `different`, where this precision can be had; the second may stay as it is."""
    if (same_from := threshold_for(probability, truth, precision)) is None:
        return {}
    surely_not = threshold_for(1 - probability, 1 - truth, precision)
    below = different_below if surely_not is None else 1 - surely_not
    return {"same_from": same_from, "different_below": min(below, same_from)}


def too_few_labels(truth: Floats, precision: float) -> str:
    """Says so, if they are."""
    yes, no = int(truth.sum()), int((1 - truth).sum())
    needed = max(_LEAST_OF_A_KIND, math.ceil(_FOLDS / (_FOLDS - 1) / (1 - precision) - 1e-9))
    if yes >= needed and no >= _LEAST_OF_A_KIND:
        return ""
    return (
        f"Too few labels: a precision of {precision:g} needs at least {needed} yes and {_LEAST_OF_A_KIND} no, "
        f"and these have {yes} and {no}. The model is unchanged."
    )


def calibrate(probability: Floats, truth: Floats, precision: float) -> Calibration:
    if reason := too_few_labels(truth, precision):
        return Calibration(False, reason)
    shuffled = np.random.default_rng(0).permutation(len(truth))
    folds, called = np.empty(len(truth), int), np.zeros(len(truth), bool)
    folds[shuffled[np.argsort(truth[shuffled], kind="stable")]] = np.arange(len(truth)) % _FOLDS
    for fold in range(_FOLDS):
        fold_threshold = threshold_for(probability[folds != fold], truth[folds != fold], precision)
        called[folds == fold] = probability[folds == fold] >= (math.inf if fold_threshold is None else fold_threshold)
    threshold, hits = threshold_for(probability, truth, precision), int(truth[called].sum())
    if threshold is None or not hits:
        return Calibration(
            False,
            f"A precision of {precision:g} cannot be had on these labels. Ask for less, or label more pairs. "
            "The model is unchanged.",
        )
    (found, sure), (recall, spread) = (
        (hits / total, _wilson(hits, total)) for total in (int(called.sum()), int(truth.sum()))
    )
    message = (
        f"Threshold {threshold:.3f}. Held out, precision is {found:.3f} [{sure[0]:.3f}, {sure[1]:.3f}] "
        f"and recall {recall:.3f} [{spread[0]:.3f}, {spread[1]:.3f}]."
    )
    return Calibration(True, message, threshold, found, sure, recall, spread)
