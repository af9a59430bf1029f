"""`treesim status`: what is cached, what would run, and why."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

from treesim.datasets.catalogue import user_file
from treesim.storage.atomic import size
from treesim.storage.manifest import read_manifest
from treesim_tasks.planning import workspace
from treesim_tasks.planning.corpus import DAILY_MODELS, corpus_files
from treesim_tasks.planning.plan import Plan
from treesim_tasks.planning.planner import Planner, Request
from treesim_tasks.report import Report
from treesim_tasks.stage import Site, Stage, folder_name, graph


def describe_status(site: Site, request: Request, corpus: str = "") -> str:
    """For EvaluateAll, or with a corpus for DailyEvaluation, which writes a new report on every run."""
    planner = Planner(site, dry=True)
    if corpus:
        files = corpus_files(corpus, site).items()
        datasets = [replace(user_file(path, request.options), name=name) for name, path in files]
        trials = planner.trials(request.resolved_models(DAILY_MODELS), datasets, request.check)
        tasks = graph(Report(site=site, plan=Plan("", trials, ())).requires())
    else:
        tasks = graph([Report(site=site, plan=planner.evaluation(request))])
    pending = {task for task in tasks if not task.complete()}
    lines = [f"{'stage':<14}{'on disk':>9}{'cached':>8}{'to run':>8}  why"]
    for stage in workspace.STAGES:
        of_stage = [task for task in tasks if task.stage == stage]
        reasons = Counter(_reason(task, pending) for task in of_stage if task in pending)
        megabytes = size(site.data / folder_name(stage)) / 1e6
        why = "; ".join(reason if len(reasons) == 1 else f"{reason} ({n})" for reason, n in reasons.most_common(4))
        if of_stage or megabytes:
            cached = len(of_stage) - reasons.total()
            lines.append(f"{stage:<14}{megabytes:6.1f} MB{cached:>8}{reasons.total():>8}  {why}".rstrip())
    return "\n".join([*lines, f"{len(pending)} tasks would run." if pending else "Nothing would run."])


def _reason(task: Stage, pending: set[Stage]) -> str:
    if task.path.exists():
        return "its output is damaged"
    if earlier := sorted({needed.stage for needed in task.requires() if needed in pending}):
        return f"follows {' and '.join(earlier)}"
    name, differences = task.path.name.removesuffix(task.key), []
    now = json.loads(json.dumps(task.recipe_record))
    for path in sorted(workspace.outputs(task.path.parent), key=lambda path: -path.stat().st_mtime):
        if path.name[: -len(task.key)] == name:
            with suppress(OSError, ValueError, KeyError):
                differences.append(_differences(read_manifest(path)["recipe"], now, task))
    closest = min(differences, key=len, default=[])
    return ", ".join(closest) or "not run before"


def _differences(before: dict[str, Any], now: dict[str, Any], task: Stage) -> list[str]:
    old, new = before["settings"], now["settings"]
    found = [
        f"{task.label} was edited" if key == "content" else f"{key} {old.get(key)} → {new.get(key)}"
        for key in new
        if old.get(key) != new[key] and key != "contents"
    ]
    found += [f"other {role}" for role, key in now["upstream"].items() if before["upstream"].get(role) != key][:1]
    return found + (["a new version of the stage"] if before["version"] != now["version"] else [])
