"""What the exports of an encoder and of a classifier share. Each runs in a process of its own."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch

from treesim.neural.prepared import FACTS, GRAPH, TOKENIZER, WEIGHTS, onnx_network, tokenizer_and_facts

# Plain sentences, on which a newly prepared model must agree with the original.
_PROBES = ("The dog chased the cat.", "Stocks fell sharply in Tokyo on Monday, and nobody knew why.", "Yes")


def save_tokenizer(original: Any, folder: Path, facts: Mapping[str, Any]) -> None:
    """A tokenizer made from missing files loads without complaint, and then knows no word; so it is tried."""
    original.backend_tokenizer.save(str(folder / TOKENIZER))
    (folder / FACTS).write_text(json.dumps({**facts, "unknown": original.unk_token_id}))
    saved, _ = tokenizer_and_facts(folder)
    for sentence in _PROBES:
        ids = saved.encode(sentence).ids
        if original.unk_token_id in ids or ids != original(sentence)["input_ids"]:
            sys.exit(f"its tokenizer cannot read {sentence!r}. Delete that folder, or save the whole model there.")


def save_graph(module: Any, folder: Path, inputs: list[str]) -> None:
    """Keep an ONNX graph of `module` if it reproduces it on a few sentences. Otherwise torch serves."""
    tokenizer, _ = tokenizer_and_facts(folder)
    probes = [tokenizer.encode(*[sentence] * len(inputs)) for sentence in _PROBES]
    batches = [[np.array([ids] * n) for ids in (p.ids, p.type_ids)][: len(inputs)] for n, p in enumerate(probes, 2)]
    axes = {name: {0: "texts", 1: "tokens"} for name in inputs}
    traced = folder / "traced.onnx"
    try:
        example = tuple(map(torch.from_numpy, batches[0]))
        torch.onnx.export(
            module, example, str(traced), input_names=inputs, dynamic_axes=axes, opset_version=17, dynamo=False
        )
        _optimise(traced, folder / GRAPH)
        network = onnx_network(folder)
        for batch in batches:
            for ours, theirs in zip(network(*batch), module.run(*batch), strict=True):
                np.testing.assert_allclose(ours, theirs, atol=1e-4, rtol=1e-3)
    except Exception as error:  # some architectures do not trace
        print(f"{type(error).__name__}: {' '.join(str(error).split())[:200]}", file=sys.stderr)
        for name in (GRAPH, WEIGHTS):
            (folder / name).unlink(missing_ok=True)
    traced.unlink(missing_ok=True)


def _optimise(traced: Path, target: Path) -> None:
    """Fuse operators now and put the weights in a file that can be memory-mapped, so that loading takes no time."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED  # suits any CPU
    options.optimized_model_filepath = str(target)
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", WEIGHTS)
    onnxruntime.InferenceSession(traced, options, providers=["CPUExecutionProvider"])
