"""Scores from the compiled structure-aware scorer."""

import numpy as np

from treesim.kernels import aligned
from treesim.kernels.corpus import Corpus, Pairs, self_pairs
from treesim.kernels.leaves import Floats
from treesim.kernels.threads import fan_out
from treesim.settings import Settings


def aligned_parts(pairs: Pairs, settings: Settings, jobs: int = 1) -> Floats:
    """For each pair, what `combine` makes a score of. Fitting the penalties needs only these."""
    a, b = aligned_columns(pairs.a, settings), aligned_columns(pairs.b, settings)
    roots_a, roots_b = aligned_roots(pairs, settings)

    def parts(chunk: Pairs, _: bool) -> Floats:
        norms = roots_a[chunk.left] * roots_b[chunk.right]
        return aligned.compare_pairs(a, chunk.left, b, chunk.right, norms, settings.min_match)

    return fan_out(parts, [(pairs, False)], jobs, cost=8)[0]


def aligned_roots(pairs: Pairs, settings: Settings) -> tuple[Floats, Floats]:
    """For both corpora, the root of the self-kernel of each tree that is used."""
    roots = []
    for corpus, used, _, _ in self_pairs(pairs)[0]:
        roots.append(np.zeros(corpus.forest.size))
        roots[-1][used] = np.sqrt(aligned.self_kernels(aligned_columns(corpus, settings), used))
    return roots[0], roots[-1]


def combine(parts: Floats, settings: Settings) -> Floats:
    soft_cosine, best_match = parts[:, aligned.SOFT_COSINE], parts[:, aligned.BEST_MATCH]
    shared = (1 - settings.best_match) * soft_cosine + settings.best_match * best_match
    # Rounding takes off the last bits' noise, so that identical texts score exactly 1.
    scores: Floats = np.round(shared * np.exp(-(parts[:, aligned.SEVERITIES :] * settings.penalties).sum(axis=1)), 14)
    return scores


def aligned_columns(corpus: Corpus, settings: Settings) -> aligned.Texts:
    f, (word, vectors) = corpus.forest, corpus.leaf_columns(settings)
    return aligned.Texts(f.fingerprint, f.leaf_start, f.row, f.weight, word, f.form, f.syntax, vectors)
