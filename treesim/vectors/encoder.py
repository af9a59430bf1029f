"""A loaded encoder: ONNX Runtime on a CPU, torch on a GPU or for a model that does not export."""

import json
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.config import environment
from treesim.config.identities import folder_hash
from treesim.config.resources import Resource
from treesim.config.versions import STAGE_VERSIONS
from treesim.errors import UnavailableError
from treesim.fetching.hub import local_copy
from treesim.messages import notify
from treesim.storage.hashing import digest
from treesim.storage.manifest import is_whole, sealed_folder

Network = Callable[[NDArray[np.int64]], list[NDArray[np.float32]]]
_LOADING = threading.Lock()


class Encoder(NamedTuple):
    tokenizer: Any
    window: int  # tokens, the special ones included
    unknown: int | None  # the id of the token for what the tokenizer cannot read
    run: Network  # (texts, tokens) ids to [states, sentence vectors]
    uses_torch: bool


def load_encoder(resource: Resource) -> Encoder:
    with _LOADING:
        return _load(resource, _device())


def _device() -> str:
    if chosen := environment.device():
        return chosen
    if shutil.which("nvidia-smi"):  # asked first, as importing torch takes seconds
        import torch

        if torch.cuda.is_available():
            return "cuda"
    return "onnx"


@cache
def _load(resource: Resource, device: str) -> Encoder:
    from tokenizers import Tokenizer

    resource = local_copy(resource)
    folder = exported(resource)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    facts = json.loads((folder / "encoder.json").read_bytes())
    window, unknown = facts["window"], facts["unknown"]
    if device == "onnx" and (folder / "model.onnx").exists():
        return Encoder(tokenizer, window, unknown, _onnx_network(folder / "model.onnx"), False)
    from treesim.vectors.torch_encoder import TorchEncoder

    return Encoder(tokenizer, window, unknown, TorchEncoder(resource.location, device.replace("onnx", "cpu")).run, True)


def _onnx_network(graph: Path) -> Network:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch for each core is faster than all cores on a batch
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    return lambda ids: list(session.run(None, {"ids": ids}))


def exported(resource: Resource) -> Path:
    target = (
        environment.cache()
        / "encoders"
        / digest([STAGE_VERSIONS["FetchModel"], resource.identity, folder_hash(Path(resource.location))])
    )
    if not is_whole(target):
        notify(f"Preparing {resource.identity}, once.")
        with sealed_folder(target, {"encoder": resource.identity}) as (folder, _):
            # In a process of its own: torch is heavy, and unsafe to fork after use.
            command = [sys.executable, "-m", "treesim.vectors.torch_encoder", resource.location, str(folder)]
            result = subprocess.run(command, capture_output=True, text=True, errors="replace")
            if result.returncode:
                cause = (result.stderr.strip().splitlines() or ["no message"])[-1]
                raise UnavailableError(f"The encoder in {resource.location} does not load: {cause}")
    return target
