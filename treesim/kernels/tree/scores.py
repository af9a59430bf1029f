"""Normalised scores from the compiled tree kernels."""

from typing import Any, NamedTuple

import numpy as np

from treesim.config.settings import Settings
from treesim.kernels.corpus import Corpus, Pairs, largest_tree, self_pairs
from treesim.kernels.leaves import Floats, Integers
from treesim.kernels.protocol import Grid
from treesim.kernels.threads import fan_out
from treesim.kernels.tree import compiled as tree

_SCRATCH_BYTES = 1 << 30


def score_grid(kind: int, pairs: Pairs, settings: Settings, grid: Grid, jobs: int = 1) -> Floats:
    """A row of scores for each (μ, λ)."""
    leaves, phrases = largest_tree(pairs.a, pairs.b)
    lanes = max(1, _SCRATCH_BYTES // (8 * (leaves**2 + phrases**2 + 2)))
    if len(grid) > lanes:
        return np.concatenate(
            [score_grid(kind, pairs, settings, grid[g : g + lanes], jobs) for g in range(0, len(grid), lanes)]
        )
    kernel = _parameters(kind, settings, grid)
    function = tree.single_kernels if len(grid) == 1 else tree.grid_kernels

    def kernels(chunk: Pairs, mirrored: bool) -> Floats:
        out, work = np.empty((len(chunk.left), len(grid))), tree.new_scratch(leaves, phrases, len(grid))
        a, b = _columns(kind, chunk.a, settings), _columns(kind, chunk.b, settings)
        function(a, chunk.left, b, chunk.right, mirrored, kernel, work, out)
        return out

    selves, left, right = self_pairs(pairs)
    *self_values, cross = fan_out(kernels, [*((group, True) for group in selves), (pairs, False)], jobs, len(grid))
    with np.errstate(all="ignore"):
        roots = np.sqrt(np.concatenate(self_values))
        norms = roots[left] * roots[right]
        scores: Floats = np.where(norms > 0, cross / norms, 0.0)
        overflowed = ~np.isfinite(norms + cross)
    for pair, lane in zip(*overflowed.nonzero()):
        scores[pair, lane] = wide_terms(kind, pairs, pair, settings, grid[lane]).score
    return scores.T


class Terms(NamedTuple):
    """A tree kernel's normalised score, term by term."""

    score: float
    leaves: Floats  # for each pair of leaves
    nodes: Integers  # pairs of matching nodes
    deltas: Floats  # for each of those


def wide_terms(kind: int, pairs: Pairs, pair: int, settings: Settings, decay: tuple[float, float]) -> Terms:
    from treesim.kernels.tree.wide import wide_kernel

    a, b = _columns(kind, pairs.a, settings), _columns(kind, pairs.b, settings)
    s, t = pairs.left[pair], pairs.right[pair]
    kernel, work = _parameters(kind, settings, [decay]), tree.new_scratch(*largest_tree(pairs.a, pairs.b), 1)
    (own_a, shift_a), (own_b, shift_b) = (
        wide_kernel(a, s, a, s, kernel, work)[0],
        wide_kernel(b, t, b, t, kernel, work)[0],
    )
    total, deltas = wide_kernel(a, s, b, t, kernel, work)

    def normalised(mantissa: Any, exponent: Any) -> Any:
        scale = 1 / np.sqrt(own_a * own_b) if own_a * own_b > 0 else 0.0
        return mantissa * scale * np.exp2(np.minimum(exponent - (shift_a + shift_b) / 2, 1000))

    n, m, slots = pairs.a.sizes(pairs.left)[pair], pairs.b.sizes(pairs.right)[pair], slice(1, len(deltas))
    return Terms(
        float(normalised(*total)),
        normalised(work.leaf[: n * m].reshape(n, m) * kernel.leaf_scale[0], 0),
        np.column_stack([work.first[slots], work.second[slots]]).astype(np.int64),
        normalised(deltas[slots, 0], deltas[slots, 1]),
    )


def _parameters(kind: int, settings: Settings, grid: Grid) -> tree.Parameters:
    mu, lam = (np.array(values, dtype=np.float64) for values in zip(*grid))
    plain = kind == tree.PARTIAL and settings.leaves == "exact"
    scale = mu * lam**2 if plain else np.ones(len(grid))
    return tree.Parameters(kind, 0.0 if settings.clamp else -np.inf, mu, lam, scale)


def _columns(kind: int, corpus: Corpus, settings: Settings) -> tree.Trees:
    f, (word, vectors) = corpus.forest, corpus.leaf_columns(settings)
    label = f.label if kind == tree.PARTIAL else f.production
    return tree.Trees(
        f.leaf_start, f.phrase_start, f.row, f.weight, word, f.tag, label, f.child_start, f.children, vectors
    )
