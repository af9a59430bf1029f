"""Which models have a graph of ours, and the files that make one ready to run."""

import json
from pathlib import Path
from types import ModuleType

from treesim.config.resources import Resource
from treesim.errors import InputError
from treesim.neural.adapter import adapter_of
from treesim.neural.graphs import bert, deberta
from treesim.neural.graphs.builder import Graph
from treesim.neural.graphs.checkpoint import Checkpoint
from treesim.neural.graphs.normalising import write_tokenizer
from treesim.neural.graphs.rounding import RoundedGraph
from treesim.neural.pieces import set_vocabulary_apart
from treesim.neural.prepared import FACTS, GRAPH, LONGEST_WINDOW, TOKENIZER, WEIGHTS


def _architecture(model: Resource) -> ModuleType:
    return bert if model.kind == "encoder" else deberta


def has_own_graph(model: Resource) -> bool:
    checkpoint = Checkpoint(Path(model.location))
    return (checkpoint.folder / TOKENIZER).is_file() and _architecture(model).is_supported(checkpoint)


def require_adaptable(model: Resource) -> None:
    if not has_own_graph(model):
        raise InputError(
            f"{model.identity} cannot take an adapter. A judge is trained on a DeBERTa-v3 entailment model that has "
            f"model.safetensors and {TOKENIZER}; for any other, fit the thresholds with `calibrate`."
        )


def build_graph(model: Resource, folder: Path) -> None:
    checkpoint = Checkpoint(Path(model.location), adapter_of(model))
    window = _window(checkpoint, model.kind)
    write_tokenizer(checkpoint, folder)
    if model.kind != "encoder":  # which needs each piece's offsets
        set_vocabulary_apart(folder / TOKENIZER)
    (folder / FACTS).write_text(json.dumps({"window": window, "unknown": _unknown_token(checkpoint)}))
    with (folder / WEIGHTS).open("wb") as weights_file:
        graph = (RoundedGraph if model.in_integers else Graph)(checkpoint, weights_file)
        outputs = _architecture(model).build(graph, window)
    (folder / GRAPH).write_bytes(graph.serialised(outputs))


def _window(checkpoint: Checkpoint, kind: str) -> int:
    trained_on = kind == "encoder" and checkpoint.read_json("sentence_bert_config.json", {}).get("max_seq_length")
    longest = trained_on or checkpoint.read_json("tokenizer_config.json", {}).get("model_max_length", LONGEST_WINDOW)
    return int(min(longest, checkpoint.config["max_position_embeddings"], LONGEST_WINDOW))


def _unknown_token(checkpoint: Checkpoint) -> int | None:
    model = checkpoint.read_json(TOKENIZER)["model"]
    token: int | None = model["unk_id"] if "unk_id" in model else model["vocab"].get(model.get("unk_token"))
    return token
