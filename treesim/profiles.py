"""Profiles: the weights and thresholds that were fitted for an entailment model, from configs/profiles.toml."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from treesim.hashing import sha256
from treesim_configs import shipped

DEFAULT_NLI = "cross-encoder/nli-deberta-v3-xsmall"
# What each job weighs. A measure's weight is the setting `<job>_<measure>`.
MEASURES = {
    "check": (
        "shared",
        "shared_if_long",
        "shared_if_question",
        "topic_if_short_question",
        "topic_if_translation",
        "stray_word_if_translation",
        "one_sided",
        "structure",
        "structure_if_verbatim",
        "structure_if_verbatim_and_long",
        "reordered_if_long",
        "converse",
        "entailment",
        "weaker_way",
        "weaker_way_if_few_edits",
        "weaker_way_if_reworded",
        "contradiction",
        "contradiction_if_question",
        "doubt",
        "doubt_if_question",
    ),
    "grade": ("stated", "all_stated", "similar", "entails", "contradiction"),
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
# Those that a saved model or tuned config of the first release spells out.
_FIRST_CHECK_WEIGHTS = {
    f"check_{name}"
    for name in """shared shared_if_long shared_if_question structure entailment weaker_way weaker_way_if_reworded
    contradiction contradiction_if_question bias""".split()
}


def unweighed_by(changes: Mapping[str, Any]) -> dict[str, Any]:
    """A whole set of weights was fitted without the measures that it does not name."""
    is_whole = changes.keys() >= _FIRST_CHECK_WEIGHTS
    return {f"check_{name}": 0.0 for name in MEASURES["check"] if is_whole}


class Profile(NamedTuple):
    """For one job."""

    weights: Mapping[str, float]
    bias: float
    yes_from: float
    no_below: float
    yes_from_if_long: float = 0
    left_by_doubt: float = 1  # of the probability


def baseline_profile(name: str) -> Profile:
    """Of a method that `verify` is measured against. It has a threshold, and no weights."""
    threshold = shipped("profiles")["baselines"][name]
    return Profile({}, 0, threshold, threshold)


def profile_settings(nli: str) -> dict[str, Any]:
    """Those fitted for a model, or for the one that a folder holds a copy of; else the unfitted ones."""
    profiles, weights_file = shipped("profiles")["profiles"], Path(nli, "model.safetensors").expanduser()
    if nli in profiles:
        fitted = profiles[nli]["settings"]
        jobs = tuple(job for job in MEASURES if f"{job}_bias" in fitted)  # any other keeps the unfitted weights
        return _unfitted() | {name: 0.0 for name in WEIGHTS if name.startswith(jobs)} | dict(fitted)
    for name, profile in profiles.items() if weights_file.is_file() else ():
        if profile["sha256"] == _checksum(weights_file, weights_file.stat().st_mtime_ns):
            return profile_settings(name) | {"nli_revision": ""}
    return _unfitted()


def _unfitted() -> dict[str, Any]:
    return dict.fromkeys(WEIGHTS, 0.0) | dict(shipped("profiles")["unfitted"])


def is_unfitted(settings: Mapping[str, Any], job: str) -> bool:
    return all(settings[name] == value for name, value in _unfitted().items() if name.startswith(job))


@cache
def _checksum(path: Path, _modified: int) -> str:
    return sha256(path)
