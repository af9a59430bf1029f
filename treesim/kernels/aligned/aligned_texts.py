"""The alignment of each pair, by the positions of words in their parses."""

from typing import NamedTuple

import numpy as np

from treesim.config.settings import Settings
from treesim.kernels.aligned.alignment import Side
from treesim.kernels.aligned.measures import align, findings, ordered_runs
from treesim.kernels.corpus import Pairs
from treesim.kernels.leaves import Floats, Rows
from treesim.trees.forest import NONE


class AlignedText(NamedTuple):
    """One text of a pair. Its keys are words."""

    partner: dict[int, int]
    closest: dict[int, float]  # the similarity of the other text's closest word
    blamed: dict[str, list[int]]  # by penalty


def aligned_texts(pairs: Pairs, settings: Settings) -> list[tuple[AlignedText, AlignedText]]:
    nothing = AlignedText({}, {}, {})
    results = [(nothing, nothing)] * len(pairs.left)
    for run, chosen, is_flipped in ordered_runs(pairs):
        found, _ = align(chosen, settings)
        blame = findings(found)
        words_a = [chosen.a.forest.position[chosen.a.forest.leaves_of(tree)] for tree in chosen.left]
        words_b = [chosen.b.forest.position[chosen.b.forest.leaves_of(tree)] for tree in chosen.right]
        blamed_a = {name: finding.blamed_a for name, finding in blame.items()}
        blamed_b = {name: finding.blamed_b for name, finding in blame.items()}
        for pair, row in enumerate(run.tolist()):
            a = _text(found.a, pair, words_a[pair], words_b[pair], blamed_a)
            b = _text(found.b, pair, words_b[pair], words_a[pair], blamed_b)
            results[row] = (b, a) if is_flipped else (a, b)
    return results


def _text(side: Side, pair: int, words: Rows, other_words: Rows, blamed: dict[str, Floats]) -> AlignedText:
    leaves = slice(side.start[pair], side.start[pair + 1])
    linked = np.flatnonzero(side.partner[leaves] != NONE)
    return AlignedText(
        dict(zip(words[linked].tolist(), other_words[side.partner[leaves][linked]].tolist())),
        dict(zip(words.tolist(), side.best[leaves].tolist())),
        {name: words[flags[leaves] > 0].tolist() for name, flags in blamed.items()},
    )
