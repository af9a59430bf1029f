"""The baselines without a tree: the cosine of one vector a text."""

from dataclasses import replace

import numpy as np

from treesim.config.settings import Settings
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.explaining import strongest_links, with_words
from treesim.kernels.leaves import Floats, Vectors
from treesim.kernels.protocol import Kernel
from treesim.results.explanation import Explanation, Fragment

_PAIRS_PER_BLOCK = 1 << 14


class Average(Kernel):
    """Of the weighted sums of the leaves."""

    def score(self, pairs: Pairs, settings: Settings, jobs: int) -> Floats:
        a, b = self.summaries(pairs.a), self.summaries(pairs.b)
        scores = np.empty(len(pairs.left))
        for start in range(0, len(scores), _PAIRS_PER_BLOCK):
            block = slice(start, start + _PAIRS_PER_BLOCK)
            scores[block] = np.einsum("ij,ij->i", a[pairs.left[block]], b[pairs.right[block]], dtype=np.float64)
        # Words without vectors leave nothing to average, but a text still equals itself.
        return np.where(pairs.have_words(), np.where(pairs.are_identical(), 1, scores), 0.0)

    def definite(self, settings: Settings) -> Settings:
        return settings

    def explain(self, result: Explanation, pairs: Pairs, settings: Settings) -> Explanation:
        forest = pairs.a.forest
        x, y = (
            pairs.a.vectors[forest.row[forest.leaves_of(tree[0])]].astype(float) for tree in (pairs.left, pairs.right)
        )
        norm = np.linalg.norm(result.a.weights @ x) * np.linalg.norm(result.b.weights @ y)
        if not norm:
            return replace(result, remainder=result.score)
        terms = np.outer(result.a.weights, result.b.weights) * (x @ y.T) / norm
        return with_words(result, strongest_links(terms, x @ y.T), x @ y.T, terms)


class Sentence(Average):
    """Of the encoder's own vectors."""

    def summaries(self, corpus: Corpus) -> Vectors:
        return corpus.sentences

    def explain(self, result: Explanation, pairs: Pairs, settings: Settings) -> Explanation:
        return replace(result, fragments=[Fragment("whole text", result.a.text, result.b.text, result.score)])


AVERAGE, SENTENCE = Average(), Sentence()
