"""The evidence on answers: the exact checks, and the judge's odds that each is right."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from treesim.config.rules import FIELD_RULE
from treesim.config.settings import Settings
from treesim.judge.asking import Judge
from treesim.judge.parts import TextPair
from treesim.languages import language_named
from treesim.languages.spelling import tidy
from treesim.meaning.comparison import Edit
from treesim.meaning.evidence import SETTLED, Evidence, Finding, apply_rules
from treesim.meaning.grade.candidate import Candidate
from treesim.meaning.grade.fields import Fields, compare_fields
from treesim.meaning.grade.overlap import likeliest_references
from treesim.meaning.grade.visible import visible, without_latex, without_reasoning
from treesim.parsing.reading import Reading

Read = Callable[[list[str]], list[Reading]]
_SURE = 8.0  # log-odds, where the judge is not asked
_CLEARLY_RIGHT = 2.0  # log-odds, from which no further reference is tried


class Weighed(NamedTuple):
    place: int  # of the reference
    evidence: Evidence
    fields: Fields | None  # if that is JSON
    # The answer, or each of its reworded fields; and what the judge was asked, with its log-odds.
    candidates: list[Candidate]
    odds: dict[TextPair, float]

    @property
    def merit(self) -> tuple[bool, float]:
        return not self.evidence.findings, self.evidence.measures["judge"]


class _Row(NamedTuple):
    place: int
    reference: str
    answer: str
    question: str


def weigh_answers(
    answers: Sequence[str],
    references: Sequence[Sequence[str]],
    questions: Sequence[str],
    read: Read,
    judge: Judge,
    settings: Settings,
) -> list[Weighed]:
    """Each tidy answer against the reference that it comes closest to."""
    language = language_named(settings.language)
    tried = []
    for answer, choices, question in zip(answers, references, questions):
        places = likeliest_references(without_reasoning(answer), choices, question, language)
        tried.append([_Row(place, choices[place], answer, question) for place in places])
    best = _weighed([rows[0] for rows in tried], read, judge, settings)
    in_doubt = [number for number, weighed in enumerate(best) if weighed.merit < (True, _CLEARLY_RIGHT)]
    others = [(number, row) for number in in_doubt for row in tried[number][1:]]
    for (number, _), weighed in zip(others, _weighed([row for _, row in others], read, judge, settings)):
        best[number] = max(best[number], weighed, key=lambda each: each.merit)
    return best


def _weighed(rows: Sequence[_Row], read: Read, judge: Judge, settings: Settings) -> list[Weighed]:
    reads_fields = FIELD_RULE.name not in settings.rules_off
    fields = [compare_fields(row.reference, without_reasoning(row.answer)) if reads_fields else None for row in rows]
    texts = [_texts(row, of_row, settings) for row, of_row in zip(rows, fields)]
    distinct = list(dict.fromkeys(text for of_row in texts for triple in of_row for text in triple))
    readings = dict(zip(distinct, read(distinct)))
    candidates = [[Candidate(*map(readings.__getitem__, triple)) for triple in of_row] for of_row in texts]
    pairs = [pair for of_row in candidates for candidate in of_row for pair in candidate.pairs]
    odds, found = dict(zip(pairs, judge.odds(pairs, "right"))), []
    _note_what_is_known([candidate for of_row in candidates for candidate in of_row], odds, judge)
    for row, its_fields, its_candidates in zip(rows, fields, candidates):
        evidence = evidence_on(its_candidates, odds, settings)
        if its_fields and its_fields.wrong:
            evidence = Evidence(_settled(-_SURE), [Finding(FIELD_RULE, Edit())])
        its_odds = {pair: odds[pair] for candidate in its_candidates for pair in candidate.pairs}
        found.append(Weighed(row.place, evidence, its_fields, its_candidates, its_odds))
    return found


def _note_what_is_known(candidates: Sequence[Candidate], odds: Mapping[TextPair, float], judge: Judge) -> None:
    """The judge knows who wrote Hamlet. An answer without the reference's words gets no credit for that."""
    judged = [each for each in candidates if each.pairs and each.question.text]
    asked = [each for each in judged if each.shares_few_words and min(odds[pair] for pair in each.pairs) > 0]
    for each, known in zip(asked, judge.odds([each.unanswered_pair for each in asked], "right")):
        each.known_odds = max(known, 0.0)


def _texts(row: _Row, fields: Fields | None, settings: Settings) -> list[tuple[str, str, str]]:
    """The reference, the answer and the question of each candidate."""
    if fields:
        return [(tidy(field.wanted), tidy(field.given), tidy(field.name)) for field in fields.reworded]
    answer = tidy(visible(row.answer, language_named(settings.language)))
    return [(tidy(without_latex(row.reference)) or row.reference, answer, row.question)]


def evidence_on(candidates: Sequence[Candidate], odds: Mapping[TextPair, float], settings: Settings) -> Evidence:
    """An answer is as right as its weakest part."""
    if not all(candidate.b.text for candidate in candidates):
        return Evidence(_settled(-math.inf), [])
    asked = [odds[pair] + each.overlap_odds - each.known_odds for each in candidates for pair in each.pairs]
    # Where the final letter or figure is right, other figures belong to the working.
    unsettled = [candidate for candidate in candidates if not (candidate.final and candidate.final.is_right)]
    findings = [finding for candidate in unsettled for finding in apply_rules(candidate, "grade", settings)]
    return Evidence({"judge": min(asked), SETTLED: math.nan} if asked else _settled(_SURE), findings)


def _settled(odds: float) -> dict[str, float]:
    return {"judge": odds, SETTLED: odds}
