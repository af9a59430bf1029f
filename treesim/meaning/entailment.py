"""Judging many pairs with a cross-encoder."""

import math
from collections.abc import Sequence

import numpy as np

from treesim.config.resources import Resource
from treesim.kernels.leaves import Floats, Integers
from treesim.meaning.classifier import judge_batch, load_classifier
from treesim.meaning.mentions import spelt_alike
from treesim.parsing.parse import Parse
from treesim.settings import Settings
from treesim.storage.sentence_cache import SentenceCache
from treesim.workers.batches import Schedule, cached_batches
from treesim.workers.pool import Workers

_PAIRS_PER_CALL = 32
# The log-odds of entailment and contradiction where no model is needed.
_CERTAIN, _NOTHING = (np.array(odds, "<f4").tobytes() for odds in ((20, -20), (-20, -20)))


def entail(
    pairs: Sequence[tuple[str, str]], model: Resource, cache: SentenceCache, workers: Workers, at_once: bool = False
) -> Floats:
    """For each respelt premise and hypothesis, the log-odds of entailment and of contradiction."""
    joint = "\0\0" if at_once else "\0"
    items = {f"{a}{joint}{b}": (a, b, at_once) for a, b in pairs if a and b and a != b}

    def schedule(missing: list[int]) -> Schedule:
        if workers.cluster:
            return Schedule(missing, 0, workers)
        loaded, asked = load_classifier(model), list(items.values())
        order = sorted(missing, key=lambda index: len(loaded.tokenizer.encode(*asked[index][:2])))
        if loaded.uses_torch:  # which has threads of its own
            return Schedule(order, 32 * _PAIRS_PER_CALL, Workers(1))
        return Schedule(order, min(_PAIRS_PER_CALL, math.ceil(len(order) / workers.count)), workers)

    values = cached_batches("Entail", judge_batch, model, items, cache, schedule)
    found = (values.get(f"{a}{joint}{b}") or (_CERTAIN if a and b else _NOTHING) for a, b in pairs)
    odds: Floats = np.frombuffer(b"".join(found), "<f4").reshape(-1, 2).astype(float)
    return odds


def entail_both_ways(
    pairs: Sequence[tuple[str, str]], model: Resource, cache: SentenceCache, workers: Workers
) -> Floats:
    """Pair × (a to b, b to a) × (entailment, contradiction)."""
    return entail([way for a, b in pairs for way in ((a, b), (b, a))], model, cache, workers).reshape(-1, 2, 2)


def judged_texts(parses: Sequence[Parse], places: Integers, settings: Settings) -> list[tuple[str, str]]:
    """Each pair as the cross-encoder reads it. The baselines get no help with quantities."""
    if settings.kernel_entry.has_penalties:
        return [spelt_alike(parses[s], parses[t]) for s, t in places]
    return [(parses[s].text, parses[t].text) for s, t in places]
