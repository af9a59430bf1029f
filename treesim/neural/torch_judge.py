"""A judge's network under torch, for training and for a GPU. `graphs/deberta.py` computes the same without torch."""

import math
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from treesim.neural.adapter import ADAPTED, FLAGS_PER_TASK, RELATIONS, TASKS, Adapter, first_adapted_layer

PADDING = 0  # DeBERTa's token for it
_MASKED = -1e4
_OVERCONFIDENCE = 2.5  # of an entailment model's log-odds, when they are taken for those of another task


class LowRank(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / math.sqrt(frozen.in_features))
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.reshape(-1, states.shape[-1])
        adapted: Tensor = torch.addmm(self.frozen(rows), rows @ self.down.T, self.up.T).unflatten(0, states.shape[:-1])
        return adapted


class TorchJudge(nn.Module):
    """Maps token ids and flags to the outputs, and to each token's fault. Untrained, every task is entailment."""

    def __init__(self, location: str, layers: int, rank: int) -> None:
        super().__init__()
        base = AutoModelForSequenceClassification.from_pretrained(location, dtype=torch.float32)
        base.eval().requires_grad_(False)
        self.deberta: Any = base.deberta
        self.pooler, self.config = base.pooler, base.config
        self.first_adapted = max(0, self.config.num_hidden_layers - layers)
        for layer in self.deberta.encoder.layer[self.first_adapted :]:
            for name in ADAPTED:
                layer.set_submodule(name, LowRank(layer.get_submodule(name), rank))
        size = self.config.hidden_size
        self.flags = nn.Parameter(torch.zeros(len(TASKS) * FLAGS_PER_TASK, size))
        self.head, self.fault = _head_like(base), nn.Linear(size, 1)

    @classmethod
    def of(cls, location: str, adapter: Adapter) -> "TorchJudge":
        downs = [tensor for name, tensor in adapter.items() if name.endswith(".down")]
        judge = cls(location, layers=len(downs) // len(ADAPTED), rank=len(downs[0]))
        assert judge.first_adapted == first_adapted_layer(adapter)
        judge.load_adapter(adapter)
        return judge

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: parameter for name, parameter in self.named_parameters() if parameter.requires_grad}

    def adapter(self) -> Adapter:
        return {name: parameter.detach().cpu().numpy().copy() for name, parameter in self.trained().items()}

    def load_adapter(self, adapter: Adapter) -> None:
        self.load_state_dict({name: torch.tensor(tensor) for name, tensor in adapter.items()}, strict=False)

    def round_frozen_weights(self) -> None:
        """To bfloat16, which mixed precision would otherwise do at every step."""
        for module in self.deberta.encoder.modules():
            if isinstance(module, nn.Linear):
                module.bfloat16()

    def forward(self, ids: Tensor, flags: Tensor) -> tuple[Tensor, Tensor]:
        states, distances = self.deberta.embeddings(ids), self._distances(ids.shape[1])
        padding = (ids == PADDING)[:, None, None, :] * _MASKED
        layers = self.deberta.encoder.layer
        for depth, layer in enumerate(layers):
            if depth == self.first_adapted:
                states = states + nn.functional.embedding(flags, self.flags)
            context = self._attended(layer.attention.self, states, distances, padding)
            if depth == len(layers) - 1:  # of which only the first token is read
                faults = self.fault(states)[..., 0]
                context, states = context[:, :1], states[:, :1]
            states = layer.attention.output(context, states)
            states = layer.output(layer.intermediate(states), states)
        return self.head(self.pooler(states)), faults

    def run(self, *inputs: NDArray[np.int64]) -> list[NDArray[np.float32]]:
        with torch.inference_mode():
            outputs = self(*(torch.from_numpy(array).to(self.flags.device) for array in inputs))
        return [output.cpu().numpy() for output in outputs]

    def _distances(self, length: int) -> Tensor:
        """The embedding of each distance from 1 − length to length − 1. The published model projects all 512."""
        encoder, buckets = self.deberta.encoder, self.config.position_buckets
        distances = torch.arange(1 - length, length, device=self.flags.device)
        rows = make_log_bucket_position(distances, buckets, encoder.max_relative_positions).long() + buckets
        embedded: Tensor = encoder.get_rel_embedding()[rows.clamp(0, 2 * buckets - 1)]
        return embedded

    def _attended(self, attention: Any, states: Tensor, distances: Tensor, padding: Tensor) -> Tensor:
        def by_head(projected: Tensor) -> Tensor:
            heads: Tensor = projected.unflatten(-1, (self.config.num_attention_heads, -1))
            return heads.transpose(-2, -3)

        queries, keys = by_head(attention.query_proj(states)), by_head(attention.key_proj(states))
        to_distances = _by_token(queries @ by_head(attention.key_proj(distances.flip(0))).mT)
        from_distances = _by_token(keys @ by_head(attention.query_proj(distances)).mT)
        scores = (queries @ keys.mT + to_distances + from_distances.mT) / math.sqrt(3 * queries.shape[-1])
        return ((scores + padding).softmax(-1) @ by_head(attention.value_proj(states))).transpose(1, 2).flatten(2)


def _by_token(scores: Tensor) -> Tensor:
    """From token × distance to token × token. Read with rows that are one shorter, the distances line up."""
    length = scores.shape[-2]
    shifted: Tensor = scores.flatten(-2)[..., length - 1 : -1].unflatten(-1, (length, -1))
    return shifted[..., :length]


def _head_like(base: Any) -> nn.Linear:
    """Each task starts as entailment against the other labels, and `contradicts` as contradiction."""
    places = {label.lower()[:6]: place for place, label in base.config.id2label.items()}
    centred = torch.eye(len(places)) - 1 / len(places)
    entails = centred[places["entail"]] * len(places) / (len(places) - 1)
    mixing = torch.zeros(len(TASKS) + len(RELATIONS), len(places))
    mixing[: len(TASKS)] = entails / _OVERCONFIDENCE
    if "contra" in places:
        mixing[len(TASKS) + RELATIONS.index("contradicts")] = centred[places["contra"]] / _OVERCONFIDENCE
    head = nn.Linear(base.classifier.in_features, len(mixing))
    head.load_state_dict({"weight": mixing @ base.classifier.weight, "bias": mixing @ base.classifier.bias})
    return head
