"""What the adapter adds to its entailment model, on a fixed sample of each test set."""

import random
from statistics import fmean

import numpy as np

import treesim
from benchmarks.harness import labelled_pairs, report
from treesim.config.judges import read_card
from treesim.datasets import catalogue
from treesim.evaluation.metrics import measure
from treesim.jobs.check import gather_evidence

_PAIRS_OF_A_SET = 150


def main() -> None:
    models = [treesim.load(), treesim.load(nli=read_card("default").base, judge="none", int8=True)]
    for suite in ("meaning", "revisions", "everyday-test"):
        areas: list[list[float]] = [[], []]
        for name in catalogue.members(suite):
            pairs = random.Random(0).sample(labelled_pairs(name), _PAIRS_OF_A_SET)
            gold = np.array([pair.gold for pair in pairs])
            for found, model in zip(areas, models):
                cases = gather_evidence(model.tools, [pair.a for pair in pairs], [pair.b for pair in pairs])
                found.append(measure("roc_auc", np.array([case.measures["judge"] for case in cases]), gold))
        report(f"{suite}: mean ROC AUC with the adapter / both ways without", fmean(areas[0]), fmean(areas[1]), "", "")
