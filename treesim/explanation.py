"""The released import path of what `treesim.results.explanation` defines."""

from treesim.results.explanation import Explanation, Fragment, Penalty, WordPair
from treesim.results.layout import TreeView

__all__ = ["Explanation", "Fragment", "Penalty", "TreeView", "WordPair"]
