"""A graph whose large products are worked out in 8-bit integers.

Each token is scaled by its own largest value. ONNX Runtime's dynamic quantisation takes one scale for a whole batch, so
that a result would depend on its neighbours, and DeBERTa's few large activations would drown the rest.
"""

from typing import BinaryIO

import numpy as np

from treesim.neural.graphs.builder import FUSED, Graph, Value
from treesim.neural.graphs.checkpoint import Checkpoint, Weights

_LARGEST_INPUT = 127
_LARGEST_WEIGHT = 63  # with more, a CPU without VNNI overflows in its 16-bit sums


class RoundedGraph(Graph):
    def __init__(self, checkpoint: Checkpoint, weights_file: BinaryIO) -> None:
        super().__init__(checkpoint, weights_file)
        self._step = self.weights(np.array(1 / _LARGEST_INPUT, np.float32))
        self._zero = self.weights(np.array(128, np.uint8))
        self._rounded: dict[Value, tuple[Value, Value]] = {}

    def product(self, states: Value, weight: Weights) -> Value:
        rounded, largest = self._rounded.get(states) or self._rounded.setdefault(states, self._round(states))
        steps = np.abs(weight).max(axis=1).clip(1e-12) / _LARGEST_WEIGHT
        matrix = self.weights(np.round(weight.T / steps).astype(np.int8))
        inputs = rounded, matrix, self._step, self.weights(steps), self._zero
        return self.node("Mul", self.node("MatMulIntegerToFloat", *inputs, domain=FUSED), largest)

    def _round(self, states: Value) -> tuple[Value, Value]:
        largest = self.node("ReduceMax", self.node("Abs", states), axes=[-1])
        return self.node("QuantizeLinear", self.node("Div", states, largest), self._step, self._zero), largest
