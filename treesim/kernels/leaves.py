"""Similarity between leaves, kept apart from what the kernels do with it."""

import numpy as np
from numpy.typing import NDArray

from treesim.kernels.compiling import compiled

Vectors = NDArray[np.float32]
Rows = NDArray[np.int32]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


# Reassociation lets the sums use vector instructions; nothing else of fastmath is wanted.
@compiled(fastmath={"reassoc", "contract"})
def fill_cosines(a: Vectors, rows_a: Rows, b: Vectors, rows_b: Rows, mirrored: bool, out: Floats) -> None:
    """Write the products of unit vectors to `out`, row after row. `mirrored` says both sides are the same."""
    n, m = len(rows_a), len(rows_b)
    # Two by two, so that each loaded vector serves twice; an odd last row is done twice over.
    for i in range(0, n, 2):
        i1 = min(i + 1, n - 1)
        x0, x1 = a[rows_a[i]], a[rows_a[i1]]
        for j in range(i if mirrored else 0, m, 2):
            j1 = min(j + 1, m - 1)
            y0, y1 = b[rows_b[j]], b[rows_b[j1]]
            s00 = s01 = s10 = s11 = np.float32(0)
            for k in range(len(x0)):
                s00 += x0[k] * y0[k]
                s01 += x0[k] * y1[k]
                s10 += x1[k] * y0[k]
                s11 += x1[k] * y1[k]
            out[i * m + j], out[i * m + j1], out[i1 * m + j], out[i1 * m + j1] = s00, s01, s10, s11
            if mirrored:
                out[j * m + i], out[j1 * m + i], out[j * m + i1], out[j1 * m + i1] = s00, s01, s10, s11


@compiled(inline="always")
def similarity(cosine: float, identical: bool, floor: float) -> float:
    return 1.0 if identical else max(cosine, floor)
