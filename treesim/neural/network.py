"""A loaded encoder or classifier: ONNX Runtime on a CPU, torch on a GPU or for a model that does not export."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.config import environment
from treesim.config.resources import Resource
from treesim.neural.devices import torch_device
from treesim.neural.exports import exported
from treesim.neural.hub import local_copy
from treesim.neural.prepared import GRAPH, onnx_network, tokenizer_and_facts
from treesim.workers.batches import Schedule
from treesim.workers.pool import Workers
from treesim.workers.watch import checkpoint

_TOKENS_PER_BATCH, _TOKENS_PER_TORCH_BATCH = 384, 8192
_ITEMS_PER_TORCH_CALL = 1024
_LOADING: dict[Resource, threading.Lock] = {}  # one a model, so that a slow load holds up no other


class Network(NamedTuple):
    model: Resource  # this machine's copy
    tokenizer: Any
    window: int  # tokens, the special ones included
    unknown: int | None  # the id of the token for what the tokenizer cannot read
    # An encoder's ids to its states and sentence vectors; a classifier's ids and types to its logits; a judge's ids
    # and flags to its outputs and each token's fault.
    run: Callable[..., list[NDArray[np.float32]]]
    uses_torch: bool

    def run_each(self, inputs: Sequence[Sequence[Any]]) -> list[tuple[Any, ...]]:
        """Only inputs of equal length share a batch, so there is no padding to pay for or for a result to depend on."""
        by_length, outputs = defaultdict(list), dict[int, tuple[Any, ...]]()
        for index, (ids, *_) in enumerate(inputs):
            by_length[len(ids)].append(index)
        for length, indices in by_length.items():
            size = max(1, (_TOKENS_PER_TORCH_BATCH if self.uses_torch else _TOKENS_PER_BATCH) // max(length, 1))
            for start in range(0, len(indices), size):
                checkpoint()
                batch = indices[start : start + size]
                arrays = map(np.array, zip(*(inputs[index] for index in batch)))
                outputs.update(zip(batch, zip(*self.run(*arrays))))
        return [outputs[index] for index in range(len(inputs))]


def load_network(model: Resource) -> Network:
    with _LOADING.setdefault(model, threading.Lock()):
        return _load(model, environment.device())


@cache
def _load(model: Resource, _chosen_device: str) -> Network:
    model = local_copy(model)
    folder = exported(model)
    tokenizer, facts = tokenizer_and_facts(folder)
    device = torch_device(has_graph=(folder / GRAPH).exists())
    run = _torch_network(model, device) if device else onnx_network(folder)
    return Network(model, tokenizer, facts["window"], facts["unknown"], run, bool(device))


def _torch_network(model: Resource, device: str) -> Callable[..., list[NDArray[np.float32]]]:
    if model.kind == "encoder":
        from treesim.neural.torch_encoder import TorchEncoder

        return TorchEncoder(model.location, device).run
    if model.adapter:
        from treesim.neural.adapter import adapter_of
        from treesim.neural.torch_judge import TorchJudge

        return TorchJudge.of(model.location, adapter_of(model)).to(device).run
    from treesim.neural.torch_classifier import TorchClassifier

    return TorchClassifier(model.location, device).run


def by_length(
    model: Resource, missing: list[int], texts_of: Callable[[int], Sequence[str]], size: int, workers: Workers
) -> Schedule:
    """Inputs in the order of their length, so that those of a call can share batches."""
    if workers.cluster:
        return Schedule(missing, 0, workers)
    network = load_network(model)
    order = sorted(missing, key=lambda index: len(network.tokenizer.encode(*texts_of(index))))
    if network.uses_torch:  # which has threads of its own
        return Schedule(order, _ITEMS_PER_TORCH_CALL, Workers(1))
    return Schedule(order, size, workers)
