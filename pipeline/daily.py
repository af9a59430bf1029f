"""DailyEvaluation."""

import datetime
import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pipeline import parameters
from pipeline.goal import FileGoal, RunRecord
from treesim.common.hashing import digest
from treesim.datasets import catalogue
from treesim.errors import InputError, TreesimError, describe
from treesim.evaluation import history
from treesim_tasks.planning.corpus import DAILY_MODELS, corpus_files
from treesim_tasks.planning.plan import Plan
from treesim_tasks.planning.planner import Planner
from treesim_tasks.read_pairs import ReadPairs
from treesim_tasks.report import Report

_RUNS_SHOWN = 366


class DailyEvaluation(FileGoal):
    """Evaluate a folder of files as it stands, keep the run, and compare it with earlier ones."""

    date = parameters.Date(default=datetime.date.today(), description="the date to file the run under (default: today)")
    corpus: str = parameters.text("the folder of files")
    models: str = parameters.text("presets or TOML files, comma-separated (default: default)")
    fail_below: float | None = parameters.number("fail-below", "fail if any file's metric is below this")
    max_drop: float | None = parameters.number("max-drop", "fail if any file's metric fell by more than this")

    @property
    def priority(self) -> int:  # type: ignore[override]
        return -int(self.date.toordinal())  # missed days are caught up oldest first

    @property
    def history_folder(self) -> Path:
        corpus = Path(self.corpus).expanduser().resolve()
        models = [Path(name).stem for name in (*self.request.models, self.config) if name]
        return (
            self.site.reports
            / "history"
            / f"{corpus.name.lstrip('.')}-{digest([str(corpus), models or DAILY_MODELS])[:8]}"
        )

    @classmethod
    def bulk_complete(cls: Any, parameter_tuples: Iterable[datetime.date]) -> list[datetime.date]:
        """For RangeDaily, a day with a run that passed is done, whatever has become of the folder since."""
        dates = list(parameter_tuples)
        runs = history.read_runs(cls(date=dates[0]).history_folder) if dates else []
        passed = {run["date"] for run in runs if run["passed"]}
        return [date for date in dates if date.isoformat() in passed]

    def _finished_marker(self) -> str:
        return f"finished-{digest(self.task_id)}"  # several days can be goals of one process

    def make_plan(self, planner: Planner) -> Plan:
        models, datasets, failures, files = self.request.resolved_models(DAILY_MODELS), [], [], {}
        for name, path in corpus_files(self.corpus, self.site).items():
            try:
                dataset = replace(catalogue.user_file(path, self.request.options), name=name)
                files[name], reason = dataset.content, planner.obstacle([dataset])
            except (OSError, InputError) as error:
                files[name], reason = "", describe(error)
            if reason:
                failures.append(f"Not evaluated: {reason}")
            else:
                datasets.append(dataset)
        trials = planner.trials(models, datasets, self.request.check)
        identities = {
            t.labels[0]: [t.recipe.settings.in_effect(), t.recipe.parser.identity, t.recipe.vectors.identity]
            for t in trials
        }
        current = {
            "date": self.date.isoformat(),
            "files": files,
            "texts": {dataset.name: ReadPairs(site=self.site, dataset=dataset).facts["sketch"] for dataset in datasets},
            "models": {k: digest(v) for k, v in identities.items()},
        }
        runs = json.dumps([*self._earlier_runs()[-_RUNS_SHOWN:], current])
        title = f"treesim: {Path(self.corpus).resolve().name} on {self.date}"
        return Plan(title, trials, tuple(identities), history=runs, failures=tuple(failures))

    def finish(self, report: Report, record: RunRecord) -> None:
        current = {**json.loads(report.plan.history)[-1], "scores": report.facts["scores"]}
        gates = history.failed_gates(current, self._earlier_runs(), self.fail_below, self.max_drop)
        failures = [*report.plan.failures, *gates]
        record["daily"] = {**current, "corpus": self.corpus, "passed": not failures, "failures": failures}
        stamp = datetime.datetime.now(datetime.UTC).strftime("%Y%m%dT%H%M%S.%f")
        self.publish(report, record, self.history_folder / f"{self.date}_{stamp}")
        super().finish(report, record)
        if failures:
            raise TreesimError("\n".join(failures))

    def _earlier_runs(self) -> list[history.Run]:
        return [run for run in history.read_runs(self.history_folder) if run["date"] <= self.date.isoformat()]
