"""From parses to vectors, whatever their source."""

from collections.abc import Sequence

import numpy as np

from treesim.errors import InputError
from treesim.parallel import Workers
from treesim.parsing.parse import Parse
from treesim.resources import Resource
from treesim.settings import Settings
from treesim.storage.sentence_cache import SentenceCache
from treesim.vectors.contextual import encode_texts
from treesim.vectors.embedding import Embedding
from treesim.vectors.static import look_up


def embed(
    parses: Sequence[Parse], settings: Settings, source: Resource, cache: SentenceCache, workers: Workers
) -> Embedding:
    word_start = np.cumsum([0, *(len(parse.words) for parse in parses)], dtype=np.int64)
    vectors: np.typing.NDArray[np.floating]
    if source.kind == "encoder" and parses:
        vectors, sentences = encode_texts(parses, source, cache, workers)
        rows = np.arange(word_start[-1], dtype=np.int32)
    else:
        vocabulary: dict[str, int] = {}
        forms = (form for parse in parses for form in parse.forms(settings.lowercase))
        rows = np.array([vocabulary.setdefault(form, len(vocabulary)) for form in forms], dtype=np.int32)
        vectors, sentences = look_up(list(vocabulary), source), np.zeros((0, 1), np.float32)
    if len(vectors) and settings.dimensions > vectors.shape[1]:
        raise InputError(f"dimensions is {settings.dimensions}, but {settings.vectors} has {vectors.shape[1]}.")
    return Embedding(word_start, rows, vectors[:, : settings.dimensions or None], sentences)
