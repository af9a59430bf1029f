"""What `check` gains from the larger entailment model, and what that costs, on a fixed sample of each test set."""

import random
import time
from statistics import fmean

import numpy as np

import treesim
from benchmarks.harness import labelled_pairs, report
from treesim.datasets import catalogue
from treesim.evaluation.metrics import measure
from treesim.profiles import DEFAULT_NLI

_LARGER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_PAIRS_OF_A_SET = 280


def main() -> None:
    models = [treesim.load(nli=name, cache=False) for name in (_LARGER, DEFAULT_NLI)]
    for model in models:
        model.check("One.", "Two.")  # fetches, exports and compiles
    seconds = [0.0, 0.0]
    for suite in ("meaning", "revisions", "everyday-test"):
        aucs: list[list[float]] = [[], []]
        for name in catalogue.members(suite):
            pairs = random.Random(0).sample(labelled_pairs(name), _PAIRS_OF_A_SET)
            gold = np.array([pair.gold for pair in pairs])
            for place, model in enumerate(models):
                started = time.process_time()
                verdicts = model.check([pair.a for pair in pairs], [pair.b for pair in pairs])
                seconds[place] += time.process_time() - started
                aucs[place].append(measure("roc_auc", np.array([verdict.probability for verdict in verdicts]), gold))
        report(f"{suite}: mean ROC AUC with the larger model / the default", fmean(aucs[0]), fmean(aucs[1]), "", "")
    report("CPU time of check with the larger model / the default", seconds[0], seconds[1], "")
