"""Verdicts for pairs of texts."""

from collections.abc import Sequence
from functools import partial

from treesim.analysis.toolkit import Analyser
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import Scored
from treesim.kernels.shard import Shard
from treesim.meaning.differences import Written, find_differences, whole
from treesim.meaning.evidence import gather_evidence, is_related, probability
from treesim.meaning.models import require_roles
from treesim.parsing.parse import Parse, Text, checked, plain
from treesim.results.verdict import DIFFERENT, SAME, UNSURE, Difference, Verdict
from treesim.settings import Settings


def check_shard(shard: Shard, parses: Sequence[Parse], settings: Settings, jobs: int) -> Scored:
    evidence = gather_evidence(shard.pairs(), parses, settings, jobs)
    return Scored(probability(evidence, settings)[None], evidence)


def check_pairs(analyser: Analyser, a: Sequence[Text], b: Sequence[Text]) -> list[Verdict]:
    """Of texts as the user gave them, to which the differences' offsets refer."""
    settings, workers = analyser.settings, analyser.workers
    require_roles(settings)
    analyser.judge_model("nli")  # without it, fail even where the texts are identical

    def judge(shard: Shard, parses: list[Parse]) -> list[tuple[float, bool, bool, Floats]]:
        assert shard.judged is not None
        scores, evidence = workers.call(check_shard, shard, parses, settings, workers.within_call)
        return list(zip(scores[0].tolist(), evidence["conflict"] > 0, is_related(evidence) > 0, shard.judged))

    ready_a, ready_b = ([checked(text, "a text") for text in side] for side in (a, b))
    judged = (row for rows in analyser.each_shard(judge, ready_a, ready_b, "nli") for row in rows)
    verdicts = []
    for x, y, (chance, conflict, related, odds) in zip(a, b, judged):
        same_from, different_below = settings.thresholds("check")
        label = (
            SAME
            if chance >= same_from and not conflict
            else DIFFERENT
            if conflict or chance < different_below
            else UNSURE
        )
        relation = "equivalent" if label == SAME else _relation(odds, conflict, label) if related else "other"
        reasons = partial(differences_of, analyser, x, y, related)
        explain = partial(analyser.explain, checked(x, "a"), checked(y, "b"))
        verdicts.append(Verdict(label, chance, relation, plain(x), plain(y), reasons, explain))
    return verdicts


def _relation(odds: Floats, conflict: bool, label: str) -> str:
    (a_entails, b_entails), contradiction = odds[:, 0] > 0, odds[:, 1].mean()
    if a_entails != b_entails and not conflict:
        return "omits" if a_entails else "adds"
    if conflict or contradiction > 0:
        return "contradicts"
    return "equivalent" if a_entails and label == UNSURE else "other"


def differences_of(analyser: Analyser, a: Text, b: Text, related: bool = True) -> list[Difference]:
    ready = [checked(a, "a"), checked(b, "b")]
    if not all(map(plain, ready)):
        return [whole(plain(a), plain(b), "a text is empty")]
    if not related and min(len(plain(text).split()) for text in ready) > 1:
        return [whole(plain(a), plain(b), "the texts are unrelated")]

    def found(shard: Shard, parses: list[Parse]) -> list[Difference]:
        first, second = (Written.of(plain(text), parses[place]) for text, place in zip((a, b), shard.places[0]))
        return find_differences(first, second, shard.pairs(), analyser.settings, analyser.entail)

    return next(analyser.each_shard(found, ready[:1], ready[1:], ""))
