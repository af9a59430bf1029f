"""An encoder under torch, and its export to ONNX: `python -m treesim.neural.torch_encoder MODEL FOLDER`."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

from treesim.neural.prepared import LONGEST_WINDOW
from treesim.neural.torch_export import save_graph, save_tokenizer


class TorchEncoder(torch.nn.Module):
    """Maps unpadded token ids to last-layer states and the model's own sentence vector."""

    def __init__(self, location: str, device: str, **options: Any) -> None:
        super().__init__()
        self.model = SentenceTransformer(location, device=device, local_files_only=True, model_kwargs=options)
        self.float().eval()

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        output = self.model({"input_ids": ids, "attention_mask": torch.ones_like(ids)})
        return output["token_embeddings"], output["sentence_embedding"][:, : self.model.truncate_dim]

    def run(self, ids: NDArray[np.int64]) -> list[NDArray[np.float32]]:
        with torch.inference_mode():
            return [output.cpu().numpy() for output in self(torch.from_numpy(ids).to(self.model.device))]


def export(location: str, folder: Path) -> None:
    encoder = TorchEncoder(location, "cpu", attn_implementation="eager")
    window = min(encoder.model.max_seq_length or LONGEST_WINDOW, LONGEST_WINDOW)
    save_tokenizer(encoder.model.tokenizer, folder, {"window": window})
    save_graph(encoder, folder, ["ids"])


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
