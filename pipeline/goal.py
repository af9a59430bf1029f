"""What the goal tasks share: plan, let Luigi run the missing stages, publish the report.

Luigi never looks above a complete task, so the goal checks the whole graph itself. That is also how it
knows what this run executed.
"""

import atexit
import json
import os
import platform
import shutil
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import luigi

import treesim
from pipeline import parameters
from treesim.cli.flags import READING_FLAGS, given
from treesim.common.hashing import digest
from treesim.common.notices import printable
from treesim.config import environment
from treesim.config.dataset import ReadOptions
from treesim.config.resources import installed_version
from treesim.config.settings import Settings
from treesim.errors import InputError
from treesim.storage import atomic
from treesim.storage.manifest import MANIFEST, read_manifest, write_versioned
from treesim.workers.pool import Workers
from treesim_tasks import records
from treesim_tasks.planning import workspace
from treesim_tasks.planning.plan import Plan
from treesim_tasks.planning.planner import OVERRIDE_FLAGS, Planner, Request, split_names
from treesim_tasks.report import Report
from treesim_tasks.stage import Site, Stage, graph

# Luigi restarts run() after its dependencies, with --workers in another process, so the plan is kept in
# a folder of this process's own.
_PROCESS = atomic.scratch_name()
_PACKAGES = ("luigi", "spacy", "stanza", "gensim", "numpy", "scipy", "pandas", "numba", "joblib", "onnxruntime")
RunRecord = dict[str, Any]


def _reading(name: str) -> Any:
    return parameters.text(ReadOptions.__dataclass_fields__[name].metadata["help"])


class Goal(luigi.Task):
    config: str = parameters.text("a model's TOML file")
    parser: str = parameters.text("auto, stanza or spacy")
    vectors: str = parameters.text("override every model's word vectors")
    encoder: str = parameters.text("override every model's encoder")
    nli: str = parameters.text("override every model's entailment model")
    weights: str = parameters.text("override every model's weighting")
    tree: str = parameters.text("override every model's tree: constituency or dependency")
    kernel: str = parameters.text("override every model's kernel")
    mu: float | None = parameters.number("mu", "override μ, the decay with a fragment's height")
    lam: float | None = parameters.number("lam", "override λ, the decay with gaps between children")
    jobs: int = parameters.count("jobs", "cores to use (default: all)")
    cluster: str = parameters.text("the address of a Dask scheduler to work on")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)  # type: ignore[no-untyped-call]
        # Under a central scheduler, each process publishes for itself and shares only the stages.
        self.task_id += f"_{digest(_PROCESS)[:8]}"
        self._process = _PROCESS  # a spawned child would make up its own
        atexit.register(atomic.remove, self._scratch)

    def make_plan(self, planner: Planner) -> Plan:
        raise NotImplementedError

    def finish(self, report: Report, record: RunRecord) -> None:
        """Called once every stage is complete."""
        self.publish(report, record, self.site.reports / "latest")
        self.show(report)

    @property
    def site(self) -> Site:
        return Site(str(environment.home()), Workers(self.jobs, self.cluster))

    @property
    def request(self) -> Request:
        datasets, models = (split_names(getattr(self, flag, "")) for flag in ("datasets", "models"))
        flags = given(self, OVERRIDE_FLAGS), given(self, READING_FLAGS)
        return Request(datasets, models, self.config, *flags, getattr(self, "check", False))

    @property
    def _scratch(self) -> Path:
        return self.site.data / self._process

    def _signature(self) -> str:
        """This request, and the state of the files that it names."""
        request = self.request
        named = [*request.datasets, *request.models, self.config, self.vectors]
        files = filter(os.path.isfile, named)
        return digest([self.task_id, [Path(name).stat().st_mtime_ns for name in files]])

    def _finished_marker(self) -> str:
        return "finished"

    def complete(self) -> bool:
        """A goal runs once in each process, so that reports/latest always shows the last run."""
        try:
            return (self._scratch / self._finished_marker()).read_text() == self._signature()
        except OSError:
            return False

    def run(self) -> Iterator[list[Stage]]:
        path = self._scratch / f"{self._signature()}.json"
        if not path.exists():
            started, planner = time.time(), Planner(self.site)
            workspace.sweep(self.site)
            self._scratch.mkdir(parents=True, exist_ok=True)
            plan = self.make_plan(planner)
            pending = [task for task in graph([Report(site=self.site, plan=plan)]) if not task.complete()]
            executed = [(task.stage, str(task.path)) for task in (*planner.executed, *pending)]
            atomic.write_bytes(path, json.dumps([started, records.dumps(plan), executed]).encode())
        started, stored, executed = json.loads(path.read_bytes())
        report = Report(site=self.site, plan=records.loads(Plan, stored))
        tasks = graph([report])
        yield from self.missing([report])
        path.unlink()
        self.finish(report, self._record(report, tasks, executed, started))
        self.mark_finished()

    def missing(self, goals: Sequence[Stage]) -> Iterator[list[Stage]]:
        """For Luigi to run."""
        yield _roots([task for task in graph(goals) if not task.complete()])

    def mark_finished(self) -> None:
        atomic.write_bytes(self._scratch / self._finished_marker(), self._signature().encode())

    def one_model(self, name: str) -> tuple[str, Settings]:
        """Its label and its settings. Without a name, it is that of --config."""
        models = replace(self.request, models=[name] if name else []).resolved_models([])
        if len(models) != 1:
            raise InputError("Name one model, such as --model default.")
        return next(iter(models.items()))

    def _record(
        self, report: Report, tasks: Sequence[Stage], executed: Sequence[Sequence[str]], started: float
    ) -> RunRecord:
        timings, sentences = dict[str, float](), Counter({"parsed": 0, "encoded": 0})
        judged = 0
        for stage, path in executed:
            manifest = read_manifest(Path(path))
            timings[stage] = round(timings.get(stage, 0) + manifest["seconds"], 3)
            judged += manifest["facts"].get("judged", 0)
            sentences.update({name: manifest["facts"].get(name, 0) for name in sentences})
        models = {
            trial.labels[0]: {
                **trial.recipe.settings.in_effect(),
                "parser_model": trial.recipe.parser.identity,
                "vectors_model": trial.recipe.vectors.identity,
                **({"judge_model": trial.recipe.network.as_run} if trial.recipe.network else {}),
            }
            for trial in report.plan.trials
            if not trial.grid
        }
        versions = {"treesim": treesim.__version__, "python": platform.python_version()}
        return {
            "goal": type(self).__name__,
            "started": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(started)),
            "folder": str(Path.cwd()),
            "request": asdict(self.request),
            "settings": models,
            "datasets": list(dict.fromkeys(dataset.name for trial in report.plan.trials for dataset in trial.datasets)),
            "notes": report.facts["notes"],
            "versions": versions | {package: installed_version(package) for package in _PACKAGES},
            "timings": {**timings, "total": round(time.time() - started, 3)},
            "sentences": sentences,
            "judged": judged,
            "executed": [stage for stage, _ in executed],
            "outputs": [task.path.relative_to(self.site.data).as_posix() for task in tasks],
        }

    def publish(self, report: Report, record: RunRecord, target: Path) -> None:
        with atomic.new_folder(target) as folder:
            shutil.copytree(
                report.path, folder, ignore=shutil.ignore_patterns(MANIFEST, "summary.txt"), dirs_exist_ok=True
            )
            write_versioned(folder / "run.json", record)

    def show(self, report: Report) -> None:
        print(printable((report.path / "summary.txt").read_text("utf-8").rstrip()))
        for parser in dict.fromkeys(trial.recipe.parser.identity for trial in report.plan.trials):
            print(f"Parser: {parser}")
        print(f"Report: {self.site.reports / 'latest' / 'report.html'}", flush=True)


class FileGoal(Goal):
    """A goal that may read users' files."""

    text_a: str = _reading("text_a")
    text_b: str = _reading("text_b")
    gold: str = _reading("gold")
    gold_file: str = _reading("gold_file")
    header: str = _reading("header")
    delimiter: str = _reading("delimiter")
    quoting: str = _reading("quoting")
    encoding: str = _reading("encoding")
    sheet: str = _reading("sheet")
    check = luigi.BoolParameter(positional=False, description="evaluate or tune verdicts too")
    skip_bad_rows = luigi.BoolParameter(positional=False, description="leave out rows whose texts are too long")


def _roots(pending: Sequence[Stage]) -> list[Stage]:
    """The pending tasks that Luigi would not reach through another."""
    reached = {needed for task in pending for needed in task.requires()}
    return [task for task in pending if task not in reached]
