"""From parses to vectors, whatever their source."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from treesim.config.resources import Resource
from treesim.config.versions import STAGE_VERSIONS
from treesim.errors import InputError
from treesim.messages import progress
from treesim.parsing.parse import Parse
from treesim.runtime.workers import Workers
from treesim.settings import Settings
from treesim.storage.sentence_cache import SentenceCache
from treesim.vectors.contextual import Located, encode_batch, unpack
from treesim.vectors.embedding import Embedding
from treesim.vectors.encoder import load_encoder
from treesim.vectors.static import look_up

_TEXTS_PER_CALL = 64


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


def encode_texts(
    parses: Sequence[Parse], resource: Resource, cache: SentenceCache, workers: Workers
) -> tuple[NDArray[np.float16], NDArray[np.float32]]:
    """A vector for every word of every text, and one for each text."""
    texts: list[Located] = [(parse.text, list(parse.starts), list(parse.ends)) for parse in parses]

    def compute(missing: list[int]) -> Iterator[list[tuple[int, bytes]]]:
        size, chosen = _TEXTS_PER_CALL, workers
        if workers.cluster:
            missing = sorted(missing, key=lambda index: len(texts[index][1]))
        else:
            encoder = load_encoder(resource)
            missing = sorted(missing, key=lambda index: len(encoder.tokenizer.encode(texts[index][0])))
            if encoder.uses_torch:  # which has threads of its own
                size, chosen = 16 * size, Workers(1)
        groups = [missing[start : start + size] for start in range(0, len(missing), size)]
        calls = [(resource, [texts[index] for index in group]) for group in groups]
        with progress("Encoding", len(missing)) as bar:
            for values, group in zip(chosen.map(encode_batch, calls, threads=True), groups):
                yield list(zip(group, values))
                bar.update(len(group))

    values = cache.through(f"encode {STAGE_VERSIONS['Embed']} {resource.identity}", list(map(repr, texts)), compute)
    words, sentences = zip(*map(unpack, values))
    return np.concatenate(words), np.stack(sentences)
