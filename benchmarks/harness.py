"""The data, timing and printing that the benchmarks share."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from treesim.config.dataset import Dataset
from treesim.datasets import catalogue
from treesim_tasks.planning.planner import Planner
from treesim_tasks.read_pairs import ReadPairs
from treesim_tasks.stage import Site

LUIGI = [str(Path(sys.executable).with_name("luigi")), "--module", "pipeline"]


@cache
def pairs_of(suite: str) -> tuple[list[str], list[str]]:
    with tempfile.TemporaryDirectory() as home:
        datasets = [Dataset(name) for name in catalogue.members(suite)]
        if reason := Planner(Site(home)).obstacle(datasets):
            sys.exit(reason)
        pairs = [pair for own in datasets for pair in ReadPairs(site=Site(home), dataset=own).every_pair()]
    return [a for a, _ in pairs], [b for _, b in pairs]


def medians(rounds: int, **contenders: Callable[[], object]) -> dict[str, float]:
    """Seconds for each. They take turns, so that a busy spell of the machine hits them alike."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            started = time.perf_counter()
            contender()
            times[name].append(time.perf_counter() - started)
    return {name: median(values) for name, values in times.items()}


class Usage(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the process and its children together


def run(command: Sequence[str], home: Path | str, extra: Mapping[str, str] | None = None, watch: bool = False) -> Usage:
    started, peak = time.perf_counter(), 0
    environment = {**os.environ, "TREESIM_HOME": str(home), **(extra or {})}
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process,
    ):
        while watch and process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(peak, sum(member.memory_info().rss for member in [parent, *parent.children(recursive=True)]))
            time.sleep(0.2)
        if process.wait():
            log.seek(0)
            sys.exit(log.read())
    return Usage(time.perf_counter() - started, peak / 1e6)


def report(what: str, ours: float, against: float, target: str, unit: str = "s") -> None:
    """`target` reads like "<= 1.5", or is empty for a figure given only for context."""
    ratio, verdict = ours / against, ""
    if target:
        sign, bound = target.split()
        met = ratio <= float(bound) if sign == "<=" else ratio >= float(bound)
        verdict = f"target {target}: {'met' if met else 'MISSED'}"
    print(f"{what:<62}{ours:9.4g} /{against:9.4g} {unit:<3}= {ratio:7.3f}  {verdict}", flush=True)
