"""The kept runs of a corpus: what changed between them, and whether a run passes its gates."""

import heapq
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from treesim.common.notices import notify
from treesim.errors import InputError
from treesim.storage.manifest import read_versioned

# A run is {"date", "passed", "files": {name: hash}, "models": {label: settings}, "scores": {label: {name: value}}}.
# It may also have "texts": {name: sketch}.
Run = Mapping[str, Any]
_SKETCH_SIZE, _SAME_FILE = 32, 0.4


def read_runs(folder: Path) -> list[Run]:
    """Oldest first."""
    runs = []
    for path in sorted(folder.glob("[0-9]*/run.json")):
        try:
            runs.append(read_versioned(path, "the record of a run")["daily"])
        except InputError as error:
            notify(f"Left out of the history: {error}")
    return runs


def sketch(texts: Iterable[str], earlier: Iterable[int] = ()) -> list[int]:
    """The smallest hashes of a file's texts, by which it is recognised under another name. `earlier` is the
    sketch of the texts before these."""
    return heapq.nsmallest(_SKETCH_SIZE, {zlib.crc32(text.encode()) for text in texts}.union(earlier))


def _renamed(earlier: Run, current: Run) -> dict[str, str]:
    """The present name of each file that has lost its own. Runs without sketches are matched by their bytes."""

    def shared(old: str, new: str) -> float:
        before, now = (set(run.get("texts", {}).get(name, ())) for run, name in ((earlier, old), (current, new)))
        return 1.0 if earlier["files"][old] == current["files"][new] else len(before & now) / max(1, len(before))

    gone, added = earlier["files"].keys() - current["files"], current["files"].keys() - earlier["files"]
    best = {old: max(sorted(added), key=partial(shared, old)) for old in gone if added}
    return {old: new for old, new in best.items() if shared(old, new) >= _SAME_FILE}


def _under_present_names(runs: Sequence[Run], current: Run) -> list[Run]:
    followed: list[Run] = []
    for run in runs:
        names = _renamed(run, current)
        scores = {
            model: {names.get(name, name): v for name, v in by_file.items()} for model, by_file in run["scores"].items()
        }
        followed.append({**run, "scores": scores})
    return followed


def changes(previous: Run, current: Run) -> list[str]:
    found = [f"File renamed: {old} → {new}" for old, new in _renamed(previous, current).items()]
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
    failures, passed = [], _under_present_names([run for run in earlier if run["passed"]], current)
    for model, scores in current["scores"].items():
        baselines = {name: (run["date"], old) for run in passed for name, old in run["scores"].get(model, {}).items()}
        if max_drop is not None and passed:
            gone = [name for name in passed[-1]["scores"].get(model, {}) if name not in current["files"]]
            advice = "so --max-drop cannot check it. Restore it, or accept that with one run without the flag."
            failures += [f"{name} has gone since {passed[-1]['date']}, {advice}" for name in gone]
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
    return list(dict.fromkeys(failures))
