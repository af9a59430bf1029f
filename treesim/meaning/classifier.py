"""A cross-encoder that judges a pair of texts: for entailment, or with a single score."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.config import environment
from treesim.config.resources import Resource
from treesim.meaning.models import label_places
from treesim.meaning.passages import passages
from treesim.neural.exports import exported, onnx_network, tokenizer_and_facts, torch_device
from treesim.neural.hub import local_copy

_TOKENS_PER_BATCH, _TOKENS_PER_TORCH_BATCH = 384, 8192
_LOADING = threading.Lock()


class Classifier(NamedTuple):
    tokenizer: Any
    window: int  # tokens, the special ones included
    run: Callable[..., list[NDArray[np.float32]]]
    uses_torch: bool
    labels: tuple[int, int | None]


def load_classifier(model: Resource) -> Classifier:
    with _LOADING:
        return _load(model, environment.device())


@cache
def _load(model: Resource, _chosen_device: str) -> Classifier:
    model = local_copy(model)
    labels, folder = label_places(model), exported(model)
    tokenizer, facts = tokenizer_and_facts(folder)
    if device := torch_device(folder):
        from treesim.neural.torch_classifier import TorchClassifier

        return Classifier(tokenizer, facts["window"], TorchClassifier(model.location, device).run, True, labels)
    return Classifier(tokenizer, facts["window"], onnx_network(folder), False, labels)


def judge_batch(model: Resource, pairs: Sequence[tuple[str, str, bool]]) -> list[bytes]:
    """For each premise and hypothesis, the log-odds of entailment and of contradiction.

    A long hypothesis is judged passage by passage, and is as well supported as its weakest.
    """
    classifier = load_classifier(model)
    encode, room = classifier.tokenizer.encode, classifier.window
    parts = [list(passages(premise, hypothesis, encode, room, at_once)) for premise, hypothesis, at_once in pairs]
    odds = _log_odds(_logits(classifier, [encoding for own in parts for encoding in own]), *classifier.labels)
    each = np.split(odds, np.cumsum(list(map(len, parts)))[:-1])
    return [np.array([own[:, 0].min(), own[:, 1].max()], "<f4").tobytes() for own in each]


def _logits(classifier: Classifier, encodings: Sequence[Any]) -> NDArray[np.float64]:
    """Only inputs of equal length share a batch, so there is no padding for a result to depend on."""
    by_length, logits = defaultdict(list), dict[int, Any]()
    for index, encoding in enumerate(encodings):
        by_length[len(encoding)].append(index)
    for length, indices in by_length.items():
        size = max(1, (_TOKENS_PER_TORCH_BATCH if classifier.uses_torch else _TOKENS_PER_BATCH) // length)
        for start in range(0, len(indices), size):
            batch = [encodings[index] for index in indices[start : start + size]]
            inputs = np.array([own.ids for own in batch]), np.array([own.type_ids for own in batch])
            logits.update(zip(indices[start : start + size], classifier.run(*inputs)[0]))
    return np.array([logits[index] for index in range(len(encodings))], dtype=np.float64)


def _log_odds(logits: NDArray[np.float64], entailment: int, contradiction: int | None) -> NDArray[np.float64]:
    def of(label: int) -> Any:
        others = np.delete(logits, label, axis=1)
        return logits[:, label] - (np.logaddexp.reduce(others, axis=1) if others.size else 0)

    # A model without that label never says that it contradicts.
    return np.column_stack([of(entailment), -np.abs(of(entailment)) if contradiction is None else of(contradiction)])
