"""Sentence similarity with parse trees: `treesim.load().score(texts_a, texts_b)`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from treesim.errors import TreesimError

if TYPE_CHECKING:
    from treesim.api import Model, load
    from treesim.explain.explanation import Explanation

__all__ = ["Explanation", "Model", "TreesimError", "load"]
__version__ = "0.1.0"

_LAZY = {"Model": "treesim.api", "load": "treesim.api", "Explanation": "treesim.explain.explanation"}


def __getattr__(name: str) -> Any:
    # Lazy, so that `--help` and a run with nothing to do never import numpy.
    if name in _LAZY:
        return getattr(import_module(_LAZY[name]), name)
    raise AttributeError(f"module 'treesim' has no attribute {name!r}")
