"""Report: the page and tables of a whole plan."""

import json
import math
import re
import shutil
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import treesim
from treesim.common.hashing import digest
from treesim.config.dataset import Dataset
from treesim.config.registry import DEFAULT_LANGUAGE
from treesim.config.settings import Settings
from treesim.datasets.pairs import SHARD_PAIRS
from treesim_configs import shipped
from treesim_tasks.assemble_trees import AssembleTrees
from treesim_tasks.evaluate import Evaluate
from treesim_tasks.lookup import Lookup
from treesim_tasks.planning.plan import Plan, Trial
from treesim_tasks.records import record
from treesim_tasks.score import Score
from treesim_tasks.stage import Facts, Stage

if TYPE_CHECKING:
    from treesim.evaluation.results import Results
    from treesim.reporting.content import WorstPair

_WORST_PAIRS = 4


class Report(Stage):
    plan: Plan = record(Plan)

    @property
    def label(self) -> str:
        return "report"

    def evaluations(self, trial: Trial) -> list[Evaluate]:
        return [
            Evaluate(site=self.site, dataset=dataset, recipe=trial.recipe_for(dataset), grid=trial.grid, job=trial.job)
            for dataset in trial.datasets
        ]

    @cached_property
    def lookups(self) -> list[tuple[str, Lookup]]:
        """Each with its model's label."""
        return [
            (trial.label, Lookup(site=self.site, query_set=trial.query_set, recipe=trial.recipe))
            for trial in self.plan.lookups
        ]

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        lookups: dict[str, Stage] = {f"{label} on {task.label}": task for label, task in self.lookups}
        return lookups | {
            f"{', '.join(trial.labels)} on {task.label}": task
            for trial in self.plan.trials
            for task in self.evaluations(trial)
        }

    def settings(self) -> Mapping[str, Any]:
        plan = self.plan
        experiments = plan.experiments and digest([plan.experiments, shipped("experiments")])
        shown = [plan.title, plan.featured, plan.notes, plan.not_run, plan.failures, plan.history, list(self.upstream)]
        models = [trial.recipe.settings.in_effect() for trial in plan.trials]
        return {"treesim": treesim.__version__, "experiments": experiments, "contents": digest([shown, models])}

    def build(self, folder: Path, facts: Facts) -> None:
        from treesim.evaluation.experiments import choose
        from treesim.evaluation.results import Results
        from treesim.reporting.content import Content
        from treesim.reporting.report import write_report

        plan, results = self.plan, Results()
        for trial in plan.trials:
            found = {task.label: task.results() for task in self.evaluations(trial)}
            for index, label in enumerate(trial.labels):
                results.add(label, {name: rows[index] for name, rows in found.items()})
        facts["scores"] = {label: {} for trial in plan.trials for label in trial.labels}
        for label, name, result in results:
            if result.main != "mean_similarity":
                facts["scores"][label][name] = None if math.isnan(result.value) else result.value
        history = json.loads(plan.history)
        if history:
            history[-1]["scores"] = facts["scores"]
        # The points of a sweep have tables of their own.
        models = {
            t.labels[0]: t
            for t in plan.trials
            if not t.grid and ("=" not in t.labels[0] or t.labels[0] in plan.featured)
        }
        featured = {label: models[label] for label in plan.featured if label in models}
        facts["notes"] = [*plan.failures, *plan.notes, *self._data_notes(featured, results)]
        content = Content(
            title=plan.title,
            results=results,
            featured=list(featured),
            recipes={label: trial.recipe for label, trial in models.items()},
            coverage={label: self._coverage(trial) for label, trial in models.items()},
            notes=facts["notes"],
            not_run=dict(plan.not_run),
            experiments=choose(plan.experiments) if plan.experiments else [],
            worst=[
                pair
                for trial in featured.values()
                if trial.job == "score"
                for pair in self._worst_pairs(trial, results)
            ],
            history=history,
            lookups=[(label, task.label, task.facts["n"], task.facts["metrics"]) for label, task in self.lookups],
        )
        write_report(folder, content)
        for dataset in dict.fromkeys(d for trial in featured.values() for d in trial.datasets if d.path):
            self._write_scores(folder / "scores" / f"{_file_name(dataset.name)}.csv", dataset, featured)
        for label, trial in models.items():
            if tags := next((trees.tags for trees in self._trees(trial)), None):
                shutil.copyfile(tags.trained, folder / f"tag-vectors-{_file_name(label)}.json")

    def _trees(self, trial: Trial) -> list[AssembleTrees]:
        return [task.scored.trees for task in self.evaluations(trial) if isinstance(task.scored, Score)]

    def _coverage(self, trial: Trial) -> float:
        counts = [trees.facts for trees in self._trees(trial)]
        return float(sum(c["leaves_with_vector"] for c in counts) / (sum(c["leaves"] for c in counts) or math.nan))

    def _data_notes(self, trials: Mapping[str, Trial], results: "Results") -> list[str]:
        from treesim.evaluation.results import remarks
        from treesim.jobs.cautions import length_warning

        notes = []
        for label, trial in trials.items():
            for task in self.evaluations(trial):
                facts = task.parsed.source.facts
                found = remarks(results[label, task.label], label, facts["empty"])
                if task.dataset.path:
                    found.append(_language_note(facts, task.recipe.settings))
                    found.append(length_warning(facts["longest"], trial.recipe.settings))
                notes += [f"{task.label}: {remark}" for remark in found if remark]
        return list(dict.fromkeys(notes))

    def _worst_pairs(self, trial: Trial, results: "Results") -> Iterator["WorstPair"]:
        from treesim.evaluation.metrics import disagreement
        from treesim.kernels.explaining import explain
        from treesim.reporting.content import WorstPair

        label, candidates = trial.labels[0], []
        for task in self.evaluations(trial):
            result = results[label, task.label]
            errors = disagreement(result.scores, result.gold)
            candidates += [
                (errors[row], task, row, result.gold[row]) for row in errors.argsort()[-_WORST_PAIRS:] if errors[row]
            ]
        for _, task, row, gold in sorted(candidates, key=lambda candidate: -candidate[0])[:_WORST_PAIRS]:
            number, within = divmod(row, SHARD_PAIRS)
            assert isinstance(task.scored, Score)
            shard = task.scored.shard(number)
            explanation = explain(
                shard.pairs().chosen(slice(within, within + 1)), task.parsed.parses(number), task.recipe.settings
            )
            explanation = explanation.showing(*task.parsed.source.texts(row))
            yield WorstPair(label, task.label, int(task.parsed.source.column("lines")[row]), gold, explanation)

    def _write_scores(self, path: Path, dataset: Dataset, trials: Mapping[str, Trial]) -> None:
        """Every pair of a user's file, labelled or not, with each model's score."""
        from treesim.datasets.writing import write_delimited

        trials = {label: trial for label, trial in trials.items() if dataset in trial.datasets}
        tasks = [self.evaluations(trial)[trial.datasets.index(dataset)] for trial in trials.values()]
        source = tasks[0].parsed.source
        texts = source.every_pair()
        columns = zip(source.column("lines"), texts, source.column("gold"), *(task.scored.load()[0] for task in tasks))
        rows = ([line, *pair, None if math.isnan(gold) else gold, *scores] for line, pair, gold, *scores in columns)
        path.parent.mkdir(exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            write_delimited(file, [["line", "text_a", "text_b", "gold", *trials]], ",")
            write_delimited(file, rows, ",")


def _language_note(facts: Facts, settings: Settings) -> str:
    if not settings.routes:
        return str(facts["language"]) if settings.language_code == DEFAULT_LANGUAGE else ""
    note = (
        f"{facts['foreign']:,} of {facts['rows']:,} rows are not English, and were read with the English networks like "
        "the rest, so their results are unreliable. The model `multilingual` reads all of them."
    )
    return note if facts["foreign"] else ""


def _file_name(label: str) -> str:
    return re.sub(r"[^\w.-]+", "_", label)[-120:]
