"""The recipes of configs/training.toml: what a judge learns from, and how."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import treesim_configs
from treesim_configs import shipped


@dataclass(frozen=True)
class Schedule:
    layers: int  # how many are adapted, from the top
    rank: int
    rate: float
    batch: int
    epochs: int
    seed: int

    @classmethod
    def of(cls, recipe: dict[str, Any]) -> "Schedule":
        return cls(**{field.name: recipe[field.name] for field in fields(cls)})


def recipe(name: str) -> dict[str, Any]:
    return {**shipped("training")["schedule"], **shipped("training")["recipes"][name]}


def rounds(name: str) -> list[dict[str, Any]]:
    """A recipe's rounds of training, each with its schedule and its `mix`."""
    first, later = recipe(name), ("second", "third")
    mixes = {f"{each}_round": first[f"{each}_mix"] for each in later if f"{each}_mix" in first}
    return [first, *(first | shipped("training")[schedule] | {"mix": mix} for schedule, mix in mixes.items())]


def own_schedule() -> Schedule:
    """For a user's own labels."""
    return Schedule.of({**shipped("training")["schedule"], **shipped("training")["own_schedule"]})


def source_names() -> list[str]:
    return list(shipped("training")["sources"])


def source(name: str) -> dict[str, Any]:
    return {**shipped("training")["source_defaults"], **shipped("training")["sources"][name]}


def written_files(pattern: str) -> list[Path]:
    return sorted(Path(treesim_configs.__file__).parent.glob(pattern))
