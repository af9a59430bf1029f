"""Neural models made ready to run: exported once to ONNX, with their tokenizer."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from treesim.config import environment
from treesim.config.identities import folder_hash
from treesim.config.resources import Resource, installed_version
from treesim.config.versions import STAGE_VERSIONS
from treesim.errors import UnavailableError
from treesim.hashing import digest
from treesim.messages import notify
from treesim.profiles import runs_in_integers
from treesim.storage.manifest import is_whole, sealed_folder

GRAPH, TOKENIZER, FACTS = "model.onnx", "tokenizer.json", "facts.json"
IN_INTEGERS = "--integers"
_ENCODER_EXPORT, _CLASSIFIER_EXPORT = "treesim.neural.torch_encoder", "treesim.neural.torch_classifier"


def _folder_for(model: Resource) -> Path:
    versions = [STAGE_VERSIONS["FetchModel"], installed_version("onnxruntime")]  # which optimised the graph
    key = digest([versions, model.identity, folder_hash(Path(model.location)), *_options(model)])
    return environment.cache() / "encoders" / key


def _options(model: Resource) -> list[str]:
    return [IN_INTEGERS] * runs_in_integers(model.identity.rpartition("@")[0])


def export_while(meanwhile: Callable[[], object], models: Sequence[Resource]) -> None:
    """Export those that are not yet, side by side. Only if there are any, this process does other work meanwhile."""
    if missing := [model for model in models if not is_whole(_folder_for(model))]:
        with ThreadPoolExecutor() as pool:
            folders = pool.map(exported, missing)
            meanwhile()
            list(folders)  # raises what went wrong


def exported(model: Resource) -> Path:
    target = _folder_for(model)
    if not is_whole(target):
        notify(f"Preparing {model.identity}. This happens once, and takes some seconds.")
        with sealed_folder(target, {model.kind: model.identity}) as (folder, _):
            # In a process of its own: torch is heavy, and unsafe to fork after use.
            module = _ENCODER_EXPORT if model.kind == "encoder" else _CLASSIFIER_EXPORT
            command = [sys.executable, "-m", module, model.location, str(folder), *_options(model)]
            result = subprocess.run(command, capture_output=True, text=True, errors="replace")
            if result.returncode:
                cause = (result.stderr.strip().splitlines() or ["no message"])[-1]
                raise UnavailableError(f"The {model.kind} in {model.location} does not load: {cause}")
    return target


def tokenizer_and_facts(folder: Path) -> tuple[Any, dict[str, Any]]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer, json.loads((folder / FACTS).read_bytes())


def torch_device(folder: Path) -> str:
    """Where torch must run the model; nothing if ONNX Runtime can, on the CPU."""
    if chosen := environment.device():
        return chosen
    if shutil.which("nvidia-smi"):  # asked first, as importing torch takes seconds
        import torch

        if torch.cuda.is_available():
            return "cuda"
    return "" if (folder / GRAPH).exists() else "cpu"


def onnx_network(folder: Path) -> Callable[..., list[Any]]:
    """A function of the graph's inputs. Those that the graph does not use are passed over."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch for each core is faster than all cores on a batch
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
    used = [node.name for node in session.get_inputs()]
    return lambda ids, types=None: list(session.run(None, {n: {"ids": ids, "types": types}[n] for n in used}))
