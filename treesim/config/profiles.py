"""Profiles: what a job decides by, and the settings that go with an entailment model in configs/profiles.toml."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from treesim.common.hashing import sha256
from treesim_configs import shipped

DEFAULT_NLI = "cross-encoder/nli-deberta-v3-xsmall"
BASELINES = ("sentence-entailment", "word-overlap")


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
    """Those that go with a model, such as its judge."""
    settings, name = dict(shipped("profiles")["unknown"]), known_model(nli)
    if name:
        settings |= shipped("profiles")["profiles"][name]["settings"]
    return settings | {"nli_revision": ""} if name and name != nli else settings


@cache
def _checksum(path: Path, _modified: int) -> str:
    return sha256(path)
