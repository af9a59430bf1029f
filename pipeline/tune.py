"""Tune."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from pipeline import parameters
from pipeline.goal import FileGoal, RunRecord
from treesim.config.presets import anchored, shipped, to_toml
from treesim.datasets import catalogue
from treesim.errors import InputError
from treesim.evaluation.experiments import point_label
from treesim.messages import notify
from treesim.settings import Settings
from treesim.storage.atomic import write_bytes
from treesim_tasks.planning.overlap import overlap_with_tests
from treesim_tasks.planning.plan import Plan, Trial
from treesim_tasks.planning.planner import Planner
from treesim_tasks.read_pairs import ReadPairs
from treesim_tasks.report import Report

_SHOWN = 10


class Tune(FileGoal):
    """Choose a model's settings on the dev suite or on a labelled file, and write them as a config."""

    model: str = parameters.text("a preset or TOML file")
    datasets: str = parameters.text("what to tune on, comma-separated (default: dev)")
    grid: str = parameters.text('values to try, as JSON: {"mu": [0.1, 0.2]} (default: configs/tuning.toml)')
    out: str = parameters.text("the config to write (default: reports/tuned/MODEL.toml)")

    def make_plan(self, planner: Planner) -> Plan:
        label, settings = self._model()
        datasets = catalogue.select(self.request.datasets or ["dev"], self.request.options)
        if tests := [d.name for d in datasets if not d.path and catalogue.entry(d.name)["use"] != "tune"]:
            raise InputError(
                f"{', '.join(tests)}: test sets are for reporting. Tune on dev, or on a labelled file of your own."
            )
        points = self._points(settings)
        if reason := planner.obstacle(datasets):
            raise InputError(reason)
        for dataset in datasets:
            if ReadPairs(site=self.site, dataset=dataset).facts["metric"] == "mean_similarity":
                raise InputError(f"{dataset.name} has no gold scores to tune on. Name their column with --gold.")
        overlap = overlap_with_tests(planner, datasets)
        trials = (planner.trial(label, settings, datasets), *planner.sweep(label, settings, points, datasets))
        return Plan(f"treesim tuning: {label}", trials, (label,), (overlap,))

    def finish(self, report: Report, record: RunRecord) -> None:
        super().finish(report, record)
        trial = report.plan.trials[0]
        label, settings = trial.labels[0], trial.recipe.settings  # with the parser and revisions that were used
        if points := self._points(settings):
            best, lines = _best_point(label, settings, points, trial, report)
        else:
            best, lines = _fitted(settings, trial, report)
        names = ", ".join(dataset.name for dataset in trial.datasets)
        path = Path(self.out).expanduser() if self.out else self.site.reports / "tuned" / f"{Path(label).stem}.toml"
        write_bytes(path, to_toml(best, "\n".join([f"{label}, tuned on {names}.", *lines])).encode())
        print("\n".join(["", *lines, f"Config: {path}"]))

    def _model(self) -> tuple[str, Settings]:
        models = replace(self.request, models=[self.model] if self.model else []).resolved_models([])
        if len(models) != 1:
            raise InputError("Name one model to tune, such as --model wvd.")
        return next(iter(models.items()))

    def _points(self, settings: Settings) -> list[dict[str, Any]]:
        """No points means that the aligned scorer's penalties are fitted."""
        if not self.grid and settings.kernel_entry.has_penalties:
            return []
        grids = shipped("tuning")["grids"]
        try:
            grid = json.loads(self.grid) if self.grid else grids.get(settings.weights) or grids.get(settings.kernel)
        except ValueError:
            grid = None
        if not grid or not isinstance(grid, dict) or not all(isinstance(v, list) and v for v in grid.values()):
            raise InputError("""Give the values to try as JSON lists: --grid '{"mu": [0.1, 0.2], "lam": [0.1]}'.""")
        return [dict(zip(grid, values)) for values in product(*grid.values())]


def _best_point(
    label: str, settings: Settings, points: Sequence[Mapping[str, Any]], trial: Trial, report: Report
) -> tuple[Settings, list[str]]:
    from treesim.evaluation.tuning import collection_weights

    ranked, scores = [], report.facts["scores"]
    for point in points:
        values = [scores[point_label(label, **point)][dataset.name] for dataset in trial.datasets]
        if None not in values:
            ranked.append((fmean(values, collection_weights(trial.datasets)), point))
    if not ranked:
        raise InputError("The metric is undefined for every setting. Tuning needs gold scores that differ.")
    ranked.sort(key=lambda item: -item[0])
    for task in report.evaluations(trial):
        value = scores[point_label(label, **ranked[0][1])][task.label]
        _warn_at_chance(task.label, task.parsed.source.facts["metric"], value)
    lines = [f"{value:.4f}  {point_label(label, **point)}" for value, point in ranked[:_SHOWN]]
    return settings.changed(**anchored(ranked[0][1], Path())), [
        f"Mean metric of the best of {len(points)} settings:",
        *lines,
    ]


def _fitted(settings: Settings, trial: Trial, report: Report) -> tuple[Settings, list[str]]:
    from treesim.evaluation.tuning import (
        FOLDS,
        Labelled,
        collection_weights,
        cross_validate,
        fit_penalties,
        keep_untested,
    )

    datasets = []
    for task, weight in zip(report.evaluations(trial), collection_weights(trial.datasets)):
        source = task.parsed.source
        if report.facts["scores"][trial.labels[0]][task.label] is None:
            raise InputError(f"The metric is undefined on {task.label}. Tuning needs gold scores that differ.")
        datasets.append(Labelled.of(task.scored.parts(), source.column("gold"), source.facts["metric"], weight))
    best, kept = keep_untested(datasets, fit_penalties(datasets, settings), settings)
    lines = [f"fitted  {FOLDS}-fold cross-validated"]
    for dataset, named, held_out in zip(datasets, trial.datasets, cross_validate(datasets, settings, kept)):
        lines.append(f"{dataset.measured(best):.4f}  {held_out:.4f}  {dataset.metric} on {named.name}")
        _warn_at_chance(named.name, dataset.metric, held_out)
    if kept:
        lines.append(f"Kept as they were, since this data does not show what they are worth: {', '.join(kept)}.")
    return best, lines


def _warn_at_chance(dataset: str, metric: str, value: float) -> None:
    from treesim.evaluation.tuning import chance

    if not value > chance(metric):
        notify(
            f"warning: the tuned model is no better than chance on {dataset} ({metric} {value:.3f}), so do not rely "
            "on this config. Check that the gold column is the right one, and that higher means more alike."
        )
