"""What speaks for and against two texts meaning the same: the judge, the trees and the exact checks.

Each measure is signed so that more is more alike, and no weight is negative. Otherwise a fit would learn from
adversarial data that the more similar text is the wrong one.
"""

import math
from collections.abc import Sequence

import numpy as np

from treesim.config.settings import Settings
from treesim.judge.opinions import Opinion
from treesim.kernels.aligned.aligned_texts import aligned_texts
from treesim.kernels.aligned.measures import aligned_parts, exponents, shared_content
from treesim.kernels.corpus import Pairs
from treesim.kernels.judged import sigmoid
from treesim.kernels.leaves import Floats
from treesim.kernels.shard import Shard
from treesim.meaning.comparison import AlignedPair, Edit
from treesim.meaning.evidence import IS_CLOSE, SETTLED, Evidence, Finding, apply_rules
from treesim.parsing.reading import Reading

_TYPICALLY_SHARED = 0.8
_UNRELATED_BELOW = 0.3
_LONG_FROM_WORDS = 11
_STRUCTURAL = ("swap", "order", "attachment", "role")


def compare(
    shard: Shard, readings: Sequence[Reading], opinions: Sequence[Opinion], job: str, settings: Settings, jobs: int
) -> list[Evidence]:
    pairs = shard.pairs()
    comparisons = [
        AlignedPair(readings[s], readings[t], aligned, opinion)
        for (s, t), aligned, opinion in zip(shard.places.tolist(), aligned_texts(pairs, settings), opinions)
    ]
    columns = _measures(pairs, comparisons, settings, jobs)
    cases = []
    for row, pair in zip(zip(*(column.tolist() for column in columns.values())), comparisons):
        measures = dict(zip(columns, row))
        # Entailment models call texts contradictory that are merely about different things.
        is_related = measures["shared"] + _TYPICALLY_SHARED > _UNRELATED_BELOW
        if job == "lookup" and not is_related:  # the judge takes a vague entry, such as "Help", to serve any query
            measures[SETTLED] = -math.inf
        cases.append(Evidence(measures, _findings(pair, job, settings), pair, _relation(pair) if is_related else ""))
    return cases


def _relation(pair: AlignedPair) -> str:
    """The judge's. Where it names none, words that were only put in, or only taken out, tell it."""
    if pair.opinion.relation != "other":
        return pair.opinion.relation
    loses, gains = any(gap.a for gap in pair.gaps), any(gap.b for gap in pair.gaps)
    return "other" if loses == gains else "adds" if gains else "omits"


def _findings(pair: AlignedPair, job: str, settings: Settings) -> list[Finding]:
    """Values are paired greedily, so a verdict is symmetric only if each pair is checked in one order."""
    if pair.a.text <= pair.b.text:
        return apply_rules(pair, job, settings)
    return [Finding(rule, Edit(edit.b, edit.a)) for rule, edit in apply_rules(pair.turned(), job, settings)]


def _measures(pairs: Pairs, comparisons: Sequence[AlignedPair], settings: Settings, jobs: int) -> dict[str, Floats]:
    parts = aligned_parts(pairs, settings, jobs)
    penalties = exponents(parts, settings)
    identical = np.array([pair.a.text == pair.b.text for pair in comparisons])
    shared = shared_content(parts, settings) - _TYPICALLY_SHARED
    one_sided = -np.log1p(list(map(_one_sided, comparisons)))
    words = (pairs.a.sizes(pairs.left) + pairs.b.sizes(pairs.right)) / 2
    long = sigmoid(4 * np.log((words + 1) / (_LONG_FROM_WORDS + 1)))
    return {
        "judge": np.array([pair.opinion.odds for pair in comparisons]),
        "shared": shared,
        "shared_if_long": shared * long,
        "structure": -np.sum([penalties[name] for name in _STRUCTURAL], axis=0),
        "one_sided": one_sided,
        "one_sided_if_long": one_sided * long,
        # The rest have no weight.
        SETTLED: np.where(pairs.have_words(), np.where(identical, np.inf, np.nan), -np.inf),
        IS_CLOSE: np.array([pair.is_close for pair in comparisons], float),
    }


def _one_sided(pair: AlignedPair) -> float:
    """How much more of one text is new than of the other: most changes of content add or drop something."""
    new_a, new_b = (sum(novelty.values()) for novelty in pair.novelty)
    return abs(new_a - new_b)
