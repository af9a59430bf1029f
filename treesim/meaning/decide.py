"""From evidence to a label. Every job, and the pipeline, decides here and nowhere else."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treesim.kernels.protocol import Scored
from treesim.meaning.evidence import SETTLED, Evidence, as_columns
from treesim.profiles import Profile
from treesim.results.verdict import DIFFERENT, SAME, UNSURE

LABEL_CODES = {SAME: 1, UNSURE: 0, DIFFERENT: -1}  # in a stage's column `label`
# A conflict leaves this much of the probability, so that such pairs are still ranked among themselves.
_OVERRULED = 0.02
_UNDECIDED = 0.5
_LONE_DOUBT_FROM, _LONE_DOUBT_SLOPE = 0.6, 0.2


class Decision(NamedTuple):
    label: str  # for a grade, SAME is a pass
    probability: float
    relation: str


def decide(evidence: Evidence, profile: Profile) -> Decision:
    probability = _probability(evidence, profile)
    if evidence.has_conflict or probability < profile.no_below:
        label = DIFFERENT
    elif evidence.findings or probability < profile.yes_from or _is_too_long_to_trust(evidence, probability, profile):
        label = UNSURE
    else:
        return Decision(SAME, probability, "equivalent")
    return Decision(label, probability, _relation(evidence, label))


def _probability(evidence: Evidence, profile: Profile) -> float:
    measures = evidence.with_findings_measured()
    odds = measures[SETTLED]
    if math.isnan(odds):
        odds = profile.bias + sum(weight * measures[name] for name, weight in profile.weights.items())
    probability = 0.5 + 0.5 * math.tanh(odds / 2)
    if evidence.has_conflict:
        return probability * _OVERRULED
    if not evidence.findings:
        return probability
    if not profile.weights.get("doubt"):  # it has not learnt what one is worth
        return min(probability * profile.left_by_doubt, _UNDECIDED)
    if measures["edited_places"] <= 1:  # all else is equal, and the sum would take that for agreement
        return min(probability, _LONE_DOUBT_FROM + (probability - _LONE_DOUBT_FROM) * _LONE_DOUBT_SLOPE)
    return probability


def _is_too_long_to_trust(evidence: Evidence, probability: float, profile: Profile) -> bool:
    """In a long sentence one changed word hides among the reworded ones, so a profile may ask for more."""
    return probability < profile.yes_from_if_long and bool(evidence.measures["is_long"])


def _relation(evidence: Evidence, label: str) -> str:
    measures = evidence.measures
    if not measures.get("related"):
        return "other"
    if evidence.has_conflict:
        return "contradicts"
    a_entails, b_entails = measures["a_entails"] > 0, measures["b_entails"] > 0
    # Another tense or quantifier is no addition, even if one text follows from the other.
    is_altered = any(rule.kind and edit.a and edit.b for rule, edit in evidence.findings)
    if a_entails != b_entails and not is_altered:
        return "omits" if a_entails else "adds"
    if measures["contradiction"] < 0:
        return "contradicts"
    sides = {(bool(edit.a), bool(edit.b)) for _, edit in evidence.findings} - {(True, True)}
    if a_entails and len(sides) == 1 and not is_altered:
        return "omits" if (True, False) in sides else "adds"
    return "equivalent" if a_entails and b_entails and label == UNSURE and not evidence.findings else "other"


def decided(cases: Sequence[Evidence], profile: Profile) -> Scored:
    """As a stage keeps them: the probabilities, with the labels and the evidence as parts."""
    decisions = [decide(case, profile) for case in cases]
    labels = np.array([LABEL_CODES[decision.label] for decision in decisions], float)
    return Scored(np.array([[decision.probability for decision in decisions]]), as_columns(cases) | {"label": labels})
