"""The partial tree, subset tree and subtree kernels, and their explanation."""

from dataclasses import dataclass, replace

import numpy as np

from treesim.config.settings import Settings
from treesim.kernels.corpus import Pairs
from treesim.kernels.explaining import (
    FRAGMENTS_LISTED,
    WORDS_QUOTED,
    leaf_similarity,
    quote,
    strongest_links,
    with_words,
)
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import Grid, Kernel, Scored
from treesim.kernels.tree.compiled import PARTIAL, SUBSET, SUBTREE
from treesim.kernels.tree.scores import score_grid, wide_terms
from treesim.results.explanation import Explanation, Fragment
from treesim.results.layout import TreeView


@dataclass(frozen=True)
class TreeKernel(Kernel):
    kind: int

    def score(self, pairs: Pairs, settings: Settings, jobs: int) -> Floats:
        return self.measure(pairs, settings, (), jobs).scores.ravel()

    def measure(self, pairs: Pairs, settings: Settings, grid: Grid, jobs: int) -> Scored:
        return Scored(score_grid(self.kind, pairs, settings, grid or [(settings.mu, settings.lam)], jobs), {})

    def definite(self, settings: Settings) -> Settings:
        return settings.changed(clamp=False)

    def explain(self, result: Explanation, pairs: Pairs, settings: Settings) -> Explanation:
        terms = wide_terms(self.kind, pairs, 0, settings, (settings.mu, settings.lam))
        similarity = leaf_similarity(pairs, settings)
        result = with_words(result, strongest_links(terms.leaves, similarity), similarity, terms.leaves)
        nodes_a, nodes_b, fragments = _nodes(result.a), _nodes(result.b), []
        for k in np.argsort(-terms.deltas, kind="stable")[:FRAGMENTS_LISTED]:
            (label, leaves_a), (_, leaves_b) = nodes_a[terms.nodes[k, 0]], nodes_b[terms.nodes[k, 1]]
            if terms.deltas[k] > 0:
                fragments.append(
                    Fragment(label, quote(result.a, leaves_a), quote(result.b, leaves_b), float(terms.deltas[k]))
                )
        unlisted = float(terms.deltas.sum()) - sum(fragment.contribution for fragment in fragments)
        return replace(result, fragments=fragments, remainder=result.remainder + unlisted)


PTK, SST, ST = TreeKernel(PARTIAL), TreeKernel(SUBSET), TreeKernel(SUBTREE)


def _nodes(view: TreeView) -> list[tuple[str, list[int]]]:
    """Each node's label and first few leaves."""
    nodes = [(tag, [leaf]) for leaf, tag in enumerate(view.tags)]
    for label, children in view.phrases:
        nodes.append((label, sorted(leaf for child in children for leaf in nodes[child][1])[: WORDS_QUOTED + 1]))
    return nodes
