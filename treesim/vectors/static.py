"""One vector a word, whatever its context."""

import importlib.util
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treesim.config.resources import Resource, load_plugin
from treesim.errors import InputError, UnavailableError
from treesim.vectors.embedding import unit_rows
from treesim.vectors.files import open_vectors


def look_up(words: Sequence[str], vectors: Resource) -> NDArray[np.float32]:
    """A row for each word; zeros where it has no vector."""
    if vectors.kind == "none" or not words:
        return np.zeros((len(words), 1), dtype=np.float32)
    if vectors.kind == "wordllama":
        tokenizer, table = _wordllama()
        pieces = [encoding.ids for encoding in tokenizer.encode_batch_fast(words, add_special_tokens=False)]
        return np.stack([table[ids].sum(axis=0, dtype=np.float32) for ids in pieces])
    if vectors.kind == "plugin":
        result = np.asarray(load_plugin(vectors)(list(words)), dtype=np.float32)
        if result.ndim != 2 or len(result) != len(words) or not np.isfinite(result).all():
            raise InputError(f"{vectors.location} must return one row of finite numbers for each word.")
        return result
    index, table = open_vectors(vectors)
    rows = np.array([index.get(word, index.get(word.lower(), -1)) for word in words])
    return np.where((rows >= 0)[:, None], table[rows], np.float32(0))


@cache
def _wordllama() -> tuple[Any, NDArray[np.float32]]:
    """The files are read from the makers' wheel; importing it would reconfigure logging."""
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    package = importlib.util.find_spec("wordllama")
    if not package or not package.origin:
        raise UnavailableError("WordLlama is missing: pip install wordllama.")
    folder = Path(package.origin).parent
    tokenizer = Tokenizer.from_file(str(folder / "tokenizers" / "l2_supercat_tokenizer_config.json"))
    table = load_file(folder / "weights" / "l2_supercat_256.safetensors")["embedding.weight"]
    return tokenizer, table.astype(np.float32)


def text_vectors(texts: Sequence[str]) -> NDArray[np.float32]:
    """WordLlama's own unit vector of each text, which needs no parser."""
    if not texts:
        return np.zeros((0, 1), np.float32)
    return unit_rows(look_up([text.lower() or " " for text in texts], Resource("wordllama", "")))
