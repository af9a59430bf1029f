"""The ways in which Tune chooses settings from a finished report. Each also returns lines to show."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import msgspec
import numpy as np

from treesim.common.notices import notify
from treesim.config.judges import Join, card_of, copy_judge
from treesim.config.presets import anchored
from treesim.config.settings import Settings
from treesim.errors import InputError
from treesim.evaluation import weight_fitting
from treesim.evaluation.calibration import verdict_thresholds
from treesim.evaluation.experiments import point_label
from treesim.evaluation.metrics import measure
from treesim.evaluation.tuning import (
    FOLDS,
    Labelled,
    chance,
    collection_weights,
    cross_validate,
    fit_entailment,
    fit_penalties,
    keep_untested,
)
from treesim.evaluation.verify_threshold import balanced_accuracy, best_threshold
from treesim.meaning.evidence import from_columns
from treesim.meaning.verify.pooling import weakest
from treesim.training.joining import chances_under, fitted_join
from treesim_tasks.planning.plan import Trial
from treesim_tasks.report import Report

_SHOWN = 10
_PASS_MARKS = [step / 20 for step in range(1, 20)]
_PRECISION = 0.9  # of `same` and of `different`, under tuned thresholds


def best_point(
    label: str, settings: Settings, points: Sequence[Mapping[str, Any]], trial: Trial, report: Report
) -> tuple[Settings, list[str]]:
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


def _labelled(trial: Trial, report: Report) -> list[Labelled]:
    datasets = []
    for task, weight in zip(report.evaluations(trial), collection_weights(trial.datasets)):
        source = task.parsed.source
        if report.facts["scores"][trial.labels[0]][task.label] is None:
            raise InputError(f"The metric is undefined on {task.label}. Tuning needs gold scores that differ.")
        datasets.append(Labelled.of(task.scored.parts(), source.column("gold"), source.facts["metric"], weight))
    return datasets


def fitted_score(settings: Settings, trial: Trial, report: Report) -> tuple[Settings, list[str]]:
    datasets = _labelled(trial, report)
    if settings.entailment:
        best, kept = fit_entailment(datasets, settings), list[str]()
    else:
        best, kept = keep_untested(datasets, fit_penalties(datasets, settings), settings)
    lines = [f"fitted  {FOLDS}-fold cross-validated"]
    for dataset, named, held_out in zip(datasets, trial.datasets, cross_validate(datasets, settings, kept)):
        lines.append(f"{dataset.measured(best):.4f}  {held_out:.4f}  {dataset.metric} on {named.name}")
        _warn_at_chance(named.name, dataset.metric, held_out)
    if kept:
        lines.append(f"Kept as they were, since this data does not show what they are worth: {', '.join(kept)}.")
    return best, lines


def fitted_check(settings: Settings, trial: Trial, report: Report, judge: Path) -> tuple[Settings, list[str]]:
    """The joining numbers belong to a judge, so the adapter is copied to the folder `judge` under a new card."""
    datasets = list(map(weight_fitting.as_yes_or_no, _labelled(trial, report)))
    if not (join := fitted_join(datasets)):
        raise InputError("Tuning verdicts needs pairs that are the same and pairs that are not. Try `calibrate`.")
    card = card_of(settings)
    copy_judge(settings, judge, msgspec.structs.replace(card, joins=card.joins | {"same": join}))
    chances = [chances_under(join, from_columns(dataset.parts)) for dataset in datasets]
    pooled = np.concatenate(chances), np.concatenate([dataset.gold for dataset in datasets])
    thresholds = verdict_thresholds(*pooled, _PRECISION, settings.different_below)
    lines = ["before  fitted"]
    for dataset, named, fitted in zip(datasets, trial.datasets, chances):
        before = chances_under(card.joins["same"], from_columns(dataset.parts))
        values = [measure("roc_auc", each, dataset.gold) for each in (before, fitted)]
        lines.append(f"{values[0]:.4f}  {values[1]:.4f}  roc_auc on {named.name}")
        _warn_at_chance(named.name, "roc_auc", values[1])
    outcome = "give" if thresholds else "are as they were, since these labels allow none with"
    lines.append(f"The thresholds {outcome} a precision of {_PRECISION}.")
    return settings.changed(judge=judge.resolve(), **thresholds), lines


def fitted_grade(settings: Settings, trial: Trial, report: Report) -> tuple[Settings, list[str]]:
    """The pass mark that agrees best with the labels. Of equally good ones, the strictest."""
    datasets = _labelled(trial, report)
    if any(dataset.metric != "roc_auc" for dataset in datasets):
        raise InputError("Tuning grades needs answers that are labelled right, and others that are labelled wrong.")
    join = card_of(settings).joins.get("right", Join())
    chances = [chances_under(join, from_columns(dataset.parts)) for dataset in datasets]

    def agreements(mark: float) -> list[float]:
        return [fmean((found >= mark) == dataset.gold) for found, dataset in zip(chances, datasets)]

    best = max(_PASS_MARKS, key=lambda mark: (fmean(agreements(mark), [each.weight for each in datasets]), mark))
    lines = [f"{value:.4f}  agreement on {named.name}" for value, named in zip(agreements(best), trial.datasets)]
    return settings.changed(pass_from=best), lines


def fitted_verify(settings: Settings, report: Report) -> tuple[Settings, list[str]]:
    trial, *baselines = report.plan.trials
    tasks = report.evaluations(trial)
    if any(task.main != "roc_auc" for task in tasks):
        raise InputError("Tuning verify needs, in each data set, answers that are supported and answers that are not.")
    join, scores = card_of(settings).joins.get("supported", Join()), []
    for parts in (task.scored.parts() for task in tasks):
        scores.append(weakest(chances_under(join, from_columns(parts)), parts))
    gold = [task.parsed.source.column("gold") for task in tasks]
    best, lines = best_threshold(scores, gold, _PASS_MARKS), []
    for task, found, truth in zip(tasks, scores, gold):
        value = balanced_accuracy(found, truth, best)
        lines.append(f"{value:.4f}  balanced_accuracy on {task.label}")
        _warn_at_chance(task.label, "balanced_accuracy", value)
    for baseline in baselines:
        of_baseline = report.evaluations(baseline)
        scores = [task.scored.load()[0] for task in of_baseline]
        marks = np.unique(np.concatenate(scores).round(4)).tolist()
        threshold = best_threshold(scores, [task.parsed.source.column("gold") for task in of_baseline], marks)
        lines.append(f"The best threshold of the baseline {baseline.job} is {threshold}.")
    return settings.changed(supported_from=best), lines


def _warn_at_chance(dataset: str, metric: str, value: float) -> None:
    if not value > chance(metric):
        notify(
            f"warning: the tuned model is no better than chance on {dataset} ({metric} {value:.3f}), so do not rely "
            "on this config. Check that the gold column is the right one, and that higher means more alike."
        )
