"""Approximate nearest neighbours of one small vector a text, through usearch."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from treesim.kernels.leaves import Integers, Vectors

Codes = NDArray[np.int8]


def coded(vectors: Vectors) -> Codes:
    """A byte a dimension. Cosines ignore scale, so each row fills the range."""
    codes: Codes = np.round(vectors * (127 / np.maximum(abs(vectors).max(axis=1, keepdims=True), 1e-30))).astype(
        np.int8
    )
    return codes


def new_graph(dimensions: int) -> Any:
    from usearch.index import Index

    return Index(ndim=dimensions, metric="cos", dtype="i8", enable_key_lookups=False)


def add_to(graph: Any, keys: Integers, codes: Codes) -> None:
    if len(keys):
        graph.add(keys, codes, threads=1)  # with more, the graph would differ from run to run


def nearest_in(graph: Any, codes: Codes, count: int) -> list[tuple[Integers, Vectors]]:
    """For each row, the keys of its neighbours and their cosines."""
    if not len(graph):
        return [(np.empty(0, np.int64), np.empty(0, np.float32))] * len(codes)
    found = graph.search(codes, count, threads=1 if len(codes) == 1 else 0)
    each = [found] if len(codes) == 1 else [found[row] for row in range(len(codes))]
    return [(matches.keys.astype(np.int64), 1 - matches.distances) for matches in each]
