"""A run of pairs with their words aligned one to one, as flat arrays. This is what a penalty reads."""

from functools import cached_property
from typing import Any

import numpy as np

from treesim.kernels.aligned import matching
from treesim.kernels.aligned.displacement import find_displaced
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Flags, Floats, Integers
from treesim.settings import Settings
from treesim.trees.forest import NONE


def runs(starts: Integers, chosen: Integers) -> tuple[Integers, Integers, Integers]:
    """Of items that `starts` cuts into runs, those of the chosen runs: their new starts, runs and old places."""
    sizes = starts[chosen + 1] - starts[chosen]
    start, run = np.concatenate([[0], np.cumsum(sizes)]), np.repeat(np.arange(len(chosen)), sizes)
    return start, run, np.arange(start[-1]) + (starts[chosen] - start[:-1])[run]


class Side:
    """The words of the first texts, or of the second, one text after another."""

    def __init__(self, corpus: Corpus, trees: Integers, settings: Settings) -> None:
        forest, (word, vectors) = corpus.forest, corpus.leaf_columns(settings)
        self.forest, self.trees = forest, trees
        self.start, self.pair, leaves = runs(forest.leaf_start, trees)
        self.syntax, self.weight = forest.syntax.take(leaves), forest.weight[leaves]
        self.best, self.partner = np.zeros(len(leaves)), np.full(len(leaves), NONE)
        self.words = matching.Words(
            start=self.start,
            row=forest.row[leaves],
            weight=self.weight,
            word=word[leaves],
            form=forest.form[leaves],
            syntax=self.syntax,
            vectors=vectors,
            best=self.best,
            partner=self.partner,
            strength=np.zeros(len(leaves)),
            verbatim=np.zeros(len(leaves), dtype=bool),
        )

    def total(self, values: Any) -> Floats:
        """A value of each word, summed for each text."""
        return np.bincount(self.pair, values, len(self.trees)).astype(float)

    @cached_property
    def share(self) -> Floats:
        """Of the pair's weight, of which each text holds half."""
        return self.weight / (2 * self.total(self.weight)[self.pair])

    def self_kernels(self) -> Floats:
        out = np.empty(len(self.trees))
        matching.self_kernels(self.words, np.empty(np.diff(self.start).max(initial=0) ** 2), out)
        return out


class Alignment:
    """Link k joins word `i[k]` of `a`, whose syntax is `x[k]`, with word `j[k]` of `b`, whose syntax is `y[k]`."""

    def __init__(self, pairs: Pairs, settings: Settings) -> None:
        a, b = self.a, self.b = Side(pairs.a, pairs.left, settings), Side(pairs.b, pairs.right, settings)
        cells = (np.diff(a.start) * np.diff(b.start)).max(initial=0)
        # Afterwards these hold the last pair's values, which is all that an explanation needs.
        self.tables = matching.Tables(
            np.empty(cells), np.empty(cells, bool), np.empty(cells), np.empty(cells, np.int64)
        )
        self.kernel = np.empty(len(pairs.left))
        matching.match(a.words, b.words, settings.min_match, self.tables, self.kernel)

        self.i = np.flatnonzero(a.partner != NONE)
        self.pair = a.pair[self.i]
        self.j = b.start[self.pair] + a.partner[self.i]
        self.x, self.y = a.syntax.take(self.i), b.syntax.take(self.j)
        self.content: Flags = (self.x["content"] & self.y["content"]).astype(bool)
        self.verbatim = a.words.verbatim[self.i]
        self.mass = (a.share[self.i] + b.share[self.j]) * a.words.strength[self.i]
        self.covered = self.weight_of(1)

    def weight_of(self, values: Any) -> Floats:
        """For each pair, the share of its weight that lies on links with a value of 1."""
        return np.bincount(self.pair, self.mass * values, len(self.kernel)).astype(float)

    @cached_property
    def displacements(self) -> tuple[Floats, Flags]:
        """For each link: how far its word took another's slot, and whether it crossed another."""
        linked, crossed, swapped = (np.zeros(len(self.a.pair), kind) for kind in (bool, bool, float))
        linked[self.i] = self.content
        find_displaced(self.a.words, self.b.words, linked, swapped, crossed)
        return swapped[self.i], crossed[self.i]
