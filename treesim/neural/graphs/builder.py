"""A graph under construction. Its weights go straight to a file, which ONNX Runtime maps into memory."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from treesim.neural.graphs.checkpoint import Checkpoint, Weights

Value = str  # the name of a node's output, or of a constant
FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators
_ALIGNMENT = 1 << 16  # of a mapping, on any system


class Graph:
    def __init__(self, checkpoint: Checkpoint, weights_file: BinaryIO) -> None:
        self.checkpoint, self._file = checkpoint, weights_file
        self.epsilon: float = checkpoint.config["layer_norm_eps"]
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: Value, **attributes: Any) -> Value:
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def integers(self, *values: int) -> Value:
        return self.weights(np.array(values, np.int64))

    def weights(self, array: NDArray[Any]) -> Value:
        return self._constant(numpy_helper.from_array(array)) if array.ndim < 2 else self.table([array])

    def table(self, blocks: Iterable[NDArray[Any]]) -> Value:
        self._file.write(bytes(-self._file.tell() % _ALIGNMENT))
        offset, shapes = self._file.tell(), []
        for block in blocks:
            self._file.write(block.tobytes())
            shapes.append(block.shape)
        shape = sum(rows for rows, *_ in shapes), *shapes[0][1:]
        kind = helper.np_dtype_to_tensor_dtype(block.dtype)
        tensor = TensorProto(data_type=kind, dims=shape, data_location=TensorProto.EXTERNAL)
        place = {"location": Path(self._file.name).name, "offset": offset, "length": self._file.tell() - offset}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return self._constant(tensor)

    def _constant(self, tensor: TensorProto) -> Value:
        tensor.name = f"constant_{len(self._constants)}"
        self._constants.append(tensor)
        return tensor.name

    def cut(self, value: Value, start: Value, stop: Value, axis: int) -> Value:
        return self.node("Slice", value, start, stop, self.integers(axis))

    def reshaped(self, value: Value, *shape: int) -> Value:
        """0 keeps an axis as it is, and -1 takes the rest."""
        return self.node("Reshape", value, self.integers(*shape))

    def linear(self, states: Value, weight: Weights, bias: Weights) -> Value:
        return self.node("Add", self.product(states, weight), self.weights(bias))

    def product(self, states: Value, weight: Weights) -> Value:
        return self.node("MatMul", states, self.weights(weight.T))

    def normalised(self, states: Value, layer: str) -> Value:
        scale, shift = map(self.weights, self.checkpoint.weight_and_bias(layer))
        return self.node("LayerNormalization", states, scale, shift, epsilon=self.epsilon)

    def gelu_layer(self, states: Value, layer: str) -> Value:
        weight, bias = self.checkpoint.weight_and_bias(layer)
        return self.node("BiasGelu", self.product(states, weight), self.weights(bias), domain=FUSED)

    def after_attention(self, context: Value, states: Value, layer: str) -> Value:
        """The rest of a layer, which BERT and DeBERTa have in common."""
        attended = self._added(context, states, f"{layer}.attention.output")
        return self._added(self.gelu_layer(attended, f"{layer}.intermediate.dense"), attended, f"{layer}.output")

    def _added(self, new: Value, states: Value, block: str) -> Value:
        projected = self.linear(new, *self.checkpoint.weight_and_bias(f"{block}.dense"))
        return self.normalised(self.node("Add", projected, states), f"{block}.LayerNorm")

    def serialised(self, outputs: Sequence[Value]) -> bytes:
        """Its inputs are `ids` and, for a judge, `flags`: texts × tokens, without padding."""
        names = ["ids", "flags"] if self.checkpoint.adapter else ["ids"]
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"]) for name in names]
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, "network", inputs, results, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        content: bytes = helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()
        return content
