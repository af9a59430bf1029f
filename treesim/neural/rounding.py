"""A graph whose large products are worked out in 8-bit integers.

Each token is scaled by its own largest value. ONNX Runtime's dynamic quantisation takes one scale for a whole batch, so
that a result would depend on its neighbours, and DeBERTa's few large activations would drown the rest.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx.helper import make_node, make_opsetid
from onnx.numpy_helper import from_array, to_array

_LARGEST_INPUT = 127
_LARGEST_WEIGHT = 63  # with more, a CPU without VNNI overflows in its 16-bit sums
_CONSTANTS = {"rounding_step": np.float32(1 / _LARGEST_INPUT), "rounding_zero": np.uint8(128)}


def round_products(path: Path) -> None:
    model = onnx.load(path)
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    nodes, scaled = [], set[str]()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in weights:
            nodes.append(node)
            continue
        (states, name), (output,) = node.input, node.output
        if states not in scaled:
            nodes += _rounded_states(states)
            scaled.add(states)
        matrix = to_array(weights[name])
        steps = np.abs(matrix).max(axis=0).clip(1e-12) / _LARGEST_WEIGHT
        graph.initializer.append(from_array(np.round(matrix / steps).astype(np.int8), f"{output}/weights"))
        graph.initializer.append(from_array(steps.astype(np.float32), f"{output}/steps"))
        inputs = [f"{states}/rounded", f"{output}/weights", "rounding_step", f"{output}/steps", "rounding_zero"]
        nodes.append(make_node("MatMulIntegerToFloat", inputs, [f"{output}/scaled"], domain="com.microsoft"))
        nodes.append(make_node("Mul", [f"{output}/scaled", f"{states}/largest"], [output]))
    graph.initializer.extend(from_array(np.array(value), name) for name, value in _CONSTANTS.items())
    graph.ClearField("node")
    graph.node.extend(nodes)
    model.opset_import.append(make_opsetid("com.microsoft", 1))
    onnx.save(model, path)


def _rounded_states(states: str) -> list[Any]:
    return [
        make_node("Abs", [states], [f"{states}/sizes"]),
        make_node("ReduceMax", [f"{states}/sizes"], [f"{states}/largest"], axes=[-1]),
        make_node("Div", [states, f"{states}/largest"], [f"{states}/unit"]),
        make_node("QuantizeLinear", [f"{states}/unit", *_CONSTANTS], [f"{states}/rounded"]),
    ]
