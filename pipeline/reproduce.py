"""Reproduce."""

from collections.abc import Sequence
from pathlib import Path

import luigi

from pipeline import parameters
from pipeline.goal import Goal
from treesim.common.notices import notify
from treesim.config.dataset import ReadOptions
from treesim.config.settings import Settings
from treesim.datasets import catalogue
from treesim.errors import InputError, UnavailableError
from treesim.evaluation.experiments import Experiment, choose, variant_settings
from treesim_tasks.planning.plan import Plan, Trial
from treesim_tasks.planning.planner import Planner, split_names


class Reproduce(Goal):
    """Run the experiments of both papers, and judge their claims."""

    experiments: str = parameters.text("names from configs/experiments.toml, comma-separated (default: the papers')")
    extra_vectors: str = parameters.text("vector files to add to the experiment `vectors`, comma-separated")
    allow_pickle = luigi.BoolParameter(description="load vector sources that are hosted only as pickles")

    def make_plan(self, planner: Planner) -> Plan:
        if self.config:
            raise InputError("Reproduce runs the papers' own models. To evaluate a config, give it to EvaluateAll.")
        experiments, not_run, trials = choose(split_names(self.experiments)), dict[str, str](), list[Trial]()
        models = {label: self._settings(label) for experiment in experiments for label in experiment.models}
        for label, settings in models.items():
            try:
                planner.vectors(settings)
            except UnavailableError as error:
                notify(f"{label}: not run. {error}")
                not_run[label] = str(error)
            else:
                trials += _trials(planner, label, settings, [e for e in experiments if label in e.models])
        for file in split_names(self.extra_vectors):
            settings = self._settings("acvt").changed(vectors=file)
            trials.append(
                planner.trial(f"acvt: {Path(file).name}", settings, catalogue.select(["sts19"], ReadOptions()))
            )
        if not trials:
            raise UnavailableError("None of the models could be had, so there is nothing to report.")
        names = tuple(experiment.name for experiment in experiments)
        featured = tuple(experiments[0].models[:3])
        return Plan("treesim experiments", tuple(trials), featured, not_run=tuple(not_run.items()), experiments=names)

    def _settings(self, label: str) -> Settings:
        return self.request.overridden(variant_settings(label)).changed(allow_pickle=self.allow_pickle)


def _trials(planner: Planner, label: str, settings: Settings, experiments: Sequence[Experiment]) -> list[Trial]:
    datasets = catalogue.select((name for experiment in experiments for name in experiment.datasets), ReadOptions())
    trials = [planner.trial(label, settings, datasets)]
    for experiment in experiments:
        points = [{key: value} for key, values in experiment.sweeps.items() for value in values]
        trials += planner.sweep(label, settings, points, catalogue.select(experiment.datasets, ReadOptions()))
    return trials
