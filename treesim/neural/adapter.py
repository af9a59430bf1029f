"""The file of a judge's adapter: low-rank changes to an entailment model, and the outputs that are read from it.

| Tensor | Shape | |
| --- | --- | --- |
| `<layer>.down`, `<layer>.up` | rank × inputs, outputs × rank | their product is added to that layer's weight |
| `flags` | flag × hidden | added to each token's state before the first adapted layer |
| `head.weight`, `head.bias` | output × hidden | from the pooled state to `OUTPUTS` |
| `fault.weight`, `fault.bias` | 1 × hidden | from a token's state before the last layer to the log-odds that it is at fault |
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

# What a judge can be asked. Its card says which of these it has learnt.
TASKS = ("same", "serves", "supported", "claims", "right")
RELATIONS = ("contradicts", "adds", "omits", "other")
OUTPUTS = (*TASKS, *RELATIONS)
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


def read_adapter(path: Path) -> Adapter:
    return {name: tensor.astype(np.float32) for name, tensor in load_file(path).items()}


def serialised(adapter: Adapter) -> bytes:
    return save({name: np.ascontiguousarray(tensor, np.float16) for name, tensor in adapter.items()})


def first_adapted_layer(adapter: Adapter) -> int:
    return min(int(name.split(".")[3]) for name in adapter if name.endswith(".down"))
