"""Grades for answers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from treesim.analysis.toolkit import Analyser
from treesim.datasets.dataset import SHARD_PAIRS
from treesim.jobs.check import differences_of
from treesim.kernels.protocol import Scored
from treesim.languages.english.answers import is_refusal, key_words, polarity
from treesim.languages.english.sentences import sentence_spans
from treesim.languages.english.spelling import respell, tidy
from treesim.meaning.differences import Written, conflicts, whole
from treesim.meaning.grading import attempt, grade_probability, is_overruled, is_sentence, likeliest_references
from treesim.meaning.mentions import match_mentions
from treesim.meaning.models import require_roles
from treesim.meaning.overlap import share_found
from treesim.results.grade import Grade
from treesim.results.verdict import Difference

References = Sequence[Sequence[str]]


def grade_shard(analyser: Analyser, answers: Sequence[str], references: References, questions: Sequence[str]) -> Scored:
    """Of tidy texts. Among the parts, `reference` is the place of the one that was used."""
    tried = [
        (row, place)
        for row, (answer, own, question) in enumerate(zip(answers, references, questions))
        for place in likeliest_references(respell(answer), list(map(respell, own)), respell(question))
    ]
    texts = list(dict.fromkeys([*answers, *questions, *(references[row][place] for row, place in tried)]))
    parses = dict(zip(texts, analyser.parse(texts)))
    attempts = [
        attempt(parses[answers[row]], parses[references[row][place]], parses[questions[row]]) for row, place in tried
    ]
    asked = [pair for own in attempts for pair in own.questions]
    odds = dict(zip(asked, analyser.entail(asked, at_once=True)))
    found = [own.concluded(odds) | {"reference": place} for own, (_, place) in zip(attempts, tried)]
    evidence = {name: np.array([own[name] for own in found], dtype=float) for name in found[0]}
    chances, rows = grade_probability(evidence, analyser.settings), np.array([row for row, _ in tried])
    by_chance = np.lexsort((-chances, rows))
    best = by_chance[np.unique(rows[by_chance], return_index=True)[1]]
    return Scored(chances[best][None], {name: values[best] for name, values in evidence.items()})


def grade_answers(
    analyser: Analyser, answers: Sequence[str], references: References, questions: Sequence[str]
) -> list[Grade]:
    require_roles(analyser.settings)
    analyser.judge_model("nli")

    def graded(start: int) -> list[Grade]:
        rows = slice(start, start + SHARD_PAIRS)
        given, own, asked = answers[rows], references[rows], questions[rows]
        chances, evidence = grade_shard(analyser, tidied(given), list(map(tidied, own)), tidied(asked))
        passed = (chances[0] >= analyser.settings.pass_from) & (is_overruled(evidence) == 0)
        used = [choices[int(place)] for choices, place in zip(own, evidence["reference"])]
        return [
            Grade(is_right, chance, reference, answer, partial(_reasons, analyser, reference, answer))
            for is_right, chance, reference, answer in zip(passed.tolist(), chances[0].tolist(), used, given)
        ]

    shards = analyser.workers.each_shard(graded, range(0, len(answers), SHARD_PAIRS), "The answers")
    return [grade for shard in shards for grade in shard]


def tidied(texts: Sequence[str]) -> list[str]:
    return list(map(tidy, texts))


def _reasons(analyser: Analyser, reference: str, answer: str) -> list[Difference]:
    if not tidy(answer):
        return [replace(whole(reference, answer, "the answer is empty"), kind="omitted")]
    wanted, given = map(Written.of, (reference, answer), analyser.parse(tidied([reference, answer])))
    if found := conflicts(wanted, given, match_mentions(wanted.parse, given.parse)):
        return found
    if is_refusal(given.parse.text):
        return [replace(whole(reference, answer, "the answer declines"), kind="omitted")]
    if {polarity(own.parse.text)[0] for own in (wanted, given)} == {True, False}:
        return [replace(whole(reference, answer, "one says yes and the other no"), kind="negation")]
    words = key_words(wanted.parse.text)
    start, end = max(sentence_spans(answer), key=lambda span: share_found(words, key_words(answer[slice(*span)])))
    if is_sentence(wanted.parse):
        found = [own.shifted(0, start) for own in differences_of(analyser, reference, answer[start:end])]
        return [own for own in found if own.kind != "added"] or found  # extra detail is no fault
    if share_found(words, key_words(given.parse.text)) == 1:
        kind, message = "negation", f"the answer mentions {reference}, but does not give it as the answer"
    else:
        kind, message = "omitted", f"the answer does not say {reference}"
    return [Difference(kind, message, reference, answer[start:end], (0, len(reference)), (start, end))]
