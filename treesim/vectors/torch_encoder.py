"""An encoder under torch, and its export to ONNX: `python -m treesim.vectors.torch_encoder MODEL FOLDER`."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

from treesim.english.models import PROBE_SENTENCES


class TorchEncoder(torch.nn.Module):
    """Maps unpadded token ids to last-layer states and the model's own sentence vector."""

    def __init__(self, location: str, device: str, **options: Any) -> None:
        super().__init__()
        self.model = SentenceTransformer(location, device=device, local_files_only=True, model_kwargs=options)
        self.float().eval()

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        output = self.model({"input_ids": ids, "attention_mask": torch.ones_like(ids)})
        return output["token_embeddings"], output["sentence_embedding"]

    def run(self, ids: NDArray[np.int64]) -> list[NDArray[np.float32]]:
        with torch.inference_mode():
            return [output.cpu().numpy() for output in self(torch.from_numpy(ids).to(self.model.device))]


def export(location: str, folder: Path) -> None:
    """Write the tokenizer, the window size and, if it reproduces torch's output, an ONNX graph."""
    import onnxruntime

    encoder = TorchEncoder(location, "cpu", attn_implementation="eager")
    encoder.model.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    facts = {"window": min(encoder.model.max_seq_length or 512, 512), "unknown": encoder.model.tokenizer.unk_token_id}
    (folder / "encoder.json").write_text(json.dumps(facts))
    _check_tokenizer(encoder, folder / "tokenizer.json")
    graph, probe = folder / "model.onnx", np.arange(5, 38).reshape(3, 11)
    try:
        example = (torch.arange(5, 19).reshape(2, 7),)
        axes = {"ids": {0: "texts", 1: "tokens"}}
        torch.onnx.export(encoder, example, str(graph), input_names=["ids"], dynamic_axes=axes, dynamo=False)
        outputs = onnxruntime.InferenceSession(graph).run(None, {"ids": probe})
        for ours, theirs in zip(outputs, encoder.run(probe), strict=True):
            np.testing.assert_allclose(ours, theirs, atol=1e-4, rtol=1e-3)
    except Exception:  # some architectures do not trace; torch then runs them
        graph.unlink(missing_ok=True)


def _check_tokenizer(encoder: TorchEncoder, path: Path) -> None:
    """A tokenizer made from missing files loads without complaint, and then knows no word."""
    tokenizer, unknown = Tokenizer.from_file(str(path)), encoder.model.tokenizer.unk_token_id
    tokenizer.no_padding()
    for sentence in PROBE_SENTENCES:
        ids = tokenizer.encode(sentence).ids
        if unknown in ids or ids != encoder.model.tokenizer(sentence)["input_ids"]:
            sys.exit(f"its tokenizer cannot read {sentence!r}. Delete that folder, or save the whole model there.")


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
