"""The released import path of what `treesim.results.explanation` defines."""

from treesim.results.explanation import Explanation, Fragment, Penalty, TreeView, WordPair

__all__ = ["Explanation", "Fragment", "Penalty", "TreeView", "WordPair"]
