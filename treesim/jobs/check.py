"""Verdicts for pairs of texts."""

from collections.abc import Iterator, Sequence
from functools import partial

from treesim.analysis.shards import each_shard
from treesim.analysis.toolkit import Toolkit
from treesim.config.judges import card_of, profile_of
from treesim.jobs.cautions import grammar_note
from treesim.jobs.routing import by_language, picked
from treesim.jobs.score import explain_with
from treesim.kernels.shard import Shard
from treesim.meaning.comparison import AlignedPair
from treesim.meaning.decide import decide
from treesim.meaning.evidence import Evidence
from treesim.meaning.mentions import judged_texts
from treesim.meaning.pair_evidence import compare
from treesim.meaning.reasons.differences import Written, find_differences, whole
from treesim.parsing.parse import Text, checked, plain
from treesim.parsing.reading import Reading
from treesim.results.verdict import SAME, Difference, Verdict


def check_pairs(tools: Toolkit, a: Sequence[Text], b: Sequence[Text], job: str = "check") -> list[Verdict]:
    """Of texts as the user gave them, to which the differences' offsets refer. `job` chooses rules and profile."""

    def checked_with(toolkit: Toolkit, rows: list[int]) -> list[Verdict]:
        return _check_with(toolkit, picked(a, rows), picked(b, rows), job)

    return by_language(tools, list(zip(a, b)), checked_with, network="judge")


def serves(tools: Toolkit, stored: Sequence[Text], queries: Sequence[Text]) -> list[Verdict]:
    """Whether the answer to each stored question serves its query. A verdict's `a` is the query."""
    return check_pairs(tools, queries, stored, "lookup")


def _check_with(tools: Toolkit, a: Sequence[Text], b: Sequence[Text], job: str) -> list[Verdict]:
    tools.require_verdicts()
    profile, verdicts = profile_of(tools.settings, job), []
    for x, y, evidence in zip(a, b, gather_evidence(tools, a, b, job)):
        decision = decide(evidence, profile)
        reasons = list if decision.label == SAME else partial(differences_of, plain(x), plain(y), evidence, job)
        explain = partial(explain_with, tools, checked(x, "a"), checked(y, "b"))
        assert evidence.comparison
        texts = evidence.comparison.a, evidence.comparison.b
        languages = texts[0].language.code, texts[1].language.code
        verdicts.append(Verdict(*decision, plain(x), plain(y), reasons, explain, languages, grammar_note(texts)))
    return verdicts


def gather_evidence(tools: Toolkit, a: Sequence[Text], b: Sequence[Text], job: str = "check") -> Iterator[Evidence]:
    settings, workers = tools.settings, tools.workers
    task = card_of(settings).task_for(job)

    def compared(shard: Shard, readings: list[Reading]) -> list[Evidence]:
        opinions = tools.judge().opinions(workers.call(judged_texts, readings, shard.places, settings), task)
        return workers.call(compare, shard, readings, opinions, job, settings, workers.within_call)

    ready_a, ready_b = ([checked(text, "a text") for text in side] for side in (a, b))
    return (evidence for shard in each_shard(tools, compared, ready_a, ready_b, "judge") for evidence in shard)


def differences_of(a: str, b: str, evidence: Evidence, job: str = "check") -> list[Difference]:
    pair = evidence.comparison
    assert isinstance(pair, AlignedPair)
    if not (pair.a.text and pair.b.text):
        return [whole(a, b, "a text is empty")]
    # To the multilingual encoder, a text and its denial can be far apart.
    is_denied = pair.is_translation and bool(pair.a.negations) != bool(pair.b.negations)
    if not (evidence.relation or is_denied) and min(pair.a.word_count, pair.b.word_count) > 1:
        return [whole(a, b, "the texts are unrelated")]
    written = Written.of(a, pair.a), Written.of(b, pair.b)
    # Whoever reviews a document wants each edit of a changed sentence, and not only the harmful ones.
    return find_differences(*written, pair, evidence.findings, lists_all=job == "diff")
