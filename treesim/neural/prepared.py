"""The folder of a model that is ready to run: its graph, its tokenizer and a few facts."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from treesim.neural.pieces import PIECES, PieceTokenizer

GRAPH, WEIGHTS, TOKENIZER, FACTS = "model.onnx", "weights.bin", "tokenizer.json", "facts.json"
LONGEST_WINDOW = 512  # tokens


def tokenizer_and_facts(folder: Path) -> tuple[Any, dict[str, Any]]:
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    if (folder / PIECES).exists():
        tokenizer = PieceTokenizer(tokenizer, folder)
    return tokenizer, json.loads((folder / FACTS).read_bytes())


def onnx_network(folder: Path) -> Callable[..., list[Any]]:
    """A function of the token ids and, if the graph reads them, of each token's type or a judge's flag."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch for each core is faster than all cores on a batch
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
    used = [node.name for node in session.get_inputs()]
    return lambda ids, marks=None: list(session.run(None, {name: ids if name == "ids" else marks for name in used}))
