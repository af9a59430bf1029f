"""Contextual word vectors: the sum of an encoder's last-layer states over each word's characters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treesim.config.resources import Resource
from treesim.neural.network import load_network
from treesim.parsing.parse import Parse
from treesim.vectors.embedding import unit_rows


def _pack(words: NDArray[np.float32], sentence: NDArray[np.float32]) -> bytes:
    # Half precision is ample for words; the sentence vector must match sentence-transformers.
    sizes = np.array([words.shape[1], len(sentence)], "<i4")
    return sizes.tobytes() + sentence.astype("<f4").tobytes() + words.clip(-6e4, 6e4).astype("<f2").tobytes()


def unpack(value: bytes) -> tuple[NDArray[np.float16], NDArray[np.float32]]:
    word_size, sentence_size = np.frombuffer(value, "<i4", 2)
    words = np.frombuffer(value, "<f2", offset=8 + 4 * sentence_size).reshape(-1, word_size)
    return words, np.frombuffer(value, "<f4", sentence_size, offset=8)


def encode_batch(resource: Resource, parses: Sequence[bytes]) -> list[bytes]:
    """For each serialised parse, a vector for every word and one for the text."""
    encoder = load_network(resource)
    texts = [(parse.text, parse.starts, parse.ends) for parse in map(Parse.loads, parses)]
    encodings = [encoder.tokenizer.encode(text) for text, _, _ in texts]
    windows = [_windows(encoding, encoder.window) for encoding in encodings]
    inputs = [
        (np.array(encoding.ids)[window],)
        for encoding, text_windows in zip(encodings, windows)
        for window in text_windows
    ]
    outputs = iter(encoder.run_each(inputs))
    values = []
    for (text, starts, ends), encoding, text_windows in zip(texts, encodings, windows):
        states, sentence = _merge(text_windows, [next(outputs) for _ in text_windows], len(encoding))
        offsets = np.array(encoding.offsets).reshape(-1, 2)
        overlaps = (offsets[:, 0] < np.array(ends)[:, None]) & (offsets[:, 1] > np.array(starts)[:, None])
        words = np.zeros((len(starts), states.shape[1]), np.float32)
        for word, token in zip(*overlaps.nonzero()):
            words[word] += states[token]
        known = np.array(encoding.ids) != encoder.unknown
        for word in np.flatnonzero(overlaps[:, ~known].any(axis=1)).tolist():
            words[word] = _own_direction(text[starts[word] : ends[word]], words[word])
        values.append(_pack(words, sentence))
    return values


def sentence_vectors(resource: Resource, texts: Sequence[str]) -> NDArray[np.float32]:
    """A unit vector for each, of as much of it as fits the window. It needs no parser."""
    if not texts:
        return np.zeros((0, 1), np.float32)
    encoder = load_network(resource)
    encodings = map(encoder.tokenizer.encode, texts)
    inputs = [(np.array(encoding.ids)[_windows(encoding, encoder.window)[0]],) for encoding in encodings]
    return unit_rows(np.stack([sentence for _, sentence in encoder.run_each(inputs)]))


def _own_direction(word: str, vector: NDArray[np.float32]) -> NDArray[np.float64]:
    """To the encoder all unknown words are one. Each gets a direction of its own, unlike any other word's."""
    direction = np.random.default_rng(list(word.lower().encode())).standard_normal(len(vector))
    return direction * float(np.linalg.norm(vector) / np.linalg.norm(direction))


def _windows(encoding: Any, size: int) -> list[NDArray[np.int64]]:
    """Token positions of half-overlapping windows, each framed by the special tokens."""
    positions = np.arange(len(encoding))
    if len(positions) <= size:
        return [positions]
    body = positions[[sequence is not None for sequence in encoding.sequence_ids]]
    before, after = positions[: body[0]], positions[body[-1] + 1 :]
    room = size - len(before) - len(after)
    starts = [*range(0, len(body) - room, room // 2), len(body) - room]
    return [np.concatenate([before, body[start : start + room], after]) for start in starts]


def _merge(
    windows: Sequence[NDArray[np.int64]], outputs: Sequence[tuple[Any, ...]], length: int
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Each token takes its state from the window in which it has the most context."""
    if len(windows) == 1:
        return outputs[0][0], outputs[0][1]
    states, best = np.zeros((length, outputs[0][0].shape[1]), np.float32), np.full(length, -1)
    for window, (window_states, _) in zip(windows, outputs):
        context = np.minimum(np.arange(len(window)), np.arange(len(window))[::-1])
        better = context > best[window]
        states[window[better]], best[window[better]] = window_states[better], context[better]
    return states, np.mean([sentence for _, sentence in outputs], axis=0)
