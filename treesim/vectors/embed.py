"""From parses to vectors, whatever their source."""

from collections.abc import Sequence, Sized

import numpy as np
from numpy.typing import NDArray

from treesim.config.resources import Resource
from treesim.config.settings import Settings
from treesim.errors import InputError
from treesim.neural.network import by_length
from treesim.parsing.parse import Parse
from treesim.storage.sentence_cache import SentenceCache
from treesim.vectors.contextual import encode_batch, unpack
from treesim.vectors.embedding import Embedding
from treesim.vectors.sources import fetch_vectors
from treesim.vectors.static import look_up
from treesim.workers.batches import Schedule, cached_batches
from treesim.workers.pool import Workers

_TEXTS_PER_CALL = 64


def embed(
    parses: Sequence[Parse], settings: Settings, source: Resource, cache: SentenceCache, workers: Workers
) -> Embedding:
    return embed_serialised([parse.dumps() for parse in parses], settings, source, cache, workers)


def embed_serialised(
    parses: Sequence[bytes], settings: Settings, source: Resource, cache: SentenceCache, workers: Workers
) -> Embedding:
    if source.kind == "encoder" and parses:
        embedding = _contextual(parses, source, cache, workers)
    else:
        # Vectors from the user's files and plug-ins are on this machine only.
        embedding = (workers if source.kind == "wordllama" else Workers(1)).call(_static, parses, settings, source)
    if len(embedding.vectors) and settings.dimensions > (size := embedding.vectors.shape[1]):
        raise InputError(f"dimensions is {settings.dimensions}, but {settings.vectors} has {size}.")
    return embedding._replace(vectors=embedding.vectors[:, : settings.dimensions or None])


def _static(parses: Sequence[bytes], settings: Settings, source: Resource) -> Embedding:
    if source.kind == "wordllama":
        source.same_as(fetch_vectors(settings))
    texts, vocabulary = [Parse.loads(parse).forms(settings.lowercase) for parse in parses], dict[str, int]()
    rows = np.array([vocabulary.setdefault(form, len(vocabulary)) for forms in texts for form in forms], np.int32)
    return Embedding(_starts(texts), rows, look_up(list(vocabulary), source), np.zeros((0, 1), np.float32))


def _contextual(parses: Sequence[bytes], encoder: Resource, cache: SentenceCache, workers: Workers) -> Embedding:
    items = {parse.decode(): parse for parse in parses}
    texts = list(items.values())

    def schedule(missing: list[int]) -> Schedule:
        return by_length(encoder, missing, lambda index: [Parse.loads(texts[index]).text], _TEXTS_PER_CALL, workers)

    values = cached_batches("Embed", encode_batch, encoder, items, cache, schedule)
    words, sentences = zip(*(unpack(values[parse.decode()]) for parse in parses))
    starts = _starts(words)
    return Embedding(starts, np.arange(starts[-1], dtype=np.int32), np.concatenate(words), np.stack(sentences))


def _starts(texts: Sequence[Sized]) -> NDArray[np.int64]:
    return np.cumsum([0, *map(len, texts)], dtype=np.int64)
