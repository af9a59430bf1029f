"""How alike two texts are, whether they mean the same, and where they differ: `treesim.load().check(a, b)`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from treesim.errors import TreesimError

if TYPE_CHECKING:
    from treesim.api import Model, load
    from treesim.jobs.diff.entries import Change
    from treesim.jobs.diff.result import Diff
    from treesim.jobs.search.index import Index
    from treesim.results.claim import Claim, Excerpt
    from treesim.results.explanation import Explanation
    from treesim.results.grade import Grade
    from treesim.results.hits import IndexHit, Nearest
    from treesim.results.support import Support
    from treesim.results.training import Figures, Training
    from treesim.results.verdict import Difference, Verdict

__all__ = [
    "Change",
    "Claim",
    "Diff",
    "Difference",
    "Excerpt",
    "Explanation",
    "Figures",
    "Grade",
    "Index",
    "IndexHit",
    "Model",
    "Nearest",
    "Support",
    "Training",
    "TreesimError",
    "Verdict",
    "load",
]
__version__ = "0.2.0"

_LAZY = {
    "Model": "api",
    "load": "api",
    "Change": "jobs.diff.entries",
    "Diff": "jobs.diff.result",
    "Explanation": "results.explanation",
    "Grade": "results.grade",
    "Support": "results.support",
    "Training": "results.training",
    "Figures": "results.training",
    "Claim": "results.claim",
    "Excerpt": "results.claim",
    "Difference": "results.verdict",
    "Verdict": "results.verdict",
    "Index": "jobs.search.index",
    "IndexHit": "results.hits",
    "Nearest": "results.hits",
}


def __getattr__(name: str) -> Any:
    # Lazy, so that `--help` and a run with nothing to do never import numpy.
    if name in _LAZY:
        return getattr(import_module(f"treesim.{_LAZY[name]}"), name)
    if name == "testing":
        return import_module("treesim.testing")
    raise AttributeError(f"module 'treesim' has no attribute {name!r}")
