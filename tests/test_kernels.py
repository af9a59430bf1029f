import csv
import math
import multiprocessing
from collections import defaultdict
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.reference import Leaf, leaf_delta, nested, nodes
from support import AS_GIVEN, corpus_of, pair, shared, tree_score
from treesim.jobs.search.retrieval import all_pairs
from treesim.kernels.corpus import Pairs
from treesim.kernels.protocol import kernel_of, score
from treesim.kernels.tree.scores import wide_terms

VECTORS = dict(zip("abcd", np.random.default_rng(0).normal(size=(4, 3)))) | {"e": np.zeros(3)}
LEAVES = st.builds(
    "({} {}:{})".format, st.sampled_from("NV"), st.sampled_from("abcde"), st.sampled_from([0.3, 0.7, 1.0, 1.6])
)


def phrases(children):
    return st.builds(
        lambda label, below: f"({label} {' '.join(below)})",
        st.sampled_from("SP"),
        st.lists(children, min_size=1, max_size=4),
    )


TREES = phrases(st.recursive(LEAVES, phrases, max_leaves=2))
KERNELS = pytest.mark.parametrize(("kernel", "leaves"), list(product(["ptk", "sst", "st"], ["vector", "exact"])))
DECAY = st.sampled_from([0.1, 0.4, 1.0])


def fragments(node, settings):
    """Every fragment rooted at `node`, as (shape, decay, leaves). Two occurrences of a shape contribute
    the product of their decays and of their leaves' similarities."""
    if isinstance(node, Leaf):
        return [("word", 1.0, [node])]
    below, found = [fragments(child, settings) for child in node.children], []
    if settings.kernel == "ptk":
        found.append(((node.label,), math.sqrt(settings.mu) * settings.lam, []))
        for size in range(1, len(below) + 1):
            for chosen in combinations(range(len(below)), size):
                decay = math.sqrt(settings.mu) * settings.lam ** (chosen[-1] - chosen[0] + 1 - size)
                found += grown(node.label, decay, [below[index] for index in chosen])
        return found
    if settings.kernel == "sst":  # a child may stay unexpanded
        below = [[(("bare", getattr(c, "label", None)), 1.0, []), *subtree] for c, subtree in zip(node.children, below)]
    return grown(node.label, math.sqrt(settings.lam), below)


def grown(label, decay, options):
    return [
        ((label, *(p[0] for p in parts)), decay * math.prod(p[1] for p in parts), [x for p in parts for x in p[2]])
        for parts in product(*options)
    ]


def enumerated(first, second, settings):
    by_shape = defaultdict(list)
    for shape, decay, leaves in (f for node in nodes(second) for f in fragments(node, settings)):
        by_shape[shape].append((decay, leaves))
    return sum(
        decay * other_decay * math.prod(leaf_delta(x, y, settings) for x, y in zip(leaves, others))
        for node in nodes(first)
        for shape, decay, leaves in fragments(node, settings)
        for other_decay, others in by_shape[shape]
    )


@KERNELS
@given(TREES, TREES, DECAY, DECAY, st.booleans())
def test_agrees_with_enumerating_fragments(kernel, leaves, first, second, mu, lam, clamp):
    settings = AS_GIVEN.changed(kernel=kernel, leaves=leaves, mu=mu, lam=lam, clamp=clamp)
    corpus = corpus_of([first, second], VECTORS)
    a, b = nested(corpus, 0), nested(corpus, 1)
    expected = enumerated(a, b, settings) / math.sqrt(enumerated(a, a, settings) * enumerated(b, b, settings))
    assert score(pair(corpus), settings)[0] == pytest.approx(expected, abs=1e-6)
    assert wide_terms(kernel_of(settings).kind, pair(corpus), 0, settings, (mu, lam)).score == pytest.approx(
        expected, abs=1e-6
    )


@KERNELS
@given(TREES, TREES, DECAY, DECAY)
def test_is_symmetric_and_one_for_equal_trees(kernel, leaves, first, second, mu, lam):
    settings = {"kernel": kernel, "leaves": leaves, "mu": mu, "lam": lam, "vectors": VECTORS}
    assert tree_score(first, second, **settings) == pytest.approx(tree_score(second, first, **settings), abs=1e-12)
    assert tree_score(first, first, **settings) == pytest.approx(1, abs=1e-12)


def test_agrees_with_the_authors_program():
    with shared("reference/kernel-golden.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    ours = [tree_score(r["tree1"], r["tree2"], mu=float(r["mu"]), lam=float(r["lambda"])) for r in rows]
    assert len(rows) == 142
    np.testing.assert_allclose(ours, [float(row["score"]) for row in rows], atol=1e-6, rtol=0)


def test_a_case_worked_by_hand():
    # With itself: leaf 1; N is 0.5·(0.25 + 1); S is 0.5·(0.25 + N). With another word the leaf is 0.
    with_itself, cross = 1 + 0.625 + 0.4375, 0.125 + 0.1875
    assert tree_score("(S (N a:1))", "(S (N b:1))", mu=0.5, lam=0.5) == pytest.approx(cross / with_itself)


@KERNELS
@given(TREES, TREES)
def test_a_grid_equals_its_points(kernel, leaves, first, second):
    settings, grid = AS_GIVEN.changed(kernel=kernel, leaves=leaves), list(product([0.1, 0.5, 1.0], repeat=2))
    pairs = pair(corpus_of([first, second], VECTORS))
    singly = [score(pairs, settings.changed(mu=mu, lam=lam)) for mu, lam in grid]
    np.testing.assert_allclose(kernel_of(settings).measure(pairs, settings, grid, 1).scores, singly, atol=1e-12)


@given(st.lists(TREES, min_size=2, max_size=6))
def test_without_clamping_it_is_positive_semi_definite(trees):
    corpus = corpus_of(trees, VECTORS)
    assert (
        np.linalg.eigvalsh(
            all_pairs(corpus, corpus, lambda pairs: score(pairs, AS_GIVEN.changed(clamp=False, mu=0.7)))
        ).min()
        > -1e-6
    )


@pytest.mark.parametrize("kernel", ["ptk", "aligned"])
def test_threads_do_not_change_a_bit_even_after_a_fork(kernel):
    generator = np.random.default_rng(1)
    words = generator.choice(list(VECTORS), size=(40, 8))
    corpus = corpus_of([f"(S {' '.join(f'(N {word}:0.5)' for word in row)})" for row in words], VECTORS)
    pairs = Pairs(corpus, generator.integers(40, size=3001), corpus, generator.integers(40, size=3001))
    settings = AS_GIVEN.changed(kernel=kernel)
    alone = score(pairs, settings, 1)
    assert np.array_equal(alone, score(pairs, settings, 3))
    with multiprocessing.get_context("fork").Pool(1) as child:  # as with Luigi's --workers
        assert np.array_equal(alone, child.apply_async(score, (pairs, settings, 3)).get(timeout=60))


@pytest.mark.parametrize("kernel", ["ptk", "sst", "st"])
@pytest.mark.parametrize("shape", ["wide", "deep"])
def test_huge_trees_do_not_overflow(kernel, shape):
    def tree(last):
        if shape == "wide":
            return f"(S {'(N a:2) ' * 1100}(N {last}:2))"
        return "(S (N a:2) " * 1100 + f"(N {last}:2)" + ")" * 1100

    corpus, settings = corpus_of([tree("a"), tree("b")]), AS_GIVEN.changed(kernel=kernel, mu=1, lam=1)
    same, different = score(Pairs(corpus, np.array([0, 0]), corpus, np.array([0, 1])), settings)
    assert same == pytest.approx(1)
    assert 0 <= different < 1


def test_beyond_overflow_the_score_is_still_exact():
    # Flat trees of n and m equal leaves share about C(n + m, n) fragments, far beyond 1e308.
    def exact(n, m):
        return 3 * n * m + sum(math.comb(n, p) * math.comb(m, p) * 2**p for p in range(min(n, m) + 1))

    expected = math.exp(math.log(exact(600, 590)) - (math.log(exact(600, 600)) + math.log(exact(590, 590))) / 2)
    assert tree_score(f"(S {'(N a:1) ' * 600})", f"(S {'(N a:1) ' * 590})", mu=1, lam=1) == pytest.approx(expected)
