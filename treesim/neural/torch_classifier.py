"""A cross-encoder under torch, and its export to ONNX: `python -m treesim.neural.torch_classifier MODEL FOLDER`."""

import sys
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from treesim.neural.prepared import LONGEST_WINDOW
from treesim.neural.torch_export import save_graph, save_tokenizer


class TorchClassifier(torch.nn.Module):
    """Maps the unpadded token ids of pairs, and which text each belongs to, to logits."""

    def __init__(self, location: str, device: str) -> None:
        super().__init__()
        self.model = AutoModelForSequenceClassification.from_pretrained(location, attn_implementation="eager")
        self.float().eval().to(device)

    def forward(self, ids: torch.Tensor, types: torch.Tensor) -> torch.Tensor:
        segments = {"token_type_ids": types} if getattr(self.model.config, "type_vocab_size", 0) > 1 else {}
        logits: torch.Tensor = self.model(input_ids=ids, attention_mask=torch.ones_like(ids), **segments).logits
        return logits

    def run(self, *inputs: NDArray[np.int64]) -> list[NDArray[np.float32]]:
        with torch.inference_mode():
            return [self(*(torch.from_numpy(array).to(self.model.device) for array in inputs)).cpu().numpy()]


def export(location: str, folder: Path) -> None:
    classifier, tokenizer = TorchClassifier(location, "cpu"), AutoTokenizer.from_pretrained(location)
    config = classifier.model.config
    window = min(tokenizer.model_max_length, config.max_position_embeddings, LONGEST_WINDOW)
    save_tokenizer(tokenizer, folder, {"window": window})
    save_graph(classifier, folder, ["ids", "types"])


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
