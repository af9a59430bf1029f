"""The few numbers that join a judge's output with what the trees measure."""

from collections.abc import Sequence

import numpy as np

from treesim.config.judges import MEASURES, Join
from treesim.config.profiles import Profile
from treesim.evaluation.metrics import Floats
from treesim.evaluation.tuning import Labelled
from treesim.evaluation.weight_fitting import fit_weights
from treesim.meaning.decide import decide
from treesim.meaning.evidence import SETTLED, Evidence, from_columns


def undecided(dataset: Labelled) -> Labelled:
    """The pairs that a join has a say in: not identical texts, nor those that an exact check objects to."""
    is_checked = np.array([bool(case.findings) for case in from_columns(dataset.parts)])
    return dataset.rows(np.isnan(dataset.parts[SETTLED]) & ~is_checked)


def fitted_join(datasets: Sequence[Labelled]) -> Join | None:
    """None if no set has both labels."""
    usable = [dataset for dataset in map(undecided, datasets) if len(set(dataset.gold)) == 2]
    total = sum(dataset.weight for dataset in usable)
    shares = [dataset._replace(weight=dataset.weight / total) for dataset in usable]
    return Join(*fit_weights(shares, MEASURES)) if usable else None


def calibration(odds: Sequence[Floats], truth: Sequence[Floats]) -> Join:
    """For a task in which the trees have no say: from the network's odds on each source to ones that can be trusted."""
    sources = [Labelled({"judge": x}, y, "roc_auc", 1 / len(odds)) for x, y in zip(odds, truth)]
    return Join(*fit_weights(sources, ["judge"]))


def chances_under(join: Join, cases: Sequence[Evidence]) -> Floats:
    """Each pair's probability, or 0 if an exact check objects to it."""
    profile = Profile(join.weights, join.bias, yes_from=0, no_below=0)
    return np.array([0.0 if case.findings else decide(case, profile).probability for case in cases])
