"""Where the nodes of a tree go in the template `explanation.html`."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from treesim.results.explanation import TreeView


class Node(NamedTuple):
    label: str
    x: float
    level: int  # words are at 0
    children: list[int]


def lay_out(tree: "TreeView") -> tuple[list[Node], float]:
    """The tags and phrases of a tree, and its width."""
    nodes, width = [], 0.0
    for word, tag in zip(tree.words, tree.tags):
        own = max(8.0 * len(word), 7.0 * len(tag), 48.0) + 14
        nodes.append(Node(tag, width + own / 2, 1, []))
        width += own
    for label, children in tree.phrases:
        below = [nodes[child] for child in children]
        nodes.append(Node(label, (below[0].x + below[-1].x) / 2, 1 + max(node.level for node in below), children))
    return nodes, width
