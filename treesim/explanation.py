"""The released import path of what `treesim.explain.explanation` defines."""

from treesim.explain.explanation import Explanation, Fragment, Penalty, TreeView, WordPair

__all__ = ["Explanation", "Fragment", "Penalty", "TreeView", "WordPair"]
