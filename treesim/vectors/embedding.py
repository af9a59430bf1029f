"""The vectors of a list of texts, as flat arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Embedding(NamedTuple):
    word_start: NDArray[np.int64]  # text t has words word_start[t] to word_start[t + 1]
    rows: NDArray[np.int32]  # each word's row of `vectors`
    vectors: NDArray[np.floating]  # zeros for a word that has none
    sentences: NDArray[np.float32]  # an encoder's own vector of each text; no rows for static vectors

    @property
    def contextual(self) -> bool:
        return len(self.sentences) > 0

    def rows_of(self, text: int) -> NDArray[np.int32]:
        return self.rows[self.word_start[text] : self.word_start[text + 1]]


def lengths(vectors: NDArray[np.floating]) -> NDArray[np.float32]:
    squares: NDArray[np.float32] = np.einsum("ij,ij->i", vectors, vectors, dtype=np.float32, casting="same_kind")
    return np.sqrt(squares)


def unit_rows(vectors: NDArray[np.number]) -> NDArray[np.float32]:
    """A float32 copy with rows of length 1; rows of zeros stay so."""
    result = np.array(vectors, dtype=np.float32, order="C")
    result /= np.maximum(lengths(result), np.float32(1e-30))[:, None]
    return result
