"""Verdicts on the papers' claims, from the paired bootstrap."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from treesim.evaluation.published import quoted
from treesim.evaluation.results import Result, Results

HOLDS, FAILS, TOO_CLOSE, NOT_RUN = "holds", "does not hold", "too close to tell", "not run"


@dataclass(frozen=True)
class Comparison:
    model: str
    rival: str
    dataset: str
    difference: Result
    verdict: str


@dataclass(frozen=True)
class Verdict:
    claim: str
    source: str
    verdict: str
    comparisons: list[Comparison]
    missing: list[str]


def judge_difference(difference: Result, margin: float = 0.0) -> str:
    """Whether the difference is above `-margin` throughout its 95% interval, nowhere in it, or in part."""
    low, high = difference.interval
    return HOLDS if low > -margin else FAILS if high < -margin else TOO_CLOSE


def judge(claim: Mapping[str, Any], source: str, results: Results) -> Verdict:
    """A claim says that each of `models` beats each of `rivals`, or falls short by less than `margin`.

    A rival written `table: method` is a quoted score. One failed comparison refutes the claim, and it
    holds only if all were run and hold.
    """
    dataset, comparisons, missing = claim.get("datasets", "sts19"), [], []
    for model in claim["models"]:
        for rival in claim["rivals"]:
            ours = results.get(model, dataset)
            theirs = _quoted(rival, dataset, ours) if ours and ": " in rival else results.get(rival, dataset)
            if ours and theirs:
                difference = ours.minus(theirs)
                verdict = judge_difference(difference, claim.get("margin", 0.0))
                comparisons.append(Comparison(model, rival, dataset, difference, verdict))
            else:
                missing.append(rival if ours else model)
    found = {comparison.verdict for comparison in comparisons}
    verdict = FAILS if FAILS in found else NOT_RUN if missing else TOO_CLOSE if TOO_CLOSE in found else HOLDS
    return Verdict(claim["text"], source, verdict, comparisons, list(dict.fromkeys(missing)))


def _quoted(rival: str, dataset: str, ours: Result) -> Result:
    table, method = rival.split(": ")
    value = quoted(table, method, dataset)
    assert value is not None, f"{rival} does not cover {dataset}"
    return replace(ours, metrics={ours.main: value}, replicates=ours.replicates * 0 + value)
