"""Judging many pairs with a cross-encoder."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treesim.config.resources import Resource
from treesim.judge.entailment.classifier import Query, judge_batch
from treesim.kernels.leaves import Floats
from treesim.neural.network import by_length
from treesim.storage.sentence_cache import SentenceCache
from treesim.workers.batches import Schedule, cached_batches
from treesim.workers.pool import Workers

TextPair = tuple[str, str]
_PAIRS_PER_CALL = 32
# The log-odds of entailment and contradiction where no model is needed.
_CERTAIN, _NOTHING = (np.array(odds, "<f4").tobytes() for odds in ((20, -20), (-20, -20)))


@dataclass(frozen=True)
class CrossEncoder:
    """A cross-encoder, asked through the sentence cache."""

    model: Resource
    language_code: str
    cache: SentenceCache
    workers: Workers

    def entail(self, pairs: Sequence[TextPair], at_once: bool = False) -> Floats:
        """For each respelt premise and hypothesis, the log-odds of entailment and of contradiction."""
        joint = "\0\0" if at_once else "\0"
        items = {f"{a}{joint}{b}": Query(a, b, at_once, self.language_code) for a, b in pairs if a and b and a != b}
        queries = list(items.values())

        def schedule(missing: list[int]) -> Schedule:
            size = min(_PAIRS_PER_CALL, math.ceil(len(missing) / self.workers.count))
            return by_length(self.model, missing, lambda index: queries[index][:2], size, self.workers)

        values = cached_batches("Entail", judge_batch, self.model, items, self.cache, schedule)
        found = (values.get(f"{a}{joint}{b}") or (_CERTAIN if a and b else _NOTHING) for a, b in pairs)
        odds: Floats = np.frombuffer(b"".join(found), "<f4").reshape(-1, 2).astype(float)
        return odds

    def both_ways(self, pairs: Sequence[TextPair]) -> Floats:
        """Pair × (a to b, b to a) × (entailment, contradiction)."""
        return self.entail([way for a, b in pairs for way in ((a, b), (b, a))]).reshape(-1, 2, 2)
