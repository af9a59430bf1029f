"""Recall against false hits, for a cache."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

FALSE_HIT_LIMITS = (0.01, 0.025, 0.05, 0.1)
PRECISION = 0.95


class Attempt(NamedTuple):
    """A query, and the entry that fits it best."""

    is_answerable: bool
    is_right: bool  # whether that entry serves it
    confidence: float | None  # None if no threshold would make it a hit
    is_hit: bool | None  # None for a method that has no threshold of its own


def lookup_metrics(attempts: Sequence[Attempt]) -> dict[str, float]:
    """Recall is among the queries that have an answer, and false hits are among all."""
    answerable, metrics = sum(attempt.is_answerable for attempt in attempts) or 1, {}
    if any(attempt.is_hit is not None for attempt in attempts):
        hits = [attempt.is_right for attempt in attempts if attempt.is_hit]
        metrics = {"recall": sum(hits) / answerable, "false_hits": hits.count(False) / len(attempts)}
    counts = _at_each_threshold(attempts)
    precise = (right for right, wrong in counts if right >= PRECISION * (right + wrong))
    metrics[f"recall_at_precision_{PRECISION}"] = max(precise) / answerable
    for limit in FALSE_HIT_LIMITS:
        most = max(right for right, wrong in counts if wrong <= limit * len(attempts))
        metrics[f"recall_at_false_hits_{limit}"] = most / answerable
    return metrics


def _at_each_threshold(attempts: Sequence[Attempt]) -> list[tuple[int, int]]:
    """The right and the wrong hits, from none on."""
    ranked = sorted(
        ((each.confidence, each.is_right) for each in attempts if each.confidence is not None), reverse=True
    )
    counts = [(0, 0)]
    for _, equals in groupby(ranked, lambda each: each[0]):
        are_right = [is_right for _, is_right in equals]
        counts.append((counts[-1][0] + sum(are_right), counts[-1][1] + are_right.count(False)))
    return counts
