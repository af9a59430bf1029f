"""Taking a score apart into the terms that the kernel added up: the steps that kernels share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from treesim.config.settings import Settings
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import kernel_of
from treesim.results.explanation import Explanation, WordPair, WordShare
from treesim.results.layout import TreeView
from treesim.trees.shapes import shape

if TYPE_CHECKING:
    from treesim.parsing.parse import Parse

FRAGMENTS_LISTED = 8
WORDS_QUOTED = 6


def explain(pairs: Pairs, parses: Sequence["Parse"], settings: Settings) -> Explanation:
    """Of one pair of a corpus, whose texts are `parses`."""
    corpus, s, t = pairs.a, pairs.left[0], pairs.right[0]
    kernel = kernel_of(settings)
    score = float(kernel.score(pairs, settings, 1)[0])
    result = Explanation(score, _view(corpus, parses[s], s, settings), _view(corpus, parses[t], t, settings))
    return kernel.explain(result, pairs, settings) if result.a.words and result.b.words else result


def _view(corpus: Corpus, parse: "Parse", tree: int, settings: Settings) -> TreeView:
    leaves = corpus.forest.leaves_of(tree)
    kept = corpus.forest.position[leaves].tolist()
    words, tags = [parse.words[p] for p in kept], [parse.tags[p] for p in kept]
    return TreeView(parse.text, words, tags, corpus.forest.weight[leaves].tolist(), shape(parse, kept, settings.tree))


def with_words(result: Explanation, links: Sequence[tuple[int, int]], similarity: Floats, terms: Floats) -> Explanation:
    """List the linked word pairs; the terms of all other pairs go to the remainder."""
    words = [
        WordPair(i, j, result.a.words[i], result.b.words[j], float(similarity[i, j]), float(terms[i, j]))
        for i, j in sorted(links)
    ]
    halves_a, halves_b = terms.sum(axis=1) / 2, terms.sum(axis=0) / 2
    shares = [WordShare(f"{w.word_a} ~ {w.word_b}", float(halves_a[w.index_a] + halves_b[w.index_b])) for w in words]
    for name, view, halves, linked in (
        ("A", result.a, halves_a, dict(links)),
        ("B", result.b, halves_b, {j for _, j in links}),
    ):
        alone = (leaf for leaf in range(len(halves)) if leaf not in linked)
        shares += [WordShare(f"{view.words[leaf]} (only in {name})", float(halves[leaf])) for leaf in alone]
    return replace(
        result, alignment=words, shares=shares, remainder=float(terms.sum()) - sum(word.contribution for word in words)
    )


def strongest_links(terms: Floats, similarity: Floats) -> list[tuple[int, int]]:
    """The tree kernels and averages align nothing, so the largest terms stand for an alignment."""
    links: dict[int, int] = {}
    taken = set()
    rows, columns = np.nonzero(similarity >= 0.25)
    for k in np.argsort(-terms[rows, columns], kind="stable"):
        if rows[k] not in links and columns[k] not in taken:
            links[int(rows[k])] = int(columns[k])
            taken.add(columns[k])
    return list(links.items())


def leaf_similarity(pairs: Pairs, settings: Settings) -> Floats:
    forest, (word, vectors) = pairs.a.forest, pairs.a.leaf_columns(settings)
    x, y = forest.leaves_of(pairs.left[0]), forest.leaves_of(pairs.right[0])
    return np.where(word[x, None] == word[y], 1.0, vectors[forest.row[x]] @ vectors[forest.row[y]].T)


def quote(view: TreeView, leaves: Sequence[int], separator: str = " ") -> str:
    words = [view.words[leaf] for leaf in leaves[:WORDS_QUOTED]]
    return separator.join(words) + (" …" if len(leaves) > WORDS_QUOTED else "")
