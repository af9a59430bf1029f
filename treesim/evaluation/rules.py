"""What each rule is worth on data that is labelled yes or no."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treesim.evaluation.metrics import Floats, default_metric, labelled, measure
from treesim.kernels.protocol import Parts
from treesim.meaning.decide import LABEL_CODES, decide
from treesim.meaning.evidence import from_columns
from treesim.profiles import Profile
from treesim.results.verdict import SAME
from treesim.rule_table import RULES


class RuleWorth(NamedTuple):
    fired: int
    rightly: int  # on pairs that are labelled no
    # What switching it off would change.
    auc_change: float
    more_false_yes: int
    more_true_yes: int


def rule_worths(probability: Floats, parts: Parts, gold: Floats, job: str, profile: Profile) -> dict[str, RuleWorth]:
    if default_metric(gold) != "roc_auc":
        return {}
    (probability, *columns), truth = labelled(np.stack([probability, *parts.values()]), gold, "roc_auc")
    parts, worths = dict(zip(parts, columns)), {}
    auc = measure("roc_auc", probability, truth)
    for rule in (rule for rule in RULES if job in rule.jobs):
        fired = np.flatnonzero(parts[rule.column])
        cases = from_columns({name: column[fired] for name, column in parts.items()})
        decisions, without = [decide(case.without(rule), profile) for case in cases], probability.copy()
        without[fired] = [decision.probability for decision in decisions]
        is_yes = np.array([decision.label == SAME for decision in decisions], bool)
        freed = truth[fired][is_yes & (parts["label"][fired] != LABEL_CODES[SAME])]
        change = measure("roc_auc", without, truth) - auc
        worths[rule.name] = RuleWorth(
            len(fired), int((1 - truth[fired]).sum()), change, int((1 - freed).sum()), int(freed.sum())
        )
    return worths


def summed(worths: Sequence[RuleWorth]) -> RuleWorth:
    """Over the data sets of a suite, whose ROC AUC is their mean."""
    total = RuleWorth(*map(sum, zip(*worths)))
    return total._replace(auc_change=total.auc_change / len(worths))
