"""`train` and `calibrate` on 500 pairs of `mrpc-dev`, measured on `mrpc-test`."""

import random
import time

import numpy as np

import treesim
from benchmarks.harness import labelled_pairs, report

_PAIRS, _PRECISION = 500, 0.9


def main() -> None:
    own, tested = random.Random(0).sample(labelled_pairs("mrpc-dev"), _PAIRS), labelled_pairs("mrpc-test")
    truth = np.array([pair.gold for pair in tested])
    for method in ("calibrate", "train"):
        model, started = treesim.load(), (time.perf_counter(), time.process_time())
        print(getattr(model, method)(*zip(*(pair[:3] for pair in own)), precision=_PRECISION))
        seconds, of_cpu = time.perf_counter() - started[0], time.process_time() - started[1]
        report(f"{method}: time / ten minutes", seconds, 600, "<= 1")
        report(f"{method}: CPU time / ten minutes of two cores", of_cpu, 1200, "")
        accepted = np.array(list(map(bool, model.check([pair.a for pair in tested], [pair.b for pair in tested]))))
        right = truth[accepted].sum()
        report(f"{method}: precision on the test half", right, max(accepted.sum(), 1), f">= {_PRECISION}", "")
        report(f"{method}: recall", right, truth.sum(), ">= 0.5" if method == "train" else "", "")
