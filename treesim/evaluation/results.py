"""The results of a run, by model and data set, with suites and paired comparisons derived from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from treesim.datasets import catalogue
from treesim.evaluation.metrics import Floats, interval, labelled, measure
from treesim.evaluation.rules import RuleWorth, summed
from treesim.evaluation.verdicts import calibration_error


@dataclass
class Result:
    n: int
    main: str  # the metric that intervals and comparisons use
    metrics: dict[str, float]
    replicates: Floats
    scores: Floats = field(default_factory=lambda: np.empty(0))
    gold: Floats = field(default_factory=lambda: np.empty(0))
    rules: dict[str, RuleWorth] = field(default_factory=dict)

    @property
    def value(self) -> float:
        return self.metrics[self.main]

    @property
    def interval(self) -> tuple[float, float]:
        return interval(self.replicates)

    def minus(self, other: "Result") -> "Result":
        """The paired bootstrap: both were resampled alike."""
        return Result(self.n, self.main, {self.main: self.value - other.value}, self.replicates - other.replicates)


def pool(members: Sequence[Result], metric: str) -> tuple[Floats, Floats]:
    """The scores and gold of all their labelled pairs."""
    return labelled(np.concatenate([m.scores for m in members]), np.concatenate([m.gold for m in members]), metric)


def mean_of(members: Sequence[Result]) -> Result:
    """The unweighted mean. Data sets with different main metrics give `mean_main`."""
    sizes, replicates = ([member.n for member in members], np.mean([member.replicates for member in members], axis=0))
    metrics: dict[str, float]
    if all(member.main == "roc_auc" for member in members):
        metrics = {
            name: float(np.mean([m.metrics[name] for m in members]))
            for name in ("roc_auc", "agreement", "balanced_accuracy", "judge_alone", "with_trees")
            if name in members[0].metrics
        }
        if "calibration_error" in members[0].metrics:
            metrics["calibration_error_pooled"] = calibration_error(*pool(members, "roc_auc"))
        rules = {name: summed([member.rules[name] for member in members]) for name in members[0].rules}
        return Result(sum(sizes), "roc_auc", metrics, replicates, rules=rules)
    if any(member.main != "pearson" for member in members):
        return Result(sum(sizes), "mean_main", {"mean_main": float(np.mean([m.value for m in members]))}, replicates)
    pooled = pool(members, "pearson")
    metrics = {}
    for name in ("pearson", "spearman"):
        values = [member.metrics[name] for member in members]
        metrics[name] = float(np.mean(values))
        metrics[f"{name}_weighted"] = float(np.average(values, weights=sizes))
        metrics[f"{name}_pooled"] = measure(name, *pooled)
    return Result(sum(sizes), "pearson", metrics, replicates)


class Results:
    def __init__(self) -> None:
        self._by_model: dict[str, dict[str, Result]] = {}

    def add(self, model: str, results: dict[str, Result]) -> None:
        """Add a model's data sets, and every suite that they complete."""
        of_model = self._by_model.setdefault(model, {})
        of_model.update(results)
        for suite in catalogue.suites():
            if all(member in of_model for member in catalogue.members(suite)):
                of_model[suite] = mean_of([of_model[member] for member in catalogue.members(suite)])

    def get(self, model: str, dataset: str) -> Result | None:
        return self._by_model.get(model, {}).get(dataset)

    def __getitem__(self, key: tuple[str, str]) -> Result:
        return self._by_model[key[0]][key[1]]

    def __iter__(self) -> Iterator[tuple[str, str, Result]]:
        return (
            (model, name, result) for model, of_model in self._by_model.items() for name, result in of_model.items()
        )

    def names(self, models: Sequence[str]) -> list[str]:
        """The data sets and suites on which any of `models` ran."""
        return list(dict.fromkeys(name for model in models for name in self._by_model.get(model, {})))

    def overview(self, models: Sequence[str]) -> list[str]:
        """The fewest suites and data sets that cover what `models` ran on."""
        chosen, covered = [], set[str]()
        for name in sorted(self.names(models), key=lambda name: -len(catalogue.members(name)) * (name != "dev")):
            members = set(catalogue.members(name) or [name])
            if not members <= covered:
                chosen.append(name)
                covered |= members
        return chosen


def remarks(result: Result, model: str, empty: int) -> list[str]:
    """What a reader must know to take a data set's figure rightly."""
    total, known = len(result.gold), result.gold[~np.isnan(result.gold)]
    found = [f"{empty} of {total} pairs have an empty text and score 0."] if empty else []
    if not len(known):
        found.append("there are no gold scores, so nothing says how right these results are.")
    elif len(known) < total:
        found.append(
            f"{total - len(known)} of {total} pairs have no gold score; they were scored but left out of the metric."
        )
    if np.isnan(result.value):
        cause = f"{model} gives every pair the same score" if np.ptp(known) else "the gold scores are all equal"
        found.append(f"{result.main} is undefined, as {cause}.")
    return found
