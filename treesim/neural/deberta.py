"""DeBERTa's classifier, rearranged to do less work for the same result.

As published, each layer projects all 512 relative positions and scores every token against them, though a text of
T tokens uses 2T − 1. Here the projections are constants and only that range is scored. The last layer computes the
first token alone, which is all that the classifier reads.
"""

from typing import Any

import torch


def is_supported(config: Any) -> bool:
    """Whether the model is laid out as DeBERTa v3 is."""
    return bool(
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and set(config.pos_att_type) == {"c2p", "p2c"}
        and not getattr(config, "conv_kernel_size", 0)
        and not config.type_vocab_size
    )


class _Layer(torch.nn.Module):
    def __init__(self, layer: Any, by_distance: torch.Tensor) -> None:
        super().__init__()
        self.layer, self.attention = layer, layer.attention.self
        self.heads = self.attention.num_attention_heads
        self.size = self.attention.attention_head_size
        self.scale = (3 * self.size) ** -0.5
        # Head × feature × distance.
        self.position_keys = self._by_head(self.attention.key_proj(by_distance)[None])[0].transpose(-1, -2).contiguous()
        self.position_queries = (
            self._by_head(self.attention.query_proj(by_distance.flip(0))[None])[0].transpose(-1, -2).contiguous()
        )

    def _by_head(self, states: torch.Tensor) -> torch.Tensor:
        return states.reshape(states.shape[0], -1, self.heads, self.size).transpose(1, 2)

    def forward(self, states: torch.Tensor, asked: torch.Tensor, used: slice, distance: torch.Tensor) -> torch.Tensor:
        """New states for `asked`, which are the leading tokens of `states`."""
        count = asked.shape[1]
        queries = self._by_head(self.attention.query_proj(asked))
        keys, values = self._by_head(self.attention.key_proj(states)), self._by_head(self.attention.value_proj(states))
        to_positions = (queries @ self.position_keys[:, :, used]).gather(3, distance[:, :, :count])
        from_positions = (
            (keys @ self.position_queries[:, :, used]).gather(3, distance[:, :, :, :count]).transpose(-1, -2)
        )
        weights = ((queries @ keys.transpose(-1, -2) + to_positions + from_positions) * self.scale).softmax(-1)
        context = (weights @ values).transpose(1, 2).reshape(states.shape[0], -1, self.heads * self.size)
        attended = self.layer.attention.output(context, asked)
        result: torch.Tensor = self.layer.output(self.layer.intermediate(attended), attended)
        return result


class LeanDeberta(torch.nn.Module):
    """Maps unpadded token ids, at most `window` a row, to logits."""

    def __init__(self, model: Any, window: int) -> None:
        super().__init__()
        self.model, self.window = model, window
        encoder = model.deberta.encoder
        with torch.no_grad():
            buckets = encoder.get_rel_pos(torch.zeros(1, window, 1))[0]
            table = encoder.get_rel_embedding()
            # A row for each distance from 1 − window to window − 1.
            rows = torch.cat([buckets[0].flip(0), buckets[1:, 0]]) + len(table) // 2
            by_distance = table[rows.clamp(0, len(table) - 1)]
            self.layers = torch.nn.ModuleList(_Layer(layer, by_distance) for layer in encoder.layer)

    def forward(self, ids: torch.Tensor, _types: torch.Tensor) -> torch.Tensor:
        batch, length = ids.shape
        states = self.model.deberta.embeddings(ids)
        used, places = slice(self.window - length, self.window + length - 1), torch.arange(length)
        distance = (places[:, None] - places + length - 1).expand(
            batch, self.model.config.num_attention_heads, length, length
        )
        for layer in self.layers:
            states = layer(states, states[:, :1] if layer is self.layers[-1] else states, used, distance)
        logits: torch.Tensor = self.model.classifier(self.model.pooler(states))
        return logits
