"""Fitting the weights of the evidence behind verdicts and grades."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from treesim.evaluation.metrics import Floats
from treesim.evaluation.tuning import Labelled

_COMPARISONS, _SHRINKAGE = 20_000, 5e-5
# On a graded scale from 0 to 1, the pairs that are surely the same, and surely not.
_SAME_FROM, _DIFFERENT_UP_TO = 0.92, 0.55


def as_yes_or_no(dataset: Labelled) -> Labelled:
    """Graded sets bring natural and unrelated pairs, which the adversarial ones lack."""
    if dataset.metric == "roc_auc":
        return dataset
    grade = (dataset.gold - dataset.gold.min()) / np.ptp(dataset.gold)
    sure = dataset._replace(gold=(grade >= _SAME_FROM).astype(float), metric="roc_auc")
    return sure.rows((grade >= _SAME_FROM) | (grade <= _DIFFERENT_UP_TO))


def _table(dataset: Labelled, names: Sequence[str]) -> Floats:
    return np.column_stack([dataset.parts[name] for name in names])


def fit_weights(datasets: Sequence[Labelled], names: Sequence[str]) -> tuple[dict[str, float], float]:
    """Weights of at least 0, and a bias, that give log-odds.

    Sets draw the line in different places, so the weights are fitted to rank within each set, and only their scale and
    the bias to all labels together.
    """
    direction = _ranking_weights(datasets, names)
    odds = np.concatenate([_table(dataset, names) @ direction for dataset in datasets])
    truth = np.concatenate([dataset.gold for dataset in datasets])
    share = np.concatenate([np.full(len(dataset.gold), dataset.weight / len(dataset.gold)) for dataset in datasets])

    def surprise(line: Floats) -> float:
        fitted = line[0] * odds + line[1]
        return float(share @ (np.logaddexp(0, fitted) - truth * fitted))

    scale, bias = minimize(surprise, [0.1, 0.0], bounds=[(0, None), (None, None)]).x
    return {name: round(float(scale * weight), 3) for name, weight in zip(names, direction)}, round(float(bias), 3)


def _ranking_weights(datasets: Sequence[Labelled], names: Sequence[str]) -> Floats:
    """Minimise a smooth count of the times that a no outranks a yes."""
    generator, leads = np.random.default_rng(0), []
    for dataset in datasets:
        table, size = _table(dataset, names), round(_COMPARISONS * len(datasets) * dataset.weight)
        yes, no = (table[generator.choice(np.flatnonzero(dataset.gold == label), size)] for label in (1, 0))
        leads.append(yes - no)
    spread = np.concatenate(leads).std(axis=0) + 1e-9
    lead = np.concatenate(leads) / spread

    def loss(weights: Floats) -> tuple[float, Floats]:
        wrong = expit(-lead @ weights)
        gradient = 2 * _SHRINKAGE * weights - (wrong * (1 - wrong)) @ lead / len(lead)
        return float(wrong.mean() + _SHRINKAGE * weights @ weights), gradient

    start, bounds = np.full(len(names), 0.3), [(0, None)] * len(names)
    weights: Floats = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-12).x / spread
    return weights
