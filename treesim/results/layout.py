"""A tree as it is drawn, and where its nodes go in the template `explanation.html`."""

from dataclasses import dataclass
from typing import NamedTuple

from wcwidth import width as width_of


@dataclass(frozen=True)
class TreeView:
    """Node i < len(words) is the tag above word i; the phrases follow, children before parents."""

    text: str
    words: list[str]
    tags: list[str]
    weights: list[float]
    phrases: list[tuple[str, list[int]]]


class Node(NamedTuple):
    label: str
    x: float
    level: int  # words are at 0
    children: list[int]


def lay_out(tree: TreeView) -> tuple[list[Node], float]:
    """The tags and phrases of a tree, and its width."""
    nodes, width = [], 0.0
    for word, tag in zip(tree.words, tree.tags):
        node_width = max(8.0 * width_of(word), 7.0 * len(tag), 48.0) + 14
        nodes.append(Node(tag, width + node_width / 2, 1, []))
        width += node_width
    for label, children in tree.phrases:
        below = [nodes[child] for child in children]
        nodes.append(Node(label, (below[0].x + below[-1].x) / 2, 1 + max(node.level for node in below), children))
    return nodes, width
