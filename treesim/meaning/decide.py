"""From evidence to a label. Every job, and the pipeline, decides here and nowhere else."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treesim.kernels.protocol import Scored
from treesim.meaning.evidence import SETTLED, Evidence, as_columns
from treesim.profiles import Profile
from treesim.results.verdict import DIFFERENT, SAME, UNSURE
from treesim.rule_table import CONFLICT, DOUBT

LABEL_CODES = {SAME: 1, UNSURE: 0, DIFFERENT: -1}  # in a stage's column `label`
# A conflict leaves this much of the probability, so that such pairs are still ranked among themselves.
_OVERRULED = 0.02
_UNDECIDED = 0.5


class Decision(NamedTuple):
    label: str  # for a grade, SAME is a pass
    probability: float
    relation: str


def decide(evidence: Evidence, profile: Profile) -> Decision:
    measures, strengths = evidence.measures, {finding.rule.strength for finding in evidence.findings}
    odds = measures[SETTLED]
    if math.isnan(odds):
        odds = profile.bias + sum(weight * measures[name] for name, weight in profile.weights.items())
    probability = 0.5 + 0.5 * math.tanh(odds / 2)
    if CONFLICT in strengths:
        probability *= _OVERRULED
    if DOUBT in strengths:
        probability = min(probability * profile.left_by_doubt, _UNDECIDED)

    if CONFLICT in strengths or probability < profile.no_below:
        label = DIFFERENT
    elif DOUBT in strengths or probability < profile.yes_from or _is_too_long_to_trust(evidence, probability, profile):
        label = UNSURE
    else:
        return Decision(SAME, probability, "equivalent")
    return Decision(label, probability, _relation(evidence, CONFLICT in strengths, label))


def _is_too_long_to_trust(evidence: Evidence, probability: float, profile: Profile) -> bool:
    """In a long sentence one changed word hides among the reworded ones, so a profile may ask for more."""
    return probability < profile.yes_from_if_long and bool(evidence.measures["is_long"])


def _relation(evidence: Evidence, has_conflict: bool, label: str) -> str:
    measures = evidence.measures
    if not measures.get("related"):
        return "other"
    a_entails, b_entails = measures["a_entails"] > 0, measures["b_entails"] > 0
    if a_entails != b_entails and not has_conflict:
        return "omits" if a_entails else "adds"
    if has_conflict or measures["contradiction"] < 0:
        return "contradicts"
    return "equivalent" if a_entails and label == UNSURE else "other"


def decided(cases: Sequence[Evidence], profile: Profile) -> Scored:
    """As a stage keeps them: the probabilities, with the labels and the evidence as parts."""
    decisions = [decide(case, profile) for case in cases]
    labels = np.array([LABEL_CODES[decision.label] for decision in decisions], float)
    return Scored(np.array([[decision.probability for decision in decisions]]), as_columns(cases) | {"label": labels})
