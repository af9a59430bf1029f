"""The compiled kernel against plain Python, against its own cosines, on two threads and over a grid."""

from itertools import product

import numpy as np

from benchmarks import reference
from benchmarks.harness import medians, pairs_of, report
from treesim.analysis.corpora import Corpora
from treesim.analysis.toolkit import Toolkit
from treesim.config.presets import load_settings
from treesim.kernels.compiling import compiled
from treesim.kernels.corpus import Pairs, largest_tree
from treesim.kernels.leaves import Floats, Integers, Rows, Vectors, fill_cosines
from treesim.kernels.protocol import score
from treesim.kernels.tree.kernel import PTK
from treesim.parsing.parse import distinct
from treesim.workers.pool import Workers


@compiled()
def _cosines(
    vectors: Vectors, rows: Rows, starts: Integers, left: Integers, right: Integers, mirrored: bool, out: Floats
) -> None:
    for pair in range(len(left)):
        s, t = left[pair], right[pair]
        fill_cosines(vectors, rows[starts[s] : starts[s + 1]], vectors, rows[starts[t] : starts[t + 1]], mirrored, out)


def main() -> None:
    settings, (a, b) = load_settings("acvt").changed(parser="spacy"), pairs_of("sts19")
    texts, places = distinct([*a, *b])
    corpus = Corpora(Toolkit(settings, Workers())).of(texts)
    pairs = Pairs(corpus, np.array(places[: len(a)]), corpus, np.array(places[len(a) :]))
    grid = list(product(np.arange(1, 11) / 10, repeat=2))
    arrays = corpus.vectors, corpus.forest.row, corpus.forest.leaf_start
    every, out = np.arange(len(texts)), np.empty(largest_tree(corpus)[0] ** 2)
    contenders = {
        "between": lambda: _cosines(*arrays, pairs.left, pairs.right, False, out),
        "within": lambda: _cosines(*arrays, every, every, True, out),
        "one": lambda: score(pairs, settings, 1),
        "two": lambda: score(pairs, settings, 2),
        "grid": lambda: PTK.measure(pairs, settings, grid, 1),
        "grid_two": lambda: PTK.measure(pairs, settings, grid, 2),
    }
    medians(1, **contenders)  # compiles
    t = medians(51, **contenders)
    trees, listed = ([reference.nested(corpus, tree) for tree in range(len(texts))], list(zip(pairs.left, pairs.right)))
    plain: list[float] = []
    python = medians(1, python=lambda: plain.extend(reference.scores(trees, listed, settings)))["python"]
    np.testing.assert_allclose(score(pairs, settings), plain, atol=1e-5)
    report("plain Python / ACVT scoring", python, t["one"], ">= 50")
    report(
        "ACVT scoring / the cosines it needs (self-kernels' included)", t["one"], t["between"] + t["within"], "<= 1.5"
    )
    report("ACVT scoring / only the cosines between the two texts", t["one"], t["between"], "")
    report("one thread / two threads", t["one"], t["two"], ">= 1.7")
    report("one thread / two threads, on the grid", t["grid"], t["grid_two"], "")
    report("10×10 grid of μ and λ / one pass", t["grid"], t["one"], "<= 25")
