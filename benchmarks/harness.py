"""The data, timing and printing that the benchmarks share."""

import json
import os
import random
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil

from treesim.config import environment
from treesim.datasets import catalogue
from treesim.datasets.benchmarks import read_benchmark
from treesim.datasets.pairs import Pair
from treesim.download import download
from treesim.languages.spelling import tidy
from treesim.parsing.parse import plain

TREESIM = str(Path(sys.executable).with_name("treesim"))
LUIGI = [str(Path(sys.executable).with_name("luigi")), "--module", "pipeline"]


def files_of(name: str) -> list[Path]:
    """A data set's pinned files, fetched into the cache."""
    paths = [environment.cache() / "downloads" / file for file in catalogue.entry(name)["files"]]
    for file, path in zip(catalogue.entry(name)["files"], paths):
        if not path.exists():
            download(catalogue.remote_file(file), path)
    return paths


def labelled_pairs(suite: str) -> list[Pair]:
    return [pair for name in catalogue.members(suite) for pair in read_benchmark(catalogue.entry(name), files_of(name))]


@cache
def pairs_of(suite: str) -> tuple[list[str], list[str]]:
    pairs = labelled_pairs(suite)
    return [plain(pair.a) for pair in pairs], [plain(pair.b) for pair in pairs]


def demetr(half: int) -> list[dict[str, Any]]:
    """The records with a planted error: the even ones for 0, and for 1 those of `demetr-test`."""
    records = (record for path in files_of("demetr-test") for record in json.loads(path.read_bytes()))
    return [record for record in records if record["pert_check"] and record["id"] % 2 == half]


def quora_questions() -> list[str]:
    """Every distinct one, shuffled."""
    with tarfile.open(files_of("qqp-test")[0]) as archive:
        member = archive.extractfile(archive.getmembers()[0])
        records = json.load(member) if member else []
    questions = sorted({tidy(record[key]) for record in records for key in ("text_a", "text_b")} - {""})
    random.Random(0).shuffle(questions)
    return questions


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


def run(
    command: Sequence[str],
    home: Path | str,
    extra: Mapping[str, str] | None = None,
    watch: bool = False,
    statuses: Sequence[int] = (0,),
) -> Usage:
    started, peak = time.perf_counter(), 0
    variables = {**os.environ, "TREESIM_HOME": str(home), **(extra or {})}
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, env=variables, stdout=log, stderr=log) as process,
    ):
        while watch and process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(peak, sum(member.memory_info().rss for member in [parent, *parent.children(recursive=True)]))
            time.sleep(0.05)
        if process.wait() not in statuses:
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
