"""What the aligned scorer measures in a pair, and the score that it makes of that."""

from pkgutil import resolve_name

import numpy as np

from treesim.kernels.aligned.alignment import Alignment, Side
from treesim.kernels.aligned.penalties import Finding
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Flags, Floats, Integers
from treesim.kernels.protocol import Parts
from treesim.kernels.threads import fan_out
from treesim.registry import PENALTIES
from treesim.settings import Settings

# Runs of this many words stay in the processor's cache.
_WORDS_PER_RUN = 1 << 14
_NAMES = ("soft_cosine", "best_match", *(penalty.name for penalty in PENALTIES))


def findings(alignment: Alignment) -> dict[str, Finding]:
    return {penalty.name: resolve_name(penalty.function)(alignment) for penalty in PENALTIES}


def is_flipped(pairs: Pairs) -> Flags:
    """Ties in the alignment are broken by position, so a fixed order of the texts makes the score symmetric."""
    return np.greater(pairs.a.forest.fingerprint[pairs.left], pairs.b.forest.fingerprint[pairs.right])


def aligned_parts(pairs: Pairs, settings: Settings, jobs: int = 1) -> Parts:
    """Two measures of shared content, and the severity of each penalty. Fitting the penalties needs only these."""
    table = fan_out(lambda chunk, _: _measure(chunk, settings), [(pairs, False)], jobs, cost=8)[0]
    return dict(zip(_NAMES, table.T))


def _measure(pairs: Pairs, settings: Settings) -> Floats:
    table = np.zeros((len(pairs.left), len(_NAMES)))
    norms = _roots(pairs.a, pairs.left, settings) * _roots(pairs.b, pairs.right, settings)
    flipped, words = is_flipped(pairs), pairs.a.sizes(pairs.left) + pairs.b.sizes(pairs.right)
    for ordered, chosen in ((pairs, ~flipped), (pairs.flipped(), flipped)):
        for run in _in_runs(np.flatnonzero(chosen & (norms > 0)), words):
            found = Alignment(ordered.chosen(run), settings)
            parts = {name: finding.severity for name, finding in findings(found).items()}
            parts["soft_cosine"] = np.minimum(found.kernel / norms[run], 1)
            parts["best_match"] = np.add(*(side.total(side.share * side.best) for side in (found.a, found.b)))
            table[run] = np.column_stack([parts[name] for name in _NAMES])
    return table


def _in_runs(rows: Integers, words: Integers) -> list[Integers]:
    run = np.cumsum(words[rows]) // _WORDS_PER_RUN
    return np.split(rows, np.flatnonzero(np.diff(run)) + 1) if len(rows) else []


def _roots(corpus: Corpus, trees: Integers, settings: Settings) -> Floats:
    """The root of each tree's kernel with itself."""
    used, places = np.unique(trees, return_inverse=True)
    roots: Floats = np.sqrt(Side(corpus, used, settings).self_kernels())[places]
    return roots


def exponents(parts: Parts, settings: Settings) -> dict[str, Floats]:
    return {penalty.name: getattr(settings, penalty.setting) * parts[penalty.name] for penalty in PENALTIES}


def combine(parts: Parts, settings: Settings) -> Floats:
    shared = (1 - settings.best_match) * parts["soft_cosine"] + settings.best_match * parts["best_match"]
    # Rounding takes off the last bits' noise, so that identical texts score exactly 1.
    scores: Floats = np.round(shared * np.exp(-sum(exponents(parts, settings).values())), 14)
    return scores
