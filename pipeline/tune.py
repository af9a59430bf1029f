"""Tune."""

import json
from itertools import product
from pathlib import Path
from typing import Any

from pipeline import parameters
from pipeline.goal import FileGoal, RunRecord
from treesim.config.multilingual import multilingual_settings
from treesim.config.presets import to_toml
from treesim.config.settings import Settings
from treesim.datasets import catalogue
from treesim.errors import InputError
from treesim.storage.atomic import write_bytes
from treesim.storage.outputs import check_writable
from treesim_configs import shipped
from treesim_tasks.planning.overlap import overlap_with_tests
from treesim_tasks.planning.plan import Plan
from treesim_tasks.planning.planner import Planner
from treesim_tasks.read_pairs import ReadPairs
from treesim_tasks.report import Report


class Tune(FileGoal):
    """Choose a model's settings on the dev suite or on a labelled file, and write them as a config."""

    model: str = parameters.text("a preset or TOML file")
    datasets: str = parameters.text("what to tune on, comma-separated (default: dev, or verdicts-dev with --check)")
    grid: str = parameters.text('values to try, as JSON: {"mu": [0.1, 0.2]} (default: configs/tuning.toml)')
    out: str = parameters.text("the config to write (default: reports/tuned/MODEL.toml)")

    def make_plan(self, planner: Planner) -> Plan:
        label, settings = self.one_model(self.model)
        if self.out:
            check_writable(Path(self.out).expanduser(), can_force=False)
        datasets = catalogue.select(
            self.request.datasets or ["verdicts-dev" if self.check else "dev"], self.request.options
        )
        if tests := [d.name for d in datasets if not d.path and catalogue.entry(d.name)["use"] != "tune"]:
            raise InputError(
                f"{', '.join(tests)}: test sets are for reporting. Tune on dev, or on a labelled file of your own."
            )
        job = self._job({planner.job_of(dataset) for dataset in datasets})
        points = [] if job != "score" else self._points(settings)
        if reason := planner.obstacle(datasets):
            raise InputError(reason)
        for dataset in datasets:
            if ReadPairs(site=self.site, dataset=dataset).facts["metric"] == "mean_similarity":
                raise InputError(f"{dataset.name} has no gold scores to tune on. Name their column with --gold.")
        overlap = overlap_with_tests(planner, datasets)
        trial = planner.trial(label, settings, datasets, job)
        if trial.foreign and len(trial.foreign) < len(datasets):
            raise InputError(
                f"{trial.foreign[0].name} is not English, and other data sets are, so they have different networks. "
                "Tune on each kind by itself, or on all with --model multilingual."
            )
        settings = multilingual_settings(settings) if trial.foreign else settings
        trials = (trial, *planner.sweep(label, settings, points, datasets), *planner.baselines([trial]))
        return Plan(f"treesim tuning: {label}", trials, (label,), (overlap,))

    def finish(self, report: Report, record: RunRecord) -> None:
        super().finish(report, record)
        trial = report.plan.trials[0]
        label, settings = trial.labels[0], trial.recipe.settings  # with the parser and revisions that were used
        from pipeline import fitting  # only now, as it loads NumPy

        path = Path(self.out).expanduser() if self.out else self.site.reports / "tuned" / f"{Path(label).stem}.toml"
        if trial.job == "check":
            best, lines = fitting.fitted_check(settings, trial, report, path.with_suffix(".judge"))
        elif trial.job == "grade":
            best, lines = fitting.fitted_grade(settings, trial, report)
        elif trial.job == "verify":
            best, lines = fitting.fitted_verify(settings, report)
        elif points := self._points(settings):
            best, lines = fitting.best_point(label, settings, points, trial, report)
        else:
            best, lines = fitting.fitted_score(settings, trial, report)
        names = ", ".join(dataset.name for dataset in trial.datasets)
        write_bytes(path, to_toml(best, "\n".join([f"{label}, tuned on {names}.", *lines]), path.parent).encode())
        print("\n".join(["", *lines, f"Config: {path}"]))

    def _job(self, jobs: set[str]) -> str:
        if jobs in ({"grade"}, {"verify"}):
            return next(iter(jobs))
        if "verify" in jobs:
            raise InputError("Answers with their sources cannot be tuned on together with other data. Run Tune twice.")
        return "check" if self.check else "score"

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
