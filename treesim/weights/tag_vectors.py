"""Training the `pos` weighting: a vector per tag, whose product with a word's vector is its weight."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.languages.spelling import is_punctuation
from treesim.parsing.parse import Parse
from treesim.storage.manifest import read_versioned, write_versioned
from treesim.vectors.embedding import Embedding, unit_rows
from treesim.weights.schemes import MIN_POS_WEIGHT, TagVectors

_RIDGE = 1e-4
_ITERATIONS = 40


class GradedPairs(NamedTuple):
    parses: Sequence[Parse]
    embedding: Embedding
    pairs: NDArray[np.int64]
    gold: NDArray[np.float64]  # from 0 to 1


def train(batches: Iterable[GradedPairs]) -> dict[str, list[float]]:
    """Minimise the squared error of the cosine of weighted sums. Each vector ends with its tag's bias."""
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    blocks, tags, sizes, golds = [], list[str](), [], []
    for parses, embedding, pairs, gold in batches:
        units = unit_rows(embedding.vectors)
        golds.append(gold)
        for text in pairs.ravel().tolist():
            kept = [index for index, word in enumerate(parses[text].words) if not is_punctuation(word)]
            blocks.append(units[embedding.rows_of(text)[kept]])
            tags += [parses[text].pos[index] for index in kept]
            sizes.append(len(kept))
    vectors, target = np.concatenate(blocks), np.concatenate(golds).astype(np.float32)
    names, tag_of = np.unique(tags, return_inverse=True)
    text_of, words = np.repeat(np.arange(len(sizes)), sizes), np.arange(len(vectors))
    start = np.zeros((len(names), vectors.shape[1] + 1))
    start[:, -1] = 1

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        table = flat.reshape(start.shape).astype(np.float32)
        raw = (vectors @ table[:, :-1].T)[words, tag_of] + table[tag_of, -1]
        sums = csr_array((np.maximum(raw, MIN_POS_WEIGHT), (text_of, words)), (len(sizes), len(words))) @ vectors
        length = np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)
        direction = sums / length
        other = direction[np.arange(len(direction)) ^ 1]  # the texts of a pair are neighbours
        cosine = (direction * other).sum(axis=1, keepdims=True)
        error = cosine - np.repeat(target, 2)[:, None]
        by_sum = 2 * error / len(target) * (other - cosine * direction) / length
        by_weight = np.einsum("ij,ij->i", by_sum[text_of], vectors) * (raw > MIN_POS_WEIGHT)
        by_tag = csr_array((by_weight, (tag_of, words)), (len(names), len(words)))
        shift = flat - start.ravel()
        gradient = np.column_stack([by_tag @ vectors, by_tag.sum(axis=1)]).ravel() + 2 * _RIDGE * shift
        return float(np.mean(error**2) + _RIDGE * shift @ shift), gradient

    fitted = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS}).x
    return {str(name): row.tolist() for name, row in zip(names, np.split(fitted.round(6), len(names)))}


def save_tag_vectors(path: Path, tag_vectors: TagVectors) -> None:
    write_versioned(path, {"tag_vectors": tag_vectors}, indent=None)


def load_tag_vectors(path: Path) -> TagVectors:
    tag_vectors: TagVectors = read_versioned(path, "a file of tag vectors").get("tag_vectors", {})
    return tag_vectors
