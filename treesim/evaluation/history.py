"""The kept runs of a corpus: what changed between them, and whether a run passes its gates."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from treesim.errors import InputError
from treesim.messages import notify
from treesim.storage.manifest import read_versioned

# A run is {"date", "passed", "files": {name: hash}, "models": {label: settings}, "scores": {label: {name: value}}}.
Run = Mapping[str, Any]


def read_runs(folder: Path) -> list[Run]:
    """Oldest first."""
    runs = []
    for path in sorted(folder.glob("[0-9]*/run.json")):
        try:
            runs.append(read_versioned(path, "the record of a run")["daily"])
        except InputError as error:
            notify(f"Left out of the history: {error}")
    return runs


def changes(previous: Run, current: Run) -> list[str]:
    found = []
    for kind, key in (("File", "files"), ("Model", "models")):
        before, now = previous[key], current[key]
        found += [f"{kind} added: {name}" for name in now if name not in before]
        found += [f"{kind} removed: {name}" for name in before if name not in now]
        found += [f"{kind} changed: {name}" for name in now if name in before and now[name] != before[name]]
    for model, scores in current["scores"].items():
        for name, value in scores.items():
            old = previous["scores"].get(model, {}).get(name)
            if old is not None and value is not None and abs(value - old) >= 5e-5:
                found.append(f"{model} on {name}: {old:.4f} → {value:.4f} ({value - old:+.4f})")
    return found


def failed_gates(current: Run, earlier: Sequence[Run], fail_below: float | None, max_drop: float | None) -> list[str]:
    """A drop is measured from the last run that passed, so that running again does not clear an alarm."""
    if fail_below is None and max_drop is None:
        return []
    failures = []
    for model, scores in current["scores"].items():
        passed = [run for run in earlier if run["passed"]]
        baselines = {name: (run["date"], old) for run in passed for name, old in run["scores"].get(model, {}).items()}
        # A file that has lost its gold scores must not slip past the gates.
        for name, value in (dict.fromkeys(name for name in baselines if name in current["files"]) | scores).items():
            date, old = baselines.get(name, ("", None))
            if value is None:
                if fail_below is not None or old is not None:
                    failures.append(f"{model} on {name} is undefined, so it cannot be checked.")
            elif fail_below is not None and value < fail_below:
                failures.append(f"{model} on {name} is {value:.4f}, below --fail-below {fail_below:g}.")
            elif max_drop is not None and old is not None and old - value > max_drop:
                fall = f"fell from {old:.4f} on {date} to {value:.4f}"
                failures.append(f"{model} on {name} {fall}, more than --max-drop {max_drop:g}.")
    if not any(current["scores"].values()):
        failures.append("No file has gold scores, so --fail-below and --max-drop have nothing to check.")
    return failures
