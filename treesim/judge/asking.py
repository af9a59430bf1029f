"""Asking a judge about many pairs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from treesim.config.judges import read_card
from treesim.config.resources import Resource
from treesim.judge.entailment.cross_encoder import CrossEncoder
from treesim.judge.opinions import Opinion, Question, judge_batch
from treesim.judge.parts import TextPair
from treesim.kernels.leaves import Floats
from treesim.neural.network import by_length
from treesim.storage.sentence_cache import SentenceCache
from treesim.workers.batches import Schedule, cached_batches
from treesim.workers.pool import Workers

_PAIRS_PER_CALL = 16
_SURE = 8.0  # log-odds, where no network is needed


@dataclass(frozen=True)
class Judge:
    """An entailment model with its adapter, if it has one, asked through the sentence cache."""

    model: Resource
    language_code: str
    cache: SentenceCache
    workers: Workers

    def opinions(self, pairs: Sequence[TextPair], task: str = "same") -> list[Opinion]:
        """Of respelt texts. For `same` a pair is always asked in one order, so that the answer is symmetric."""
        is_turned = [task == "same" and a > b for a, b in pairs]
        ordered = [(b, a) if turned else (a, b) for (a, b), turned in zip(pairs, is_turned)]
        asked = list(dict.fromkeys((a, b) for a, b in ordered if a and b and a != b))
        found = dict(zip(asked, self._learnt(asked, task) if self.model.adapter else self._entailed(asked)))
        opinions = [found.get(pair) or Opinion(_SURE if all(pair) else -_SURE, "other") for pair in ordered]
        return [opinion.turned() if turned else opinion for opinion, turned in zip(opinions, is_turned)]

    def has_learnt(self, task: str) -> bool:
        return bool(self.model.adapter) and task in read_card(self.model.adapter).joins

    def one_way(self, pairs: Sequence[TextPair], task: str) -> list[Opinion]:
        """For a task that the judge has not learnt, its base says whether the second text follows from the first."""
        if self.has_learnt(task):
            return self.opinions(pairs, task)
        base = CrossEncoder(
            replace(self.model, adapter="", adapter_hash=""), self.language_code, self.cache, self.workers
        )
        odds = base.entail(pairs, at_once=True).tolist()
        return [Opinion(entails, "contradicts" if contradicts > 0 else "other") for entails, contradicts in odds]

    def odds(self, pairs: Sequence[TextPair], task: str) -> list[float]:
        return [opinion.odds for opinion in self.one_way(pairs, task)]

    def _learnt(self, pairs: Sequence[TextPair], task: str) -> list[Opinion]:
        items = {f"{task}\0{a}\0{b}": Question(a, b, task, self.language_code) for a, b in pairs}

        def schedule(missing: list[int]) -> Schedule:
            size = min(_PAIRS_PER_CALL, math.ceil(len(missing) / self.workers.count))
            return by_length(self.model, missing, pairs.__getitem__, size, self.workers)

        values = cached_batches("Judge", judge_batch, self.model, items, self.cache, schedule)
        return [msgspec.json.decode(values[key], type=Opinion) for key in items]

    def _entailed(self, pairs: Sequence[TextPair]) -> list[Opinion]:
        nli = CrossEncoder(self.model, self.language_code, self.cache, self.workers)
        return list(map(_of_entailment, nli.both_ways(pairs)))


def _of_entailment(odds: Floats) -> Opinion:
    """Two texts mean the same if each follows from the other."""
    (forward, backward), contradiction = odds[:, 0], odds[:, 1].mean()
    if (forward > 0) != (backward > 0):
        relation = "omits" if forward > 0 else "adds"
    else:
        relation = "contradicts" if contradiction > 0 else "other"
    return Opinion(float(min(forward, backward)), relation)
