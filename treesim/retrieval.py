"""The released import path of the results of `Model.search` and `Model.duplicates`."""

from treesim.jobs.search.retrieval import Duplicate, Hit

__all__ = ["Duplicate", "Hit"]
