"""What speaks for and against two texts meaning the same.

Each measure is signed so that more is more alike, and no weight is negative. Otherwise a fit would learn from
adversarial data that the more similar text is the wrong one.
"""

from collections.abc import Sequence

import numpy as np

from treesim.kernels.aligned.links import aligned_texts
from treesim.kernels.aligned.parts import aligned_parts, exponents, shared_content
from treesim.kernels.corpus import Pairs
from treesim.kernels.judged import sigmoid
from treesim.kernels.leaves import Floats
from treesim.kernels.shard import Shard
from treesim.meaning.comparison import AlignedPair
from treesim.meaning.evidence import SETTLED, Evidence, apply_rules
from treesim.parsing.reading import Reading
from treesim.settings import Settings

_TYPICALLY_SHARED = 0.8
_UNRELATED_BELOW = 0.3
_LONG_FROM_WORDS = 11
_SHORT_WORDS = 12
_STRUCTURAL = ("swap", "order", "attachment", "role")


def compare(shard: Shard, readings: Sequence[Reading], job: str, settings: Settings, jobs: int) -> list[Evidence]:
    pairs = shard.pairs()
    assert pairs.judged is not None
    comparisons = [
        AlignedPair(readings[s], readings[t], aligned, odds)
        for (s, t), aligned, odds in zip(shard.places.tolist(), aligned_texts(pairs, settings), pairs.judged)
    ]
    columns = _measures(pairs, comparisons, settings, jobs)
    rows = zip(*(column.tolist() for column in columns.values()))
    return [
        Evidence(dict(zip(columns, row)), apply_rules(comparison, job, settings), comparison)
        for row, comparison in zip(rows, comparisons)
    ]


def _measures(pairs: Pairs, comparisons: Sequence[AlignedPair], settings: Settings, jobs: int) -> dict[str, Floats]:
    assert pairs.judged is not None
    parts = aligned_parts(pairs, settings, jobs)
    entailment, contradiction = pairs.judged[:, :, 0], pairs.judged[:, :, 1].mean(axis=1)
    shared, penalties = shared_content(parts, settings) - _TYPICALLY_SHARED, exponents(parts, settings)
    words = (pairs.a.sizes(pairs.left) + pairs.b.sizes(pairs.right)) / 2
    long = sigmoid(4 * np.log((words + 1) / (_LONG_FROM_WORDS + 1)))
    question = np.array([pair.a.is_question and pair.b.is_question for pair in comparisons], float)
    identical = np.array([pair.a.text == pair.b.text for pair in comparisons])
    fewer_words = np.array([min(pair.a.text.count(" "), pair.b.text.count(" ")) + 1 for pair in comparisons])
    return {
        "shared": shared,
        "shared_if_long": shared * long,
        "shared_if_question": shared * question,
        "structure": -np.sum([penalties[name] for name in _STRUCTURAL], axis=0),
        "entailment": entailment.mean(axis=1),
        "weaker_way": entailment.min(axis=1) * (1 - question),
        "weaker_way_if_reworded": entailment.min(axis=1) * (1 - parts["verbatim"]),
        "contradiction": -contradiction,
        "contradiction_if_question": -contradiction * question,
        SETTLED: np.where(pairs.have_words(), np.where(identical, np.inf, np.nan), -np.inf),
        "a_entails": entailment[:, 0],
        "b_entails": entailment[:, 1],
        # Entailment models call texts contradictory that are merely about different things.
        "related": (shared + _TYPICALLY_SHARED > _UNRELATED_BELOW).astype(float),
        "is_long": (fewer_words > _SHORT_WORDS).astype(float),
    }
