"""Whether ONNX Runtime runs a model on the CPU, or torch runs it, and where."""

import shutil
from functools import cache
from importlib.util import find_spec

from treesim.common.notices import notify
from treesim.common.optional import require
from treesim.config import environment
from treesim.errors import UnavailableError

ONNX_RUNTIME = "onnx"  # the value of TREESIM_DEVICE that keeps torch out


def torch_device(has_graph: bool) -> str:
    """Where torch must run the model; nothing if ONNX Runtime is to."""
    return _chosen_device(environment.device()) or ("" if has_graph else "cpu")


@cache
def _chosen_device(chosen: str) -> str:
    if chosen and chosen != ONNX_RUNTIME:
        require("torch", f"TREESIM_DEVICE={chosen}")
        if fault := _fault_of(chosen):
            raise UnavailableError(
                f"TREESIM_DEVICE={chosen} cannot be used ({fault}). Unset it, or set it to {ONNX_RUNTIME}."
            )
        return chosen
    return "cuda" if not chosen and _has_working_gpu() else ""


def _has_working_gpu() -> bool:
    if not (shutil.which("nvidia-smi") and find_spec("torch")):  # asked first, as importing torch takes seconds
        return False
    import torch

    if not torch.cuda.is_available():
        return False
    if fault := _fault_of("cuda"):
        notify(f"The GPU cannot be used ({fault}), so the models run on the CPU.")
    return not fault


def _fault_of(device: str) -> str:
    """torch reports a GPU even if its build has no code for that card, so something is computed there."""
    import torch

    try:
        (torch.ones(2, 2, device=device) @ torch.ones(2, device=device)).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        return str(error).partition("\n")[0]
    return ""
