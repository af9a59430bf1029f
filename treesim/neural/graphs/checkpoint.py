"""A model's folder, as transformers and sentence-transformers save it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from treesim.neural.adapter import Adapter

Weights = NDArray[np.float32]
_ROWS_AT_ONCE = 8192


class Checkpoint:
    """With an adapter, it gives the adapted weights, and the adapter's own tensors too."""

    def __init__(self, folder: Path, adapter: Adapter | None = None) -> None:
        self.folder, self.config = folder, json.loads((folder / "config.json").read_bytes())
        self.adapter = adapter or {}

    def read_json(self, name: str, default: Any = None) -> Any:
        path = self.folder / name
        return json.loads(path.read_bytes()) if path.is_file() else default

    def has(self, name: str) -> bool:
        """Whether this tensor is there, in a type that NumPy has."""
        if not (self.folder / "model.safetensors").is_file():
            return False
        with self._open() as file:
            return name in set(file.keys()) and file.get_slice(name).get_dtype() in ("F32", "F16")

    def tensor(self, name: str) -> Weights:
        if name in self.adapter:
            return self.adapter[name]
        with self._open() as file:
            return np.asarray(file.get_tensor(name), np.float32)

    def weight_and_bias(self, layer: str) -> tuple[Weights, Weights]:
        weight = self.tensor(f"{layer}.weight")
        if f"{layer}.up" in self.adapter:
            weight = weight + self.adapter[f"{layer}.up"] @ self.adapter[f"{layer}.down"]
        return weight, self.tensor(f"{layer}.bias")

    def blocks(self, name: str) -> Iterator[Weights]:
        """A large table, some rows at a time. The file is mapped anew for each, so that memory is given back."""
        with self._open() as file:
            rows = file.get_slice(name).get_shape()[0]
        for start in range(0, rows, _ROWS_AT_ONCE):
            with self._open() as file:
                yield np.asarray(file.get_slice(name)[start : min(start + _ROWS_AT_ONCE, rows)], np.float32)

    def _open(self) -> Any:
        return safe_open(self.folder / "model.safetensors", "numpy")
