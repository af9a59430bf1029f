"""Several forests and their vectors as one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from treesim.trees.forest import Forest
from treesim.vectors.embedding import Embedding


def concatenated(parts: Sequence[tuple[Forest, Embedding]]) -> tuple[Forest, Embedding]:
    if len(parts) == 1:
        return parts[0]
    first_rows = np.cumsum([0, *(len(embedding.vectors) for _, embedding in parts)]).tolist()
    forests = [forest._replace(row=forest.row + first) for (forest, _), first in zip(parts, first_rows)]
    embeddings = [embedding._replace(rows=embedding.rows + first) for (_, embedding), first in zip(parts, first_rows)]
    return Forest(**_columns(forests)), Embedding(**_columns(embeddings))


def _columns(records: Sequence[Any]) -> dict[str, Any]:
    columns = {}
    for name, arrays in zip(records[0]._fields, zip(*records)):
        if name.endswith("_start"):
            columns[name] = np.cumsum(np.concatenate([[0], *map(np.diff, arrays)]))
        else:
            columns[name] = np.concatenate([array for array in arrays if len(array)] or arrays[:1])
    return columns
