"""The experiments declared in configs/experiments.toml."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from treesim.config.presets import from_table
from treesim.config.settings import Settings
from treesim.errors import unknown
from treesim_configs import shipped


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    source: str
    models: list[str] = field(default_factory=list)
    datasets: list[str] = field(default_factory=lambda: ["sts19"])
    sweeps: dict[str, list[float]] = field(default_factory=dict)  # one setting at a time, for each model
    published: list[str] = field(default_factory=list)  # tables to quote beside ours
    claims: list[dict[str, Any]] = field(default_factory=list)
    in_papers: bool = True

    def labels(self) -> list[str]:
        swept = [
            point_label(model, **{key: v})
            for key, values in self.sweeps.items()
            for model, v in product(self.models, values)
        ]
        return [*self.models, *swept]


def point_label(model: str, **changes: Any) -> str:
    return " ".join(
        [
            model,
            *(
                f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}"
                for name, value in changes.items()
            ),
        ]
    )


def choose(names: Iterable[str]) -> list[Experiment]:
    """The named experiments; with no names, those of the papers."""
    known = {name: Experiment(name, **table) for name, table in shipped("experiments")["experiments"].items()}
    chosen = []
    for name in dict.fromkeys(names):
        if name not in known:
            raise unknown("experiment", name, known)
        chosen.append(known[name])
    return chosen or [experiment for experiment in known.values() if experiment.in_papers]


def variant_settings(label: str) -> Settings:
    """A preset or one of the file's variants."""
    return from_table(shipped("experiments")["variants"].get(label, {"extends": label})).settings
