"""The tree kernels in plain Python, straight from their definitions: a yardstick for speed and for tests."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from treesim.config.settings import Settings
from treesim.kernels.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Leaf:
    word: Any
    weight: float
    vector: Any  # of length 1, or zeros


@dataclass(frozen=True, eq=False)
class Node:
    label: Any
    children: Sequence["Node | Leaf"]


def nodes(tree: Node | Leaf) -> Iterator[Node | Leaf]:
    yield tree
    if isinstance(tree, Node):
        for child in tree.children:
            yield from nodes(child)


def leaf_delta(a: Leaf, b: Leaf, settings: Settings) -> float:
    if settings.leaves == "exact":
        scale = float(settings.mu * settings.lam**2) if settings.kernel == "ptk" else 1.0
        return scale * a.weight * b.weight * float(a.word == b.word)
    cosine = 1.0 if a.word == b.word else float(np.dot(a.vector, b.vector))
    return a.weight * b.weight * (max(cosine, 0.0) if settings.clamp else cosine)


def production(node: Node) -> list[Any]:
    return [child.label if isinstance(child, Node) else None for child in node.children]


def kernel(first: Node, second: Node, settings: Settings) -> float:
    mu, lam = settings.mu, settings.lam

    @cache
    def delta(a: Node | Leaf, b: Node | Leaf) -> float:
        if isinstance(a, Leaf) and isinstance(b, Leaf):
            return leaf_delta(a, b, settings)
        if isinstance(a, Leaf) or isinstance(b, Leaf) or a.label != b.label:
            return 0.0
        if settings.kernel != "ptk":
            terms = ((settings.kernel == "sst") + delta(x, y) for x, y in zip(a.children, b.children))
            return lam * math.prod(terms) if production(a) == production(b) else 0.0
        g, total = [[0.0] * (len(b.children) + 1) for _ in range(len(a.children) + 1)], 0.0
        for x, left in enumerate(a.children, 1):
            for y, right in enumerate(b.children, 1):
                e = delta(left, right) * (1 + g[x - 1][y - 1])
                g[x][y] = e + lam * g[x - 1][y] + lam * g[x][y - 1] - lam * lam * g[x - 1][y - 1]
                total += e
        return float(mu * (lam * lam + total))

    others = list(nodes(second))
    return sum(delta(a, b) for a in nodes(first) for b in others)


def scores(trees: Sequence[Node], pairs: Sequence[tuple[int, int]], settings: Settings) -> list[float]:
    self_values = {index: kernel(trees[index], trees[index], settings) for index in {i for pair in pairs for i in pair}}
    return [kernel(trees[s], trees[t], settings) / math.sqrt(self_values[s] * self_values[t]) for s, t in pairs]


def nested(corpus: Corpus, tree: int) -> Node:
    """One tree of a forest as objects."""
    f = corpus.forest
    leaves = range(f.leaf_start[tree], f.leaf_start[tree + 1])
    built = [
        Node(int(f.tag[i]), [Leaf(int(f.identity[i]), float(f.weight[i]), corpus.vectors[f.row[i]])]) for i in leaves
    ]
    for phrase in range(f.phrase_start[tree], f.phrase_start[tree + 1]):
        children = f.children[f.child_start[phrase] : f.child_start[phrase + 1]]
        built.append(Node(int(f.label[phrase]), [built[child] for child in children]))
    return built[-1]
