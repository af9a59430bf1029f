"""Profiles: the weights and thresholds that were fitted for an entailment model, from configs/profiles.toml."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from treesim.hashing import sha256
from treesim_configs import shipped

DEFAULT_NLI = "cross-encoder/nli-deberta-v3-xsmall"
# What `verify` weighs. A measure's weight is the setting `<job>_<measure>`.
MEASURES = {
    "verify": (
        "entailment",
        "contradiction",
        "found",
        "structure",
        "objections",
        "exact_objections",
        "dossier",
        "claims",
    ),
}
BASELINES = ("sentence-entailment", "word-overlap")
WEIGHTS = [f"{job}_{name}" for job, names in MEASURES.items() for name in (*names, "bias")]


class Profile(NamedTuple):
    """For one job."""

    weights: Mapping[str, float]
    bias: float
    yes_from: float
    no_below: float
    left_by_doubt: float = 1  # of the probability


def baseline_profile(name: str) -> Profile:
    """Of a method that `verify` is measured against. It has a threshold, and no weights."""
    threshold = shipped("profiles")["baselines"][name]
    return Profile({}, 0, threshold, threshold)


def known_model(nli: str) -> str:
    """The name of this model, or of the one that this folder holds a copy of, if it has a profile."""
    profiles, weights_file = shipped("profiles")["profiles"], Path(nli, "model.safetensors").expanduser()
    if nli in profiles:
        return nli
    if not weights_file.is_file():
        return ""
    checksum = _checksum(weights_file, weights_file.stat().st_mtime_ns)
    return next((name for name, profile in profiles.items() if profile["sha256"] == checksum), "")


def profile_settings(nli: str) -> dict[str, Any]:
    """Those fitted for a model; else the unfitted ones."""
    if not (name := known_model(nli)):
        return _unfitted()
    fitted = shipped("profiles")["profiles"][name]["settings"]
    jobs = tuple(job for job in MEASURES if f"{job}_bias" in fitted)  # any other keeps the unfitted weights
    settings = _unfitted() | {weight: 0.0 for weight in WEIGHTS if weight.startswith(jobs)} | dict(fitted)
    return settings if name == nli else settings | {"nli_revision": ""}


def _unfitted() -> dict[str, Any]:
    return dict.fromkeys(WEIGHTS, 0.0) | dict(shipped("profiles")["unfitted"])


def is_unfitted(settings: Mapping[str, Any], job: str) -> bool:
    return all(settings[name] == value for name, value in _unfitted().items() if name.startswith(job))


@cache
def _checksum(path: Path, _modified: int) -> str:
    return sha256(path)
