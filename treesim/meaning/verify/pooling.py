"""From claims to answers: an answer is as well supported as its weakest claim."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from treesim.config.profiles import Profile
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import Parts, Scored
from treesim.meaning.decide import decided
from treesim.meaning.evidence import SETTLED, Evidence

OPENS = "opens_answer"  # the column that marks each answer's first claim
_NOTHING_CLAIMED = Evidence({"judge": -math.inf, SETTLED: -math.inf}, [])


def decided_by_claim(answers: Iterable[Sequence[Evidence]], profile: Profile) -> Scored:
    """As a stage keeps them: a score for each answer, and parts with a row for each claim."""
    kept = [claims or [_NOTHING_CLAIMED] for claims in answers]
    (probability,), parts = decided([claim for claims in kept for claim in claims], profile)
    opens = np.array([place == 0 for claims in kept for place in range(len(claims))], float)
    parts = {**parts, "probability": probability, OPENS: opens}
    return Scored(weakest(probability, parts)[None], parts)


def weakest(values: Floats, parts: Parts) -> Floats:
    """The lowest of each answer's values. Those of pairs, which have one row each, stay as they are."""
    return np.minimum.reduceat(values, np.flatnonzero(parts[OPENS])) if OPENS in parts else values
