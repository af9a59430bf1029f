"""Whole processes: a cold run, a run with only μ changed, and a run with nothing to do."""

import sys
import tempfile
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.harness import LUIGI, medians, report, run


def _measure(flags: list[str], label: str) -> None:
    command, mus = [*LUIGI, "EvaluateAll", "--datasets", "sts19", "--parser", "spacy", *flags], count(21)
    with tempfile.TemporaryDirectory() as folder:
        homes = [Path(folder, str(number)) for number in range(3)]
        cold, home = median(run(command, home).seconds for home in homes), homes[-1]
        t = medians(
            5,
            mu=lambda: run([*command, "--mu", str(next(mus) / 100)], home),
            nothing=lambda: run(command, home),
            imports=lambda: run([sys.executable, "-c", "import luigi, pandas"], home),
        )
    report(f"{label}: only μ changed / cold", t["mu"], cold, "<= 0.05")
    report(f"{label}: nothing to do / import luigi, pandas", t["nothing"], t["imports"], "<= 2")


def main() -> None:
    _measure([], "default models")
    _measure(["--models", "acvt"], "acvt alone")
