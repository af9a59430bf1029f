"""The file of a judge's adapter: low-rank changes to an entailment model, and the outputs that are read from it.

| Tensor | Shape | |
| --- | --- | --- |
| `<layer>.down`, `<layer>.up` | rank × inputs, outputs × rank | their product is added to that layer's weight |
| `flags` | flag × hidden | added to each token's state before the first adapted layer |
| `head.weight`, `head.bias` | output × hidden | from the pooled state to `TASKS`, and then `RELATIONS` |
| `fault.weight`, `fault.bias` | 1 × hidden | from a token's last state but one to the log-odds that it is at fault |
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from treesim.common.hashing import sha256
from treesim.config.judges import adapter_file
from treesim.config.resources import Resource
from treesim.errors import UnavailableError

# What a judge can be asked. Its card says which of these it has learnt.
TASKS = ("same", "serves", "supported", "claims", "right")
RELATIONS = ("contradicts", "adds", "omits", "other")
# A token's flag tells the task, which text it is in, and what the other text has of it.
IN_PLACE, MOVED, NEW = range(3)
FLAGS_PER_TEXT = 3
FLAGS_PER_TASK = 2 * FLAGS_PER_TEXT
ADAPTED = (
    "attention.self.query_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
Adapter = Mapping[str, NDArray[np.float32]]


def adapter_of(model: Resource) -> Adapter:
    """Empty for a plain entailment model."""
    if not model.adapter:
        return {}
    path = adapter_file(model.adapter)
    if sha256(path) != model.adapter_hash:
        raise UnavailableError(f"{path} is not the adapter that this run began with. Load the model again.")
    try:
        return {name: tensor.astype(np.float32) for name, tensor in load_file(path).items()}
    except SafetensorError as error:
        raise UnavailableError(f"{path} is damaged ({error}). Restore it, or train the judge again.") from error


def serialised(adapter: Adapter) -> bytes:
    return save({name: np.ascontiguousarray(tensor, np.float16) for name, tensor in adapter.items()})


def first_adapted_layer(adapter: Adapter) -> int:
    return min(int(name.split(".")[3]) for name in adapter if name.endswith(".down"))
