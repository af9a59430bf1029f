"""Grades for answers."""

from collections.abc import Callable, Sequence
from functools import partial

from treesim.analysis.toolkit import Toolkit
from treesim.datasets.dataset import SHARD_PAIRS
from treesim.jobs.cautions import grammar_note
from treesim.jobs.check import differences_of, gather_evidence
from treesim.jobs.routing import by_language, picked
from treesim.languages import language_named
from treesim.languages.routing import answer_row
from treesim.languages.spelling import tidy
from treesim.meaning.answers.visible import undressed, visible, with_origins
from treesim.meaning.attempt import Attempt, is_sentence
from treesim.meaning.decide import LABEL_CODES, decide
from treesim.meaning.differences import Written, whole, worded
from treesim.meaning.entailment import CrossEncoder
from treesim.meaning.evidence import Evidence
from treesim.meaning.grading import likeliest_references, weigh_attempt
from treesim.meaning.overlap import share_found
from treesim.parsing.reading import Reading
from treesim.results.grade import Grade
from treesim.results.verdict import SAME, Difference
from treesim.settings import Settings

References = Sequence[Sequence[str]]


def best_attempts(
    answers: Sequence[str],
    references: References,
    questions: Sequence[str],
    read: Callable[[list[str]], list[Reading]],
    nli: CrossEncoder,
    settings: Settings,
) -> list[tuple[int, Evidence]]:
    """For each tidy answer, the place of the reference that it comes closest to, and the evidence on that one."""
    language, profile = language_named(settings.language), settings.answer_profile("grade")
    respell = language.respell
    answers = [tidy(visible(answer, language)) for answer in answers]
    references = [[tidy(undressed(reference)) or reference for reference in choices] for choices in references]
    tried = [
        (row, place)
        for row, (answer, choices, question) in enumerate(zip(answers, references, questions))
        for place in likeliest_references(respell(answer), list(map(respell, choices)), respell(question), language)
    ]
    texts = list(dict.fromkeys([*answers, *questions, *(references[row][place] for row, place in tried)]))
    readings = dict(zip(texts, read(texts)))
    attempts = [
        Attempt(readings[references[row][place]], readings[answers[row]], readings[questions[row]])
        for row, place in tried
    ]
    queries = [pair for attempt in attempts for pair in attempt.queries]
    odds = dict(zip(queries, nli.entail(queries, at_once=True)))
    weighed: list[list[tuple[int, Evidence]]] = [[] for _ in answers]
    for (row, place), attempt in zip(tried, attempts):
        attempt.hear(odds)
        weighed[row].append((place, weigh_attempt(attempt, settings)))

    def merit(candidate: tuple[int, Evidence]) -> tuple[int, float]:
        decision = decide(candidate[1], profile)
        return LABEL_CODES[decision.label], decision.probability

    return [max(candidates, key=merit) for candidates in weighed]


def grade_answers(
    tools: Toolkit, answers: Sequence[str], references: References, questions: Sequence[str]
) -> list[Grade]:
    def graded(toolkit: Toolkit, rows: list[int]) -> list[Grade]:
        return _grade_with(toolkit, picked(answers, rows), picked(references, rows), picked(questions, rows))

    return by_language(tools, list(map(answer_row, answers, references, questions)), graded, network="nli")


def _grade_with(
    tools: Toolkit, answers: Sequence[str], references: References, questions: Sequence[str]
) -> list[Grade]:
    tools.require_verdicts("grade")
    profile = tools.settings.answer_profile("grade")

    def graded(start: int) -> list[Grade]:
        rows, grades = slice(start, start + SHARD_PAIRS), []
        tidy_texts = _tidied(answers[rows]), list(map(_tidied, references[rows])), _tidied(questions[rows])
        best = best_attempts(*tidy_texts, tools.reader.read, tools.cross_encoder(), tools.settings)
        for answer, choices, (place, evidence) in zip(answers[rows], references[rows], best):
            label, probability, _ = decide(evidence, profile)
            reasons = list if label == SAME else partial(_reasons, tools, choices[place], answer, evidence)
            assert evidence.comparison
            note = grammar_note([evidence.comparison.b])
            grades.append(Grade(label == SAME, probability, choices[place], answer, reasons, note))
        return grades

    shards = tools.workers.each_shard(graded, range(0, len(answers), SHARD_PAIRS), "The answers")
    return [grade for shard in shards for grade in shard]


def _tidied(texts: Sequence[str]) -> list[str]:
    return list(map(tidy, texts))


def _written(text: str, reading: Reading, seen: Callable[[str], str]) -> Written:
    spelt = with_origins(text, seen, reading.language)
    return Written(text, reading.parse, spelt) if spelt.text == reading.text else Written.of(text, reading)


def _other_result(reference: str, answer: str, span: tuple[int, int]) -> Difference:
    """Quoted by its characters, since a parser cuts a formula anywhere."""
    given = answer[slice(*span)]
    return Difference("quantity", tidy(f"{reference} became {given}"), reference, given, (0, len(reference)), span)


def _reasons(tools: Toolkit, reference: str, answer: str, evidence: Evidence) -> list[Difference]:
    attempt = evidence.comparison
    assert isinstance(attempt, Attempt)
    if not attempt.b.text:
        message = "the answer has only reasoning, or takes back what it says" if tidy(answer) else "the answer is empty"
        return [whole(reference, answer, message, "omitted")]
    language = attempt.language
    said = _written(answer, attempt.b, partial(visible, language=language))
    if attempt.result and evidence.findings and evidence.findings[0].rule.name == "result":
        return [_other_result(reference, answer, said.spelt.origin(attempt.result.start, attempt.result.end))]
    if findings := [finding for finding in evidence.findings if finding.rule == evidence.findings[0].rule]:
        return worded(_written(reference, attempt.a, undressed), said, findings)
    wanted = attempt.key_words(attempt.a.text)

    def share_in(text: str) -> float:
        return share_found(wanted, attempt.key_words(text), language)

    seen = said.spelt.text
    start, end = said.spelt.origin(*max(language.sentence_spans(seen), key=lambda span: share_in(seen[slice(*span)])))
    closest = answer[start:end]
    if is_sentence(attempt.a.parse):
        differences = differences_of(reference, closest, next(gather_evidence(tools, [reference], [closest])))
        found = [difference.shifted(0, start) for difference in differences]
        return [difference for difference in found if difference.kind != "added"] or found  # detail is no fault
    if share_in(attempt.b.text) == 1:
        kind, message = "negation", f"the answer mentions {reference}, but does not give it as the answer"
    else:
        kind, message = "omitted", f"the answer does not say {reference}"
    return [Difference(kind, message, reference, closest, (0, len(reference)), (start, end))]
