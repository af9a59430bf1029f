"""Normalised scores for pairs of trees, by whichever kernel the settings name."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from treesim.kernels import tree
from treesim.kernels.leaves import Floats, Integers, Vectors
from treesim.parallel import Workers, in_threads
from treesim.settings import TREE_KERNELS, Settings
from treesim.trees.forest import Forest
from treesim.vectors.embedding import Embedding, unit_rows

Grid = Sequence[tuple[float, float]]  # of (μ, λ)
_SCRATCH_BYTES = 1 << 30
# A thread must have a few milliseconds of work to be worth starting; this counts pairs of leaves.
_LEAF_PAIRS_PER_THREAD = 15_000
_RUNS_PER_THREAD = 4


class Corpus(NamedTuple):
    """Texts ready to score."""

    forest: Forest
    vectors: Vectors  # of length 1
    sentences: Vectors

    @classmethod
    def of(cls, forest: Forest, embedding: Embedding) -> "Corpus":
        return cls(forest, unit_rows(embedding.vectors), unit_rows(embedding.sentences))

    def leaf_columns(self, settings: Settings) -> tuple[Integers, Vectors]:
        """What makes two leaves the same, and their vectors: none, for exact leaves."""
        if settings.leaves == "exact":
            return self.forest.form, np.empty((len(self.vectors), 0), np.float32)
        return self.forest.identity, self.vectors

    def sizes(self, indices: Integers) -> Integers:
        return self.forest.leaf_start[indices + 1] - self.forest.leaf_start[indices]


class Pairs(NamedTuple):
    """Tree `left[k]` of `a` with tree `right[k]` of `b`. The two corpora may be one."""

    a: Corpus
    left: Integers
    b: Corpus
    right: Integers


def score(pairs: Pairs, settings: Settings, jobs: int = 1) -> Floats:
    if settings.kernel in TREE_KERNELS:
        return score_grid(pairs, settings, [(settings.mu, settings.lam)], jobs).ravel()
    if settings.kernel == "aligned":
        return combine(aligned_parts(pairs, settings, jobs), settings)
    a, b = summaries(pairs.a, settings), summaries(pairs.b, settings)
    scores = np.empty(len(pairs.left))
    for start in range(0, len(scores), 1 << 14):
        left, right = pairs.left[start : start + (1 << 14)], pairs.right[start : start + (1 << 14)]
        scores[start : start + len(left)] = np.einsum("ij,ij->i", a[left], b[right], dtype=np.float64)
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


def score_grid(pairs: Pairs, settings: Settings, grid: Grid, jobs: int = 1) -> Floats:
    """A row of scores for each (μ, λ)."""
    leaves, phrases = largest_tree(pairs.a, pairs.b)
    lanes = max(1, _SCRATCH_BYTES // (8 * (leaves**2 + phrases**2 + 2)))
    if len(grid) > lanes:
        return np.concatenate(
            [score_grid(pairs, settings, grid[g : g + lanes], jobs) for g in range(0, len(grid), lanes)]
        )
    kernel = tree_parameters(settings, grid)
    function = tree.single_kernels if len(grid) == 1 else tree.grid_kernels

    def kernels(chunk: Pairs, mirrored: bool) -> Floats:
        out, work = np.empty((len(chunk.left), len(grid))), tree.new_scratch(leaves, phrases, len(grid))
        a, b = tree_columns(chunk.a, settings), tree_columns(chunk.b, settings)
        function(a, chunk.left, b, chunk.right, mirrored, kernel, work, out)
        return out

    selves, left, right = _self_pairs(pairs)
    *own, cross = _in_threads(kernels, [*((group, True) for group in selves), (pairs, False)], jobs, len(grid))
    with np.errstate(all="ignore"):
        roots = np.sqrt(np.concatenate(own))
        norms = roots[left] * roots[right]
        scores: Floats = np.where(norms > 0, cross / norms, 0.0)
        overflowed = ~np.isfinite(norms + cross)
    for pair, lane in zip(*overflowed.nonzero()):
        scores[pair, lane] = wide_terms(pairs, pair, settings, grid[lane]).score
    return scores.T


class Terms(NamedTuple):
    """A tree kernel's normalised score, term by term."""

    score: float
    leaves: Floats  # for each pair of leaves
    nodes: Integers  # pairs of matching nodes
    deltas: Floats  # for each of those


def wide_terms(pairs: Pairs, pair: int, settings: Settings, decay: tuple[float, float]) -> Terms:
    from treesim.kernels.wide import wide_kernel

    a, b = tree_columns(pairs.a, settings), tree_columns(pairs.b, settings)
    s, t = pairs.left[pair], pairs.right[pair]
    kernel, work = tree_parameters(settings, [decay]), tree.new_scratch(*largest_tree(pairs.a, pairs.b), 1)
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


def aligned_parts(pairs: Pairs, settings: Settings, jobs: int = 1) -> Floats:
    """For each pair, what `combine` makes a score of. Fitting the penalties needs only these."""
    from treesim.kernels import aligned

    def parts(chunk: Pairs, _: bool) -> Floats:
        a, b = aligned_columns(chunk.a, settings), aligned_columns(chunk.b, settings)
        norms = roots_a[chunk.left] * roots_b[chunk.right]
        return aligned.compare_pairs(a, chunk.left, b, chunk.right, norms, settings.min_match)

    roots_a, roots_b = aligned_roots(pairs, settings)
    return _in_threads(parts, [(pairs, False)], jobs, 8)[0]


def aligned_roots(pairs: Pairs, settings: Settings) -> tuple[Floats, Floats]:
    """For both corpora, the root of the self-kernel of each tree that is used."""
    from treesim.kernels import aligned

    roots = []
    for corpus, used, _, _ in _self_pairs(pairs)[0]:
        roots.append(np.zeros(corpus.forest.size))
        roots[-1][used] = np.sqrt(aligned.self_kernels(aligned_columns(corpus, settings), used))
    return roots[0], roots[-1]


def combine(parts: Floats, settings: Settings) -> Floats:
    shared = (1 - settings.best_match) * parts[:, 0] + settings.best_match * parts[:, 1]
    # Rounding takes off the last bits' noise, so that identical texts score exactly 1.
    scores: Floats = np.round(shared * np.exp(-(parts[:, 2:] * settings.penalties).sum(axis=1)), 14)
    return scores


def tree_parameters(settings: Settings, grid: Grid) -> tree.Parameters:
    mu, lam = (np.array(values, dtype=np.float64) for values in zip(*grid))
    plain = settings.kernel == "ptk" and settings.leaves == "exact"
    scale = mu * lam**2 if plain else np.ones(len(grid))
    return tree.Parameters(TREE_KERNELS.index(settings.kernel), 0.0 if settings.clamp else -np.inf, mu, lam, scale)


def tree_columns(corpus: Corpus, settings: Settings) -> tree.Trees:
    f, (word, vectors) = corpus.forest, corpus.leaf_columns(settings)
    label = f.label if settings.kernel == "ptk" else f.production
    return tree.Trees(
        f.leaf_start, f.phrase_start, f.row, f.weight, word, f.tag, label, f.child_start, f.children, vectors
    )


def aligned_columns(corpus: Corpus, settings: Settings) -> Any:
    from treesim.kernels.aligned import Texts

    f, (word, vectors) = corpus.forest, corpus.leaf_columns(settings)
    return Texts(f.fingerprint, f.leaf_start, f.row, f.weight, word, f.form, f.syntax, vectors)


def largest_tree(*corpora: Corpus) -> tuple[int, int]:
    leaves = max(np.diff(corpus.forest.leaf_start).max(initial=0) for corpus in corpora)
    phrases = max(np.diff(corpus.forest.phrase_start).max(initial=0) for corpus in corpora)
    return int(leaves), int(phrases)


def _self_pairs(pairs: Pairs) -> tuple[list[Pairs], Integers, Integers]:
    """Each tree in use with itself, once; and where in those the two sides of each pair are found."""
    shared = pairs.a is pairs.b
    offset = 0 if shared else pairs.a.forest.size
    used = np.zeros(offset + pairs.b.forest.size, dtype=bool)
    used[pairs.left] = used[offset + pairs.right] = True
    rank = np.cumsum(used) - 1
    groups = [(pairs.a, used)] if shared else [(pairs.a, used[:offset]), (pairs.b, used[offset:])]
    selves = [Pairs(corpus, trees, corpus, trees) for corpus, trees in ((c, np.flatnonzero(u)) for c, u in groups)]
    return selves, rank[pairs.left], rank[offset + pairs.right]


def _in_threads(
    function: Callable[[Pairs, bool], Floats], work: Sequence[tuple[Pairs, bool]], jobs: int, cost: int
) -> list[Floats]:
    """Apply `function` to each set of pairs. The threads take runs of pairs in turn, so none waits long."""
    pairs = work[-1][0]
    effort = cost * int(pairs.a.sizes(pairs.left) @ pairs.b.sizes(pairs.right))
    count = max(1, min(Workers(jobs).count, effort // _LEAF_PAIRS_PER_THREAD))
    runs = 1 if count == 1 else _RUNS_PER_THREAD * count
    waiting = [
        (Pairs(a, lefts, b, rights), mirrored)
        for (a, left, b, right), mirrored in work
        for lefts, rights in zip(np.array_split(left, runs), np.array_split(right, runs))
    ]
    queue = iter(range(len(waiting)))
    done = in_threads(lambda _: {index: function(*waiting[index]) for index in queue}, count)
    results = {index: result for own in done for index, result in own.items()}
    return [np.concatenate([results[start + run] for run in range(runs)]) for start in range(0, len(waiting), runs)]
