"""The entry point of `luigi --module pipeline …`: the goal tasks, and Luigi's defaults."""

from pipeline.daily import DailyEvaluation
from pipeline.defaults import apply_defaults
from pipeline.evaluate_all import EvaluateAll
from pipeline.reproduce import Reproduce
from pipeline.train import Train
from pipeline.tune import Tune

__all__ = ["DailyEvaluation", "EvaluateAll", "Reproduce", "Train", "Tune"]

apply_defaults()
