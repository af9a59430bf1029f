"""A BERT encoder: token ids to last-layer states and the model's own sentence vector."""

import numpy as np

from treesim.neural.graphs.builder import FUSED, Graph, Value
from treesim.neural.graphs.checkpoint import Checkpoint

_WORDS = "embeddings.word_embeddings.weight"
_MEAN, _FIRST = "mean", "cls"
_SWITCHES = {"pooling_mode_mean_tokens": _MEAN, "pooling_mode_cls_token": _FIRST}  # as older folders have them


def is_supported(checkpoint: Checkpoint) -> bool:
    config = checkpoint.config
    return (
        config.get("model_type") == "bert"
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and checkpoint.has(_WORDS)
        and _modules(checkpoint) in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
        and _pooling(checkpoint) in ([_MEAN], [_FIRST])
    )


def _modules(checkpoint: Checkpoint) -> list[str]:
    return [module["type"].rpartition(".")[2] for module in checkpoint.read_json("modules.json", [])]


def _pooling(checkpoint: Checkpoint) -> list[str]:
    place = checkpoint.read_json("modules.json")[1]["path"]
    config = checkpoint.read_json(f"{place}/config.json", {})
    if modes := config.get("pooling_mode"):
        return [modes] if isinstance(modes, str) else list(modes)
    return [_SWITCHES.get(name, name) for name, is_on in config.items() if name.startswith("pooling_mode") and is_on]


def build(graph: Graph, _window: int) -> list[Value]:
    checkpoint = graph.checkpoint
    length = graph.node("Shape", "ids", start=1)
    # Every token is of the first text.
    places = checkpoint.tensor("embeddings.position_embeddings.weight")
    places += checkpoint.tensor("embeddings.token_type_embeddings.weight")[0]
    words = graph.node("Gather", graph.table(checkpoint.blocks(_WORDS)), "ids")
    states = graph.node("Add", words, graph.cut(graph.weights(places), graph.integers(0), length, axis=0))
    states = graph.normalised(states, "embeddings.LayerNorm")
    for number in range(checkpoint.config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        states = graph.after_attention(_attention(graph, states, f"{layer}.attention.self"), states, layer)
    return [states, _sentence_vector(graph, states)]


def _attention(graph: Graph, states: Value, layer: str) -> Value:
    weights, biases = zip(*(graph.checkpoint.weight_and_bias(f"{layer}.{part}") for part in ("query", "key", "value")))
    joined = graph.weights(np.concatenate(weights).T), graph.weights(np.concatenate(biases))
    heads = graph.checkpoint.config["num_attention_heads"]
    return graph.node("Attention", states, *joined, num_heads=heads, domain=FUSED)


def _sentence_vector(graph: Graph, states: Value) -> Value:
    if _pooling(graph.checkpoint) == [_FIRST]:
        states = graph.cut(states, graph.integers(0), graph.integers(1), axis=1)
    pooled = graph.node("ReduceMean", states, axes=[1], keepdims=0)
    vector = graph.node("LpNormalization", pooled) if "Normalize" in _modules(graph.checkpoint) else pooled
    size = graph.checkpoint.read_json("config_sentence_transformers.json", {}).get("truncate_dim")
    return graph.cut(vector, graph.integers(0), graph.integers(size), axis=1) if size else vector
