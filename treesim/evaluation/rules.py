"""What each rule is worth on data that is labelled yes or no."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treesim.config.profiles import Profile
from treesim.config.rules import CONFLICT, RULES
from treesim.evaluation.metrics import Floats, default_metric, labelled, measure
from treesim.kernels.protocol import Parts
from treesim.meaning.decide import LABEL_CODES, decide
from treesim.meaning.evidence import IS_CLOSE, from_columns
from treesim.meaning.verify.pooling import weakest
from treesim.results.verdict import SAME


class RuleWorth(NamedTuple):
    fired: int
    rightly: int  # on pairs that are labelled no
    # What switching it off would change.
    auc_change: float
    more_false_yes: int
    more_true_yes: int
    # Of the firings, those that overruled the sum.
    overruled: int = 0
    overruled_rightly: int = 0


def rule_worths(probability: Floats, parts: Parts, gold: Floats, job: str, profile: Profile) -> dict[str, RuleWorth]:
    """`probability` and `parts` have a row for each pair, or for each claim of each answer."""
    if default_metric(gold) != "roc_auc":
        return {}

    def of_cases(values: Floats) -> Floats:
        return labelled(weakest(values, parts), gold, "roc_auc")[0]

    truth, worths = labelled(gold, gold, "roc_auc")[1], {}
    auc, was_yes = measure("roc_auc", of_cases(probability), truth), of_cases(parts["label"]) == LABEL_CODES[SAME]
    for rule in (rule for rule in RULES if job in rule.jobs):
        fired = np.flatnonzero(parts[rule.column])
        cases = from_columns({name: column[fired] for name, column in parts.items()})
        cases = [case.without(rule) for case in cases]
        decisions = [decide(case, profile) for case in cases]
        without, labels = probability.copy(), parts["label"].copy()
        without[fired] = [decision.probability for decision in decisions]
        labels[fired] = [LABEL_CODES[decision.label] for decision in decisions]
        hit = truth[of_cases(1 - parts[rule.column]) == 0]
        freed = truth[(of_cases(labels) == LABEL_CODES[SAME]) & ~was_yes]
        change = measure("roc_auc", of_cases(without), truth) - auc
        overrules = parts[rule.column] * parts.get(IS_CLOSE, 1) * (rule.strength == CONFLICT)
        overruled = truth[of_cases(1 - overrules) == 0]
        worths[rule.name] = RuleWorth(
            len(hit), _noes(hit), change, _noes(freed), int(freed.sum()), len(overruled), _noes(overruled)
        )
    return worths


def _noes(truth: Floats) -> int:
    return int((1 - truth).sum())


def summed(worths: Sequence[RuleWorth]) -> RuleWorth:
    """Over the data sets of a suite, whose ROC AUC is their mean."""
    total = RuleWorth(*map(sum, zip(*worths)))
    return total._replace(auc_change=total.auc_change / len(worths))
