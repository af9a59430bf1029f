"""Whole processes: a cold run, a run with only μ changed, and a run with nothing to do."""

import sys
import tempfile
from itertools import count

from benchmarks.harness import LUIGI, medians, report, run


def _measure(flags: list[str], label: str, target: str) -> None:
    command, mus = [*LUIGI, "EvaluateAll", "--datasets", "sts19", "--parser", "spacy", *flags], count(21)
    with tempfile.TemporaryDirectory() as home:
        cold = run(command, home).seconds
        t = medians(
            5,
            mu=lambda: run([*command, "--mu", str(next(mus) / 100)], home),
            nothing=lambda: run(command, home),
            imports=lambda: run([sys.executable, "-c", "import luigi, pandas"], home),
        )
    report(f"{label}: only μ changed / cold", t["mu"], cold, target)
    report(f"{label}: nothing to do / import luigi, pandas", t["nothing"], t["imports"], "<= 2")


def main() -> None:
    _measure([], "default models", "<= 0.05")
    _measure(["--models", "acvt"], "acvt alone", "<= 0.05")
