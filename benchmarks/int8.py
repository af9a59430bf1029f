"""What 8-bit integers do to the default judge's verdicts."""

import tempfile
from pathlib import Path

import msgspec
import numpy as np

import treesim
from benchmarks.harness import labelled_pairs, report
from treesim.config.judges import card_of, copy_judge
from treesim.evaluation.metrics import measure
from treesim.parsing.parse import plain

_EVERY = 15  # of the pairs, one in so many


def main() -> None:
    pairs = [pair for suite in ("meaning", "revisions") for pair in labelled_pairs(suite)[::_EVERY]]
    a, b, model = [plain(pair.a) for pair in pairs], [plain(pair.b) for pair in pairs], treesim.load()
    with tempfile.TemporaryDirectory() as folder:
        copy_judge(model.settings, Path(folder), msgspec.structs.replace(card_of(model.settings), int8=False))
        exact, rounded = treesim.load(judge=folder).check(a, b), model.check(a, b)
    changed = [(x.label, y.label) for x, y in zip(exact, rounded) if x.label != y.label]
    report("labels that int8 changes / all", len(changed), len(pairs), "<= 0.01", "")
    report("those that become same / all", sum(new == "same" for _, new in changed), len(pairs), "", "")
    report("between same and different / all", sum("unsure" not in both for both in changed), len(pairs), "", "")
    gold = np.array([pair.gold for pair in pairs])
    areas = [measure("roc_auc", np.array([v.probability for v in verdicts]), gold) for verdicts in (rounded, exact)]
    report("ROC AUC of the pairs pooled, with int8 / without", areas[0], areas[1], "", "")
