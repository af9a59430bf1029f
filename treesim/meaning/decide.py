"""From evidence to a label. Every job, and the pipeline, decides here and nowhere else."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treesim.config.profiles import Profile
from treesim.kernels.protocol import Scored
from treesim.meaning.evidence import SETTLED, Evidence, as_columns
from treesim.results.verdict import DIFFERENT, SAME, UNSURE

LABEL_CODES = {SAME: 1, UNSURE: 0, DIFFERENT: -1}  # in a stage's column `label`
# A conflict leaves this much of the probability, so that such pairs are still ranked among themselves.
_OVERRULED = 0.02
_UNDECIDED = 0.5


class Decision(NamedTuple):
    label: str  # for a grade, SAME is a pass
    probability: float
    relation: str


def decide(evidence: Evidence, profile: Profile) -> Decision:
    probability = _probability(evidence, profile)
    if evidence.has_conflict or probability < profile.no_below:
        label = DIFFERENT
    elif evidence.findings or probability < profile.yes_from:
        label = UNSURE
    else:
        return Decision(SAME, probability, "equivalent")
    return Decision(label, probability, _relation(evidence))


def _probability(evidence: Evidence, profile: Profile) -> float:
    measures = evidence.measures
    odds = measures[SETTLED]
    if math.isnan(odds):
        odds = profile.bias + sum(weight * measures[name] for name, weight in profile.weights.items())
    probability = 0.5 + 0.5 * math.tanh(odds / 2)
    if evidence.has_conflict:
        return probability * _OVERRULED
    return min(probability * profile.left_by_doubt, _UNDECIDED) if evidence.findings else probability


def _relation(evidence: Evidence) -> str:
    if not evidence.relation:
        return "other"
    return "contradicts" if evidence.has_conflict else evidence.relation


def decided(cases: Sequence[Evidence], profile: Profile) -> Scored:
    """As a stage keeps them: the probabilities, with the labels and the evidence as parts."""
    decisions = [decide(case, profile) for case in cases]
    labels = np.array([LABEL_CODES[decision.label] for decision in decisions], float)
    return Scored(np.array([[decision.probability for decision in decisions]]), as_columns(cases) | {"label": labels})
