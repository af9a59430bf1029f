"""A warm `lookup` among 100,000 entries, against another installation whose Python `TREESIM_BASELINE` names.

The first questions of `qqp-test`'s 2,000 pairs are stored, and some of the second ones asked. `lookup_timer.py` says
how the index is filled up. The two installations take turns, each on one core, and their processor times are compared.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median

from benchmarks.harness import pairs_of, report

_TARGETS = {"default": "<= 2", "fast": "<= 0.8"}
_WARMING, _TIMED = 5, 60  # queries


class Timer(subprocess.Popen[str]):
    def __init__(self, python: str, folder: Path, model: str) -> None:
        command = [python, "-P", str(Path(__file__).with_name("lookup_timer.py")), str(folder), model]
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.seconds(list(dict.fromkeys(pairs_of("qqp-test")[0])))

    def seconds(self, request: str | list[str]) -> float:
        assert self.stdin and self.stdout
        print(json.dumps(request), file=self.stdin, flush=True)
        return float(self.stdout.readline())


def compare(model: str, baseline: str, home: Path) -> None:
    queries = pairs_of("qqp-test")[1][: _WARMING + _TIMED]
    with ExitStack() as stack:
        ours = stack.enter_context(Timer(sys.executable, home / f"{model}-ours", model))
        theirs = stack.enter_context(Timer(baseline, home / f"{model}-baseline", model))
        new, old = zip(*[(ours.seconds(query), theirs.seconds(query)) for query in queries][_WARMING:])
        repeated = list(map(ours.seconds, queries[_WARMING:]))
    report(f"{model}: a lookup / the baseline's, mean", mean(new), mean(old), _TARGETS[model])
    report(f"{model}: the same, median", median(new), median(old), "")
    report(f"{model}: a repeated query / a new one, mean", mean(repeated), mean(new), "")


def main() -> None:
    if not (baseline := os.environ.get("TREESIM_BASELINE")):
        print("lookup: set TREESIM_BASELINE to the Python of an installation of version 0.2.")
        return
    for model in _TARGETS:
        with tempfile.TemporaryDirectory() as home:
            compare(model, baseline, Path(home))
