"""Scores for pairs of trees, by whichever kernel the settings name."""

import numpy as np

from treesim.kernels.aligned_scores import aligned_parts, combine
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Floats, Vectors
from treesim.kernels.tree_scores import score_grid
from treesim.settings import TREE_KERNELS, Settings
from treesim.vectors.embedding import unit_rows

_PAIRS_PER_BLOCK = 1 << 14


def score(pairs: Pairs, settings: Settings, jobs: int = 1) -> Floats:
    if settings.kernel in TREE_KERNELS:
        return score_grid(pairs, settings, [(settings.mu, settings.lam)], jobs).ravel()
    if settings.kernel == "aligned":
        return combine(aligned_parts(pairs, settings, jobs), settings)
    a, b = summaries(pairs.a, settings), summaries(pairs.b, settings)
    scores = np.empty(len(pairs.left))
    for start in range(0, len(scores), _PAIRS_PER_BLOCK):
        block = slice(start, start + _PAIRS_PER_BLOCK)
        scores[block] = np.einsum("ij,ij->i", a[pairs.left[block]], b[pairs.right[block]], dtype=np.float64)
    # Words without vectors leave nothing to average, but a text still equals itself.
    identical = pairs.a.forest.fingerprint[pairs.left] == pairs.b.forest.fingerprint[pairs.right]
    return np.where(pairs.a.sizes(pairs.left) * pairs.b.sizes(pairs.right) > 0, np.where(identical, 1, scores), 0.0)


def summaries(corpus: Corpus, settings: Settings) -> Vectors:
    """One unit vector a text: the encoder's own, or the weighted sum of its leaves."""
    if settings.kernel == "sentence":
        return corpus.sentences
    from scipy.sparse import csr_array

    forest = corpus.forest
    weights = csr_array(
        (forest.weight.astype(np.float32), forest.row, forest.leaf_start), (forest.size, len(corpus.vectors))
    )
    return unit_rows(weights @ corpus.vectors)
