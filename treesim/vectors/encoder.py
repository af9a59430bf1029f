"""A loaded encoder: ONNX Runtime on a CPU, torch on a GPU or for a model that does not export."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.config import environment
from treesim.config.resources import Resource
from treesim.neural.exports import exported, onnx_network, tokenizer_and_facts, torch_device
from treesim.neural.hub import local_copy

Network = Callable[[NDArray[np.int64]], list[NDArray[np.float32]]]
_LOADING = threading.Lock()


class Encoder(NamedTuple):
    tokenizer: Any
    window: int  # tokens, the special ones included
    unknown: int | None  # the id of the token for what the tokenizer cannot read
    run: Network  # (texts, tokens) ids to [states, sentence vectors]
    uses_torch: bool


def load_encoder(resource: Resource) -> Encoder:
    with _LOADING:
        return _load(resource, environment.device())


@cache
def _load(resource: Resource, _chosen_device: str) -> Encoder:
    resource = local_copy(resource)
    folder = exported(resource)
    tokenizer, facts = tokenizer_and_facts(folder)
    if device := torch_device(folder):
        from treesim.neural.torch_encoder import TorchEncoder

        return Encoder(tokenizer, facts["window"], facts["unknown"], TorchEncoder(resource.location, device).run, True)
    return Encoder(tokenizer, facts["window"], facts["unknown"], onnx_network(folder), False)
