"""What the aligned scorer measures in a pair, and the score that it makes of that."""

from collections.abc import Iterator
from pkgutil import resolve_name

import numpy as np

from treesim.config.registry import PENALTIES
from treesim.config.settings import Settings
from treesim.kernels.aligned.alignment import Alignment, Tables, side_of, unaligned
from treesim.kernels.aligned.displacement import find_displaced
from treesim.kernels.aligned.matching import match, self_kernels
from treesim.kernels.aligned.penalties import Finding
from treesim.kernels.corpus import Pairs, self_pairs
from treesim.kernels.leaves import Flags, Floats, Integers
from treesim.kernels.protocol import Parts
from treesim.kernels.threads import fan_out

# Pairs are aligned in runs of this many words, which bounds memory.
_WORDS_PER_RUN = 1 << 16
_NAMES = ("soft_cosine", "best_match", "verbatim", *(penalty.name for penalty in PENALTIES))


def align(pairs: Pairs, settings: Settings) -> tuple[Alignment, Tables]:
    found, tables = unaligned(pairs, settings)
    match(found, settings.min_match, tables)
    find_displaced(found)
    return found, tables


def findings(found: Alignment) -> dict[str, Finding]:
    results = {}
    for penalty in PENALTIES:
        results[penalty.name] = Finding(*(np.zeros(len(column)) for column in (found.kernel, found.a.row, found.b.row)))
        resolve_name(penalty.function)(found, results[penalty.name])
    return results


def is_flipped(pairs: Pairs) -> Flags:
    """Ties in the alignment are broken by position, so a fixed order of the texts makes the score symmetric."""
    return np.greater(pairs.a.forest.fingerprint[pairs.left], pairs.b.forest.fingerprint[pairs.right])


def aligned_parts(pairs: Pairs, settings: Settings, jobs: int = 1) -> Parts:
    """Two measures of shared content, and the severity of each penalty. Fitting the penalties needs only these."""
    selves, left, right = self_pairs(pairs)

    def measure(chunk: Pairs, mirrored: bool) -> Floats:
        return _self_kernels(chunk, settings) if mirrored else _measure(chunk, settings)

    *self_values, table = fan_out(measure, [*((group, True) for group in selves), (pairs, False)], jobs, cost=8)
    roots, parts = np.sqrt(np.concatenate(self_values)), dict(zip(_NAMES, table.T))
    norms = roots[left] * roots[right]
    parts["soft_cosine"] = np.minimum(parts["soft_cosine"] / np.where(norms > 0, norms, 1), 1)
    if pairs.judged is not None:
        parts["entailment"] = np.where(pairs.are_identical(), np.inf, (pairs.judged @ [1, -1]).mean(axis=1))
    return parts


def _measure(pairs: Pairs, settings: Settings) -> Floats:
    """A column for each of `_NAMES`. The soft cosine is not yet normalised."""
    table = np.zeros((len(pairs.left), len(_NAMES)))
    for run, chosen, _ in ordered_runs(pairs):
        found, _tables = align(chosen, settings)
        parts = {name: finding.severity for name, finding in findings(found).items()}
        parts.update(soft_cosine=found.kernel, best_match=found.best_match, verbatim=found.verbatim)
        table[run] = np.column_stack([parts[name] for name in _NAMES])
    return table


def ordered_runs(pairs: Pairs) -> Iterator[tuple[Integers, Pairs, bool]]:
    """Runs of the pairs that have words: their rows, themselves in the fixed order, and whether that is flipped."""
    flipped, words = is_flipped(pairs), pairs.a.sizes(pairs.left) + pairs.b.sizes(pairs.right)
    for ordered, flips in ((pairs, False), (pairs.flipped(), True)):
        for run in _in_runs(np.flatnonzero((flipped == flips) & pairs.have_words()), words):
            yield run, ordered.chosen(run), flips


def _in_runs(rows: Integers, words: Integers) -> list[Integers]:
    run = np.cumsum(words[rows]) // _WORDS_PER_RUN
    return np.split(rows, np.flatnonzero(np.diff(run)) + 1) if len(rows) else []


def _self_kernels(selves: Pairs, settings: Settings) -> Floats:
    out, cells = np.empty(len(selves.left)), np.empty(selves.a.sizes(selves.left).max(initial=0) ** 2)
    self_kernels(side_of(selves.a, selves.left, settings), cells, out)
    return out


def exponents(parts: Parts, settings: Settings) -> dict[str, Floats]:
    return {penalty.name: getattr(settings, penalty.setting) * parts[penalty.name] for penalty in PENALTIES}


def shared_content(parts: Parts, settings: Settings) -> Floats:
    shared: Floats = (1 - settings.best_match) * parts["soft_cosine"] + settings.best_match * parts["best_match"]
    return shared


def combine(parts: Parts, settings: Settings) -> Floats:
    scores = tree_score(parts, settings)
    if not settings.entailment:
        return scores
    support = np.clip((1 + parts["entailment"] / settings.entailment_scale) / 2, 0, 1)
    joined: Floats = scores * (1 - settings.entailment * (1 - support))
    return joined


def tree_score(parts: Parts, settings: Settings) -> Floats:
    # Rounding takes off the last bits' noise, so that identical texts score exactly 1.
    scores: Floats = np.round(shared_content(parts, settings) * np.exp(-sum(exponents(parts, settings).values())), 14)
    return scores
