"""Neural models made ready to run: turned once into an ONNX graph, with their tokenizer."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from treesim.common.hashing import digest
from treesim.common.notices import notify
from treesim.common.optional import require
from treesim.config import environment
from treesim.config.identities import folder_hash
from treesim.config.resources import Resource, installed_version
from treesim.config.stage_versions import STAGE_VERSIONS
from treesim.errors import UnavailableError
from treesim.neural.prepared import GRAPH
from treesim.storage.manifest import is_whole, sealed_folder

_ENCODER_EXPORT, _CLASSIFIER_EXPORT = "treesim.neural.torch_encoder", "treesim.neural.torch_classifier"


def _folder_for(model: Resource) -> Path:
    versions = [STAGE_VERSIONS["FetchModel"], installed_version("onnxruntime")]  # which optimised the graph
    adapter = [model.adapter_hash] if model.adapter else []
    key = digest([versions, model.identity, folder_hash(Path(model.location)), model.in_integers, *adapter])
    return environment.cache() / "encoders" / key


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
        notify(f"Preparing {model.as_run}. This happens once, and takes some seconds.")
        with sealed_folder(target, {model.kind: model.identity}) as (folder, _):
            _prepare(model, folder)
    return target


def _prepare(model: Resource, folder: Path) -> None:
    from safetensors import SafetensorError

    from treesim.neural.graphs.preparation import build_graph, has_own_graph, require_adaptable

    if model.adapter:
        require_adaptable(model)
    try:
        if has_own_graph(model):
            build_graph(model, folder)
        else:
            _export_with_torch(model, folder)
    except (SafetensorError, ValueError, KeyError) as error:
        raise UnavailableError(f"The {model.kind} in {model.location} does not load: {error}") from error


def _export_with_torch(model: Resource, folder: Path) -> None:
    """In a process of its own: torch is heavy, and unsafe to fork after use."""
    require("sentence_transformers", f"The {model.kind} {model.identity}, which is neither BERT nor DeBERTa-v3,")
    module = _ENCODER_EXPORT if model.kind == "encoder" else _CLASSIFIER_EXPORT
    command = [sys.executable, "-m", module, model.location, str(folder)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    cause = (result.stderr.strip().splitlines() or ["no message"])[-1]
    if result.returncode:
        raise UnavailableError(f"The {model.kind} in {model.location} does not load: {cause}")
    if not (folder / GRAPH).exists():
        notify(f"{model.identity} does not export to ONNX ({cause}). It will run under torch, which is slower.")
