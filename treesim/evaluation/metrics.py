"""Metrics and their bootstrap.

A resample is a row of counts, so one routine gives the estimate (all ones) and a thousand replicates at
once, which scipy's routines cannot. The tests check these against scipy and scikit-learn.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
REPLICATES = 1000
_MAX_RESAMPLED = 20_000
_CELLS_PER_BLOCK = 1 << 17  # so that a block stays in the processor's cache


def _centred(values: Floats) -> Floats:
    # Rounding noise must not pass for variation.
    return values - values.mean() if np.ptp(values) > 1e-12 else np.zeros_like(values)


def _correlation(x: Floats, y: Floats, xx: Floats, yy: Floats, xy: Floats) -> Floats:
    spread = (xx - x * x) * (yy - y * y)
    with np.errstate(all="ignore"):
        return np.where(spread > 1e-12 * xx * yy, (xy - x * y) / np.sqrt(spread), np.nan).clip(-1, 1)


def pearson(scores: Floats, gold: Floats, counts: Floats) -> Floats:
    x, y = _centred(scores), _centred(gold)
    return _correlation(*(np.stack([x, y, x * x, y * y, x * y]) @ counts.T / len(x)))


def _ranks(values: Floats, counts: Floats) -> Floats:
    """Each item's mid-rank within each resample."""
    order = np.argsort(values, kind="stable")
    _, starts, group = np.unique(values[order], return_index=True, return_inverse=True)
    tied = np.add.reduceat(counts[:, order], starts, axis=1)
    ranks: Floats = (tied.cumsum(axis=1) - (tied - 1) / 2)[:, group[np.argsort(order)]]
    return ranks


def spearman(scores: Floats, gold: Floats, counts: Floats) -> Floats:
    x, y = _ranks(scores, counts), _ranks(gold, counts)
    return _correlation(*(np.einsum("ij,ij->i", counts, term) / len(gold) for term in (x, y, x * x, y * y, x * y)))


def roc_auc(scores: Floats, gold: Floats, counts: Floats) -> Floats:
    positives = counts @ gold
    rank_sum = (_ranks(scores, counts) * counts) @ gold
    with np.errstate(all="ignore"):
        return np.asarray((rank_sum - positives * (positives + 1) / 2) / (positives * (len(gold) - positives)))


RESAMPLABLE = {"pearson": pearson, "spearman": spearman, "roc_auc": roc_auc}


def measure(metric: str, scores: Floats, gold: Floats) -> float:
    """NaN where the metric is undefined."""
    return float(RESAMPLABLE[metric](scores, gold, np.ones((1, len(gold))))[0]) if len(gold) > 1 else math.nan


def _threshold_metrics(scores: Floats, gold: Floats) -> dict[str, float]:
    """Average precision, and the threshold of best accuracy: a score at or above it counts as positive."""
    negated, group = np.unique(-scores, return_inverse=True)
    hits, taken = np.bincount(group, gold), np.bincount(group).cumsum()
    accuracy = (2 * hits.cumsum() - taken + len(gold) - gold.sum()) / len(gold)
    return {
        "average_precision": float(hits @ (hits.cumsum() / taken) / gold.sum()),
        "best_threshold": float(-negated[accuracy.argmax()]),
        "best_accuracy": float(accuracy.max()),
    }


def default_metric(gold: Floats) -> str:
    labels = set(np.unique(gold[~np.isnan(gold)])[:3].tolist())
    return "roc_auc" if labels in ({0, 1}, {-1, 1}) else "pearson" if labels else "mean_similarity"


def labelled(scores: Floats, gold: Floats, main: str) -> tuple[Floats, Floats]:
    """The pairs that have a gold score, with binary labels as 0 and 1."""
    known = ~np.isnan(gold)
    return scores[..., known], (gold[known] > 0).astype(float) if main == "roc_auc" else gold[known]


class Evaluation(NamedTuple):
    metrics: list[dict[str, float]]  # for each row of scores
    replicates: Floats  # of the main metric, likewise


def evaluate(scores: Floats, gold: Floats, main: str, seed: int) -> Evaluation:
    """Equal seeds give equal resamples, which makes the replicates of two models paired."""
    if main == "mean_similarity":
        return Evaluation([{main: float(row.mean())} for row in scores], np.full((len(scores), REPLICATES), np.nan))
    scores, gold = labelled(scores, gold, main)
    metrics = []
    for row in scores:
        values = {name: measure(name, row, gold) for name in dict.fromkeys([main, "pearson", "spearman"])}
        metrics.append(values | (_threshold_metrics(row, gold) if main == "roc_auc" else {}))
    generator, size = np.random.default_rng(seed), min(len(gold), _MAX_RESAMPLED)
    if size == len(gold):
        return Evaluation(metrics, _bootstrap(scores, gold, main, generator))
    # A subsample's spread, scaled to the full size, gives the same interval in bounded time.
    chosen = generator.choice(len(gold), size, replace=False)
    spread = _bootstrap(scores[:, chosen], gold[chosen], main, generator)
    spread -= spread.mean(axis=1, keepdims=True)
    return Evaluation(metrics, np.array([[values[main]] for values in metrics]) + spread * math.sqrt(size / len(gold)))


def _bootstrap(scores: Floats, gold: Floats, metric: str, generator: np.random.Generator) -> Floats:
    size, replicates = len(gold), np.empty((len(scores), REPLICATES))
    step = max(1, _CELLS_PER_BLOCK // size)
    for start in range(0, REPLICATES, step):
        rows = min(step, REPLICATES - start)
        draws = generator.integers(size, size=(rows, size), dtype=np.int32) + np.arange(rows)[:, None] * size
        counts = np.bincount(draws.ravel(), minlength=rows * size).reshape(rows, size).astype(float)
        replicates[:, start : start + rows] = [RESAMPLABLE[metric](row, gold, counts) for row in scores]
    return replicates


def interval(replicates: Floats) -> tuple[float, float]:
    """The 95% percentile interval; NaN where most resamples leave the metric undefined."""
    defined = np.sort(replicates[np.isfinite(replicates)])
    if len(defined) < len(replicates) / 2:
        return math.nan, math.nan
    margin = int(0.025 * len(defined))
    return float(defined[margin]), float(defined[-1 - margin])


def disagreement(scores: Floats, gold: Floats) -> Floats:
    """How far each score is from its gold score, both standardised; 0 where there is none."""
    known, result = ~np.isnan(gold), np.zeros(len(gold))
    if known.any() and (x := _centred(scores[known])).any() and (y := _centred(gold[known])).any():
        result[known] = np.abs(x / x.std() - y / y.std())
    return result
