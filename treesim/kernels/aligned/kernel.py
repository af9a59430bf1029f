"""The structure-aware scorer: how much two texts share, and how badly what they share conflicts.

Words are aligned one to one. Rewording costs only what the vectors say; the penalties fall on aligned
words that play different parts.
"""

from treesim.config.settings import Settings
from treesim.kernels.aligned.explanation import explain_aligned
from treesim.kernels.aligned.measures import aligned_parts, combine
from treesim.kernels.corpus import Pairs
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import Grid, Kernel, Scored
from treesim.results.explanation import Explanation


class Aligned(Kernel):
    def score(self, pairs: Pairs, settings: Settings, jobs: int) -> Floats:
        return self.measure(pairs, settings, (), jobs).scores.ravel()

    def measure(self, pairs: Pairs, settings: Settings, grid: Grid, jobs: int) -> Scored:
        parts = aligned_parts(pairs, settings, jobs)
        return Scored(combine(parts, settings)[None], parts)

    def explain(self, result: Explanation, pairs: Pairs, settings: Settings) -> Explanation:
        return explain_aligned(result, pairs, settings)


ALIGNED = Aligned()
