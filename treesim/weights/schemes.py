"""The attention weight of each leaf."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.config.options import is_plugin
from treesim.config.resources import find_plugin, load_plugin
from treesim.config.settings import Settings
from treesim.errors import InputError
from treesim.parsing.parse import Parse
from treesim.weights.statistics import Statistics

MIN_POS_WEIGHT = 0.01
TagVectors = Mapping[str, Sequence[float]]


class Leaves(NamedTuple):
    """The words of one text that stay in its tree. This is what a weighting plug-in receives."""

    parse: Parse
    positions: list[int]  # in `parse`
    words: list[str]
    vectors: NDArray[np.float32]  # of length 1, or zeros
    lengths: list[float]  # of the vectors before that
    statistics: Statistics


class Weighting:
    def __init__(self, settings: Settings, tag_vectors: TagVectors | None = None) -> None:
        self.settings, self.tag_vectors = settings, tag_vectors
        self._plugin = load_plugin(find_plugin(settings.weights)) if is_plugin(settings.weights) else None

    def __call__(self, leaves: Leaves) -> list[float]:
        weights = self._scheme(leaves)
        if not any(weights):
            weights = [1.0] * len(weights)
        if self.settings.normalize == "l2" or (
            self.settings.normalize == "auto" and self.settings.weights in ("tfidf", "gaussian", "norm-idf")
        ):
            length = math.hypot(*weights)
            return [weight / length for weight in weights]
        return weights

    def _scheme(self, leaves: Leaves) -> list[float]:
        settings, words, statistics = self.settings, leaves.words, leaves.statistics
        match settings.weights:
            case "uniform":
                return [1.0] * len(words)
            case "tfidf":
                return _tfidf(leaves)
            case "idf":
                return [statistics.idf(word) for word in words]
            case "sif":
                return [settings.alpha / (settings.alpha + statistics.probability.get(word, 0)) for word in words]
            case "gaussian":
                return _gaussian(leaves, settings.w, settings.b)
            case "norm-idf":
                return _norm_idf(leaves)
            case "pos":
                return self._pos(leaves)
            case "given":
                if leaves.parse.weights is None:
                    raise InputError('weights = "given" needs trees whose leaves read word:weight.')
                return [leaves.parse.weights[position] for position in leaves.positions]
        assert self._plugin
        weights = [float(weight) for weight in self._plugin(leaves)]
        if len(weights) != len(words) or not all(0 <= weight < math.inf for weight in weights):
            raise InputError(f"{settings.weights} must return one finite, non-negative weight for each word.")
        return weights

    def _pos(self, leaves: Leaves) -> list[float]:
        if self.tag_vectors is None:
            raise InputError(
                'weights = "pos" needs trained tag vectors. Run the model through EvaluateAll once, copy '
                "the tag-vectors file out of reports/latest/, and set tag_vectors to the copy."
            )
        weights = []
        for position, vector in zip(leaves.positions, leaves.vectors):
            learnt = self.tag_vectors.get(leaves.parse.pos[position])
            if learnt is not None and len(learnt) != len(vector) + 1:
                raise InputError("tag_vectors was trained for other word vectors. Train it again.")
            weight = 1.0 if learnt is None else float(np.dot(learnt[:-1], vector)) + learnt[-1]
            weights.append(max(weight, MIN_POS_WEIGHT))
        return weights


def _tfidf(leaves: Leaves) -> list[float]:
    counts = Counter(leaves.words)
    return [counts[word] * leaves.statistics.smooth_idf(word) for word in leaves.words]


def _gaussian(leaves: Leaves, w: float, b: float) -> list[float]:
    weights = _tfidf(leaves)
    centre = leaves.positions[weights.index(max(weights))]
    return [
        weight * math.exp(-abs(w * math.pi * (position - centre) ** 2 + b))
        for weight, position in zip(weights, leaves.positions)
    ]


def _norm_idf(leaves: Leaves) -> list[float]:
    # A word without a vector still matters, as it can match itself.
    known = [length for length in leaves.lengths if length] or [1.0]
    typical = sum(known) / len(known)
    return [
        math.sqrt((length or typical) * leaves.statistics.idf(word))
        for word, length in zip(leaves.words, leaves.lengths)
    ]
