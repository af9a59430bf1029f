"""The threshold of `verify`, or of a method that it is measured against, from labelled answers."""

from collections.abc import Sequence
from statistics import fmean

from treesim.evaluation.metrics import Floats, labelled


def balanced_accuracy(scores: Floats, gold: Floats, threshold: float) -> float:
    """Supported and unsupported answers count alike. `gold` is NaN for an answer that has no label."""
    known, truth = labelled(scores, gold, "roc_auc")
    return float((known[truth > 0] >= threshold).mean() + (known[truth == 0] < threshold).mean()) / 2


def best_threshold(scores: Sequence[Floats], gold: Sequence[Floats], candidates: Sequence[float]) -> float:
    """The one with the best mean balanced accuracy over the data sets. Of equally good ones, the strictest."""
    return max(candidates, key=lambda mark: (fmean(balanced_accuracy(*each, mark) for each in zip(scores, gold)), mark))
