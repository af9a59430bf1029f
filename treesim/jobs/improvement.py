"""Whether training made a model better."""

from treesim.evaluation.calibration import Calibration
from treesim.evaluation.metrics import Floats, measure
from treesim.results.training import Figures, Training


def figures_of(chances: Floats, truth: Floats, threshold: float) -> Figures:
    accepted = truth[chances >= threshold]
    precision = float(accepted.mean()) if len(accepted) else None
    return Figures(measure("roc_auc", chances, truth), precision, float(accepted.sum() / max(truth.sum(), 1)))


def compared(before: Figures, found: Calibration, chances: Floats, truth: Floats) -> Training:
    """`found` is the calibration of these held-out chances."""
    if found.recall is None:
        return Training(False, found.message, before)
    after = Figures(measure("roc_auc", chances, truth), found.precision, found.recall)
    # Where both rank alike, the new threshold may still be worth having.
    is_more_useful = after.recall > before.recall or (after.precision or 0) > (before.precision or 0)
    if after.roc_auc > before.roc_auc or (after.roc_auc == before.roc_auc and is_more_useful):
        return Training(True, found.message, before, after)
    advice = "It got no better, so the model is unchanged. Label more rows, or set its thresholds with `calibrate`."
    return Training(False, advice, before, after)
