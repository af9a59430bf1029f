"""A run of pairs with their words aligned one to one, as flat arrays. This is what a penalty reads."""

from typing import Any, NamedTuple

import numpy as np

from treesim.config.settings import Settings
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Floats, Integers, Rows, Vectors
from treesim.trees.forest import NONE

Records = Any  # an array of `forest.SYNTAX` or `forest.QUANTITY`


class Side(NamedTuple):
    """The first texts, or the second, one after another. The words of pair k are `start[k]` to `start[k + 1]`."""

    start: Integers
    row: Rows
    weight: Floats
    word: Integers
    form: Integers
    syntax: Records  # whose references count from the start of the text
    vectors: Vectors
    quantity_start: Integers
    quantity: Records
    # For each word, filled by `match`.
    share: Floats  # of the pair's weight, of which each text holds half
    best: Floats  # its similarity to the closest word of the other text
    partner: Integers  # its place in the other text, or NONE


class Alignment(NamedTuple):
    a: Side
    b: Side
    # For each word of `a`, filled by `match` and `find_displaced`.
    link: Integers  # its partner among all the words of `b`, if both are content words; or NONE
    mass: Floats  # its share and its partner's, times their similarity
    swapped: Floats  # how far it took the slot of another displaced word
    crossed: Floats  # whether its order with another is reversed
    # For each pair.
    kernel: Floats  # the weighted sum of the similarities of all its words
    best_match: Floats
    covered: Floats  # the mass that aligns
    verbatim: Floats  # the mass that aligns with the same word


class Tables(NamedTuple):
    """Room for one pair, with a cell for each pair of words. Afterwards it holds the last pair's values."""

    similarity: Floats
    equal: Rows  # 1 for the same form, lemma or value
    merit: Floats
    chain: Integers


def side_of(corpus: Corpus, trees: Integers, settings: Settings) -> Side:
    forest, (word, vectors) = corpus.forest, corpus.leaf_columns(settings)
    start, leaves = _runs(forest.leaf_start, trees)
    quantity_start, quantities = _runs(forest.quantity_start, trees)
    return Side(
        start=start,
        row=forest.row.take(leaves),
        weight=forest.weight.take(leaves),
        word=word.take(leaves),
        form=forest.form.take(leaves),
        syntax=forest.syntax.take(leaves),
        vectors=vectors,
        quantity_start=quantity_start,
        quantity=forest.quantity.take(quantities),
        share=np.empty(len(leaves)),
        best=np.zeros(len(leaves)),
        partner=np.full(len(leaves), NONE),
    )


def _runs(starts: Integers, chosen: Integers) -> tuple[Integers, Integers]:
    """Of items that `starts` cuts into runs, those of the chosen runs: their new starts, and their old places."""
    sizes = starts[chosen + 1] - starts[chosen]
    start = np.concatenate([[0], np.cumsum(sizes)])
    return start, np.arange(start[-1]) + np.repeat(starts[chosen] - start[:-1], sizes)


def unaligned(pairs: Pairs, settings: Settings) -> tuple[Alignment, Tables]:
    """What `match` fills."""
    a, b = side_of(pairs.a, pairs.left, settings), side_of(pairs.b, pairs.right, settings)
    n, m = np.diff(a.start), np.diff(b.start)
    # Texts that differ only in their capitals have one structure, whatever the parser made of each.
    if (alike := pairs.are_identical() & (n == m)).any():
        b.syntax[np.repeat(alike, m)] = a.syntax[np.repeat(alike, n)]
    cells = (n * m).max(initial=0)
    tables = Tables(np.empty(cells), np.empty(cells, np.int32), np.empty(cells), np.empty(cells, np.int64))
    return Alignment(a, b, np.full(len(a.row), NONE), *np.zeros((3, len(a.row))), *np.zeros((4, len(n)))), tables
