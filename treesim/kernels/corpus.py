"""What the kernels score: corpora, and pairs of their trees."""

from typing import NamedTuple

import numpy as np

from treesim.config.settings import Settings
from treesim.kernels.leaves import Flags, Floats, Integers, Vectors
from treesim.trees.forest import Forest
from treesim.vectors.embedding import Embedding, unit_rows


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
    # For settings that name a cross-encoder: pair × (a to b, b to a) × log-odds of (entailment, contradiction).
    judged: Floats | None = None

    def chosen(self, which: Integers | Flags | slice) -> "Pairs":
        return Pairs(
            self.a, self.left[which], self.b, self.right[which], None if self.judged is None else self.judged[which]
        )

    def flipped(self) -> "Pairs":
        return Pairs(self.b, self.right, self.a, self.left)

    def have_words(self) -> Flags:
        return (self.a.sizes(self.left) > 0) & (self.b.sizes(self.right) > 0)

    def are_identical(self) -> Flags:
        return np.equal(self.a.forest.fingerprint[self.left], self.b.forest.fingerprint[self.right])


def largest_tree(*corpora: Corpus) -> tuple[int, int]:
    leaves = max(np.diff(corpus.forest.leaf_start).max(initial=0) for corpus in corpora)
    phrases = max(np.diff(corpus.forest.phrase_start).max(initial=0) for corpus in corpora)
    return int(leaves), int(phrases)


def self_pairs(pairs: Pairs) -> tuple[list[Pairs], Integers, Integers]:
    """Each tree in use with itself, once; and where in those the two sides of each pair are found."""
    shared = pairs.a is pairs.b
    offset = 0 if shared else pairs.a.forest.size
    used = np.zeros(offset + pairs.b.forest.size, dtype=bool)
    used[pairs.left] = used[offset + pairs.right] = True
    rank = np.cumsum(used) - 1
    groups = [(pairs.a, used)] if shared else [(pairs.a, used[:offset]), (pairs.b, used[offset:])]
    selves = [Pairs(corpus, trees, corpus, trees) for corpus, trees in ((c, np.flatnonzero(u)) for c, u in groups)]
    return selves, rank[pairs.left], rank[offset + pairs.right]
