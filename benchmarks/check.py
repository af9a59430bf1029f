"""The processor time of a warm `check` on one core.

It is set against sentence-transformers, and against another installation whose Python `TREESIM_BASELINE` names.
"""

import json
import os
import subprocess
import sys

from benchmarks.harness import pairs_of, report
from treesim.config.presets import load_settings
from treesim.judge.networks import fetch_cross_encoder

_EVERY = 40  # of the pairs of `meaning`, one in so many
_TARGETS = {"default": "<= 1.2", "fast": "<= 0.55"}
_TIMED = """import json, sys, time
{setup}
a, b = json.load(sys.stdin)
run(a[::20], b[::20])  # to warm up
del a[::20], b[::20]
started = time.process_time()
run(a, b)
print(time.process_time() - started)"""
_OURS = "import treesim; run = treesim.load(sys.argv[1], jobs=1, cache=False).check"
_THEIRS = """import sentence_transformers
model = sentence_transformers.CrossEncoder(sys.argv[1], device="cpu")
run = lambda a, b: model.predict(sorted([*zip(a, b), *zip(b, a)], key=lambda pair: len(pair[0]) + len(pair[1])))"""


def main() -> None:
    texts = json.dumps([side[::_EVERY] for side in pairs_of("meaning")])

    def seconds(python: str, setup: str, model: str) -> float:
        command = [python, "-P", "-c", _TIMED.format(setup=setup), model]
        return float(
            subprocess.check_output(command, input=texts, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
        )

    theirs = seconds(sys.executable, _THEIRS, fetch_cross_encoder(load_settings("default"), "nli").location)
    for model, target in _TARGETS.items():
        ours = seconds(sys.executable, _OURS, model)
        report(f"{model}: check / the small NLI model both ways in sentence-transformers", ours, theirs, "")
        if baseline := os.environ.get("TREESIM_BASELINE"):
            report(f"{model}: check / the baseline's", ours, seconds(baseline, _OURS, model), target)
