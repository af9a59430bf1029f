"""A DeBERTa-v3 classifier, rearranged to do less work for the same result.

As published, each layer projects all 512 relative positions and scores every token against them, though a text of
T tokens uses 2T − 1. Here the projections are constants and only that range is scored. The last layer computes the
first token alone, which is all that the classifier reads.
"""

import numpy as np

from treesim.neural.adapter import first_adapted_layer
from treesim.neural.graphs.builder import FUSED, Graph, Value
from treesim.neural.graphs.checkpoint import Checkpoint, Weights

_WORDS = "deberta.embeddings.word_embeddings.weight"


def is_supported(checkpoint: Checkpoint) -> bool:
    config = checkpoint.config
    return bool(
        config.get("model_type") == "deberta-v2"
        and config.get("hidden_act") == config.get("pooler_hidden_act") == "gelu"
        and config.get("relative_attention")
        and config.get("share_att_key")
        and config.get("position_buckets", 0) > 0
        and config.get("norm_rel_ebd") == "layer_norm"
        and config.get("pos_att_type") in (["c2p", "p2c"], ["p2c", "c2p"], "p2c|c2p", "c2p|p2c")
        and config.get("embedding_size", config["hidden_size"]) == config["hidden_size"]
        and not config.get("position_biased_input", True)
        and not config.get("conv_kernel_size")
        and not config.get("type_vocab_size")
        and checkpoint.has(_WORDS)
        and checkpoint.has("classifier.weight")
    )


def build(graph: Graph, window: int) -> list[Value]:
    """The logits; or with an adapter, the judge's outputs and each token's fault."""
    checkpoint, attention = graph.checkpoint, _Attention(graph, window)
    words = graph.node("Gather", graph.table(checkpoint.blocks(_WORDS)), "ids")
    states = graph.normalised(words, "deberta.embeddings.LayerNorm")
    layers = [f"deberta.encoder.layer.{number}" for number in range(checkpoint.config["num_hidden_layers"])]
    last = layers[-1]
    for depth, layer in enumerate(layers):
        if checkpoint.adapter and depth == first_adapted_layer(checkpoint.adapter):
            states = graph.node(
                "Add", states, graph.node("Gather", graph.weights(checkpoint.adapter["flags"]), "flags")
            )
        if layer != last:
            states = graph.after_attention(attention.of_all(states, layer), states, layer)
    first = graph.cut(states, graph.integers(0), graph.integers(1), axis=1)
    first = graph.after_attention(attention.of_first(first, states, last), first, last)
    pooled = graph.node("Gelu", _dense(graph, graph.reshaped(first, 0, -1), "pooler.dense"), domain=FUSED)
    if not checkpoint.adapter:
        return [_dense(graph, pooled, "classifier")]
    faults = _dense(graph, graph.reshaped(states, -1, checkpoint.config["hidden_size"]), "fault")
    return [_dense(graph, pooled, "head"), graph.node("Reshape", faults, graph.node("Shape", "ids"))]


def _dense(graph: Graph, vectors: Value, layer: str) -> Value:
    """Of the head, which is small, and so never rounded."""
    return graph.node("Gemm", vectors, *map(graph.weights, graph.checkpoint.weight_and_bias(layer)), transB=1)


def _by_distance(checkpoint: Checkpoint, window: int) -> Weights:
    """The embedding of each distance from −window to window. Far ones share a row, on a logarithmic scale."""
    config, distances = checkpoint.config, np.arange(-window, window + 1)
    farthest = max(config.get("max_relative_positions", 0), 0) or config["max_position_embeddings"]
    exact = config["position_buckets"] // 2
    far = np.log(np.maximum(abs(distances), exact) / exact) / np.log((farthest - 1) / exact)
    buckets = np.where(abs(distances) <= exact, distances, np.sign(distances) * (np.ceil(far * (exact - 1)) + exact))

    table = checkpoint.tensor("deberta.encoder.rel_embeddings.weight")
    scale, shift = checkpoint.weight_and_bias("deberta.encoder.LayerNorm")
    spread = np.sqrt(table.var(axis=1, keepdims=True) + config["layer_norm_eps"])
    table = (table - table.mean(axis=1, keepdims=True)) / spread * scale + shift
    rows: Weights = table[(buckets.astype(int) + len(table) // 2).clip(0, len(table) - 1)]
    return rows


class _Attention:
    """Token i attends to token j by three scores: content to content, and each one's content to the distance i − j."""

    def __init__(self, graph: Graph, window: int) -> None:
        self.graph, self.by_distance = graph, _by_distance(graph.checkpoint, window)
        self.heads = graph.checkpoint.config["num_attention_heads"]
        self.size = graph.checkpoint.config["hidden_size"] // self.heads
        node, integers = graph.node, graph.integers
        self.length = node("Shape", "ids", start=1)
        # Places in `by_distance`: of 0, of 1 − length, and just past length.
        self.zero = integers(window)
        self.lowest = node("Sub", integers(window + 1), self.length)
        self.past_highest = node("Add", integers(window + 1), self.length)
        self.past_last = node("Add", self.zero, self.length)
        self.own_place = node("Sub", self.length, integers(1))
        self.skewed_shape = node("Concat", integers(0, 0), self.length, integers(-1), axis=0)

    def of_all(self, states: Value, layer: str) -> Value:
        graph = self.graph
        queries, keys = self._projected(states, layer, "query"), self._projected(states, layer, "key")
        to_distances = self._by_token(queries, self._distances(layer, "key")[:, ::-1])
        from_distances = self._by_token(keys, self._distances(layer, "query"))
        positional = graph.node("Add", to_distances, graph.node("Transpose", from_distances, perm=[0, 1, 3, 2]))
        return self._context(queries, keys, positional, states, layer)

    def of_first(self, first: Value, states: Value, layer: str) -> Value:
        graph = self.graph
        query, keys = self._projected(first, layer, "query"), self._projected(states, layer, "key")
        distance_keys, distance_queries = (
            graph.cut(graph.weights(self._distances(layer, part)[:, ::-1]), self.zero, self.past_last, axis=1)
            for part in ("key", "query")
        )
        summed = graph.node("ReduceSum", graph.node("Mul", keys, distance_queries), graph.integers(3))
        positional = graph.node("Add", self._scores(query, distance_keys), graph.reshaped(summed, 0, 0, 1, -1))
        return self._context(query, keys, positional, states, layer)

    def _projection(self, layer: str, part: str) -> tuple[Weights, Weights]:
        """Each of the three scores has one query, so that carries the scale."""
        weight, bias = self.graph.checkpoint.weight_and_bias(f"{layer}.attention.self.{part}_proj")
        scale = np.float32((3 * self.size) ** -0.5 if part == "query" else 1)
        return weight * scale, bias * scale

    def _projected(self, states: Value, layer: str, part: str) -> Value:
        """Text × head × token × feature."""
        projected = self.graph.linear(states, *self._projection(layer, part))
        return self.graph.node("Transpose", self.graph.reshaped(projected, 0, 0, self.heads, -1), perm=[0, 2, 1, 3])

    def _distances(self, layer: str, part: str) -> Weights:
        """Head × distance × feature."""
        weight, bias = self._projection(layer, part)
        projected: Weights = self.by_distance @ weight.T + bias
        return projected.reshape(-1, self.heads, self.size).transpose(1, 0, 2)

    def _scores(self, left: Value, right: Value) -> Value:
        return self.graph.node("FusedMatMul", left, right, transB=1, domain=FUSED)

    def _by_token(self, tokens: Value, distances: Weights) -> Value:
        """Each token's score for each other's place. Read with rows that are one shorter, the distances line up."""
        graph = self.graph
        scores = self._scores(tokens, graph.cut(graph.weights(distances), self.lowest, self.past_highest, axis=1))
        shifted = graph.cut(graph.reshaped(scores, 0, 0, -1), self.own_place, graph.integers(-1), axis=2)
        return graph.cut(graph.node("Reshape", shifted, self.skewed_shape), graph.integers(0), self.length, axis=3)

    def _context(self, queries: Value, keys: Value, positional: Value, states: Value, layer: str) -> Value:
        graph = self.graph
        weights = graph.node("Softmax", graph.node("Add", self._scores(queries, keys), positional))
        context = graph.node("MatMul", weights, self._projected(states, layer, "value"))
        return graph.reshaped(graph.node("Transpose", context, perm=[0, 2, 1, 3]), 0, 0, -1)
