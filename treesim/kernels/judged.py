"""The baselines `nli` and `cross-encoder`: a cross-encoder's own opinion, averaged over both directions."""

from dataclasses import replace

import numpy as np

from treesim.config.settings import Settings
from treesim.kernels.corpus import Pairs
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import Kernel
from treesim.results.explanation import Explanation, Fragment


def sigmoid(odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(odds / 2)


class Judged(Kernel):
    def score(self, pairs: Pairs, settings: Settings, jobs: int) -> Floats:
        assert pairs.judged is not None
        return np.round(sigmoid(pairs.judged[:, :, 0].mean(axis=1)), 8)

    def explain(self, result: Explanation, pairs: Pairs, settings: Settings) -> Explanation:
        return replace(result, fragments=[Fragment("whole text", result.a.text, result.b.text, result.score)])


JUDGED = Judged()
