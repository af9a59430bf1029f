"""A model's thresholds from a user's labels."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from treesim.analysis.toolkit import Toolkit
from treesim.config.settings import OPTIONS, Settings
from treesim.evaluation.calibration import Calibration, calibrate, verdict_thresholds
from treesim.evaluation.metrics import Floats

_THRESHOLD = {"check": "same_from", "grade": "pass_from", "verify": "supported_from"}


class Result(Protocol):
    """A verdict, a grade or an answer's support. It is true if it is a yes."""

    @property
    def probability(self) -> float: ...


def chances_of(tools: Toolkit, job: str, run: Callable[[], Sequence[Result]]) -> Floats:
    """Each row's probability, or 0 if an exact check objects to it, since then no threshold lets it pass."""
    settings, name = tools.settings, _THRESHOLD[job]
    tools.settings = settings.changed(**{name: OPTIONS[name].low})
    try:
        return np.array([result.probability if result else 0.0 for result in run()])
    finally:
        tools.settings = settings


def threshold_of(settings: Settings, job: str) -> float:
    return float(getattr(settings, _THRESHOLD[job]))


def calibrated(
    settings: Settings, job: str, chances: Floats, truth: Floats, precision: float
) -> tuple[Calibration, Settings]:
    """The settings are as they were unless the calibration says that it is `applied`."""
    found = calibrate(chances, truth, precision)
    if found.threshold is None:
        return found, settings
    if job != "check":
        return found, settings.changed(**{_THRESHOLD[job]: found.threshold})
    return found, settings.changed(**verdict_thresholds(chances, truth, precision, settings.different_below))
