"""The share of a model's time that goes to matrix products, which no rearrangement of its graph can save."""

import json
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import onnxruntime

from benchmarks.harness import report
from treesim.config.presets import load_settings
from treesim.judge.networks import fetch_cross_encoder
from treesim.neural.exports import exported
from treesim.neural.prepared import GRAPH
from treesim.vectors.sources import fetch_vectors

_TEXTS, _TOKENS, _ROUNDS = 12, 30, 10
_PRODUCTS = ("MatMul", "FusedMatMul", "Gemm", "Attention")  # the last holds the encoder's projections


def main() -> None:
    settings = load_settings("default")
    ids = np.random.default_rng(0).integers(1000, 20000, (_TEXTS, _TOKENS))
    for model in (fetch_vectors(settings), fetch_cross_encoder(settings, "nli")):
        with tempfile.TemporaryDirectory() as folder:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads, options.enable_profiling = 1, True
            options.profile_file_prefix = f"{folder}/profile"
            session = onnxruntime.InferenceSession(exported(model) / GRAPH, options)
            for _ in range(_ROUNDS):
                session.run(None, {"ids": ids})
            seconds: Counter[str] = Counter()
            for event in json.loads(Path(session.end_profiling()).read_bytes()):
                if event["cat"] == "Node":
                    seconds[event["args"]["op_name"]] += event["dur"]
        products = sum(seconds[name] for name in _PRODUCTS)
        report(f"{model.kind}: time in matrix products / in all operators", products / 1e6, seconds.total() / 1e6, "")
