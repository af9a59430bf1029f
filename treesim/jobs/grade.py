"""Grades for answers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from treesim.analysis.toolkit import Toolkit
from treesim.config.judges import profile_of
from treesim.datasets.pairs import SHARD_PAIRS
from treesim.jobs.cautions import grammar_note
from treesim.jobs.check import check_pairs
from treesim.jobs.routing import by_language, picked
from treesim.languages.routing import answer_row
from treesim.languages.spelling import tidy
from treesim.meaning.decide import decide
from treesim.meaning.grade.candidate import Candidate
from treesim.meaning.grade.overlap import share_stated, words_of
from treesim.meaning.grade.visible import visible, with_origins, without_latex
from treesim.meaning.grade.weighing import Weighed, evidence_on, weigh_answers
from treesim.meaning.reasons.differences import Written, whole, worded
from treesim.parsing.parse import Parse
from treesim.parsing.reading import Reading
from treesim.results.grade import Grade
from treesim.results.verdict import SAME, Difference

References = Sequence[Sequence[str]]
_SENTENCE_WORDS = 3
_CLOSE_FROM = 0.5  # the share of a reference's words in a sentence whose edits are worth listing
_LISTING = re.compile("[,;、]")


def grade_answers(
    tools: Toolkit, answers: Sequence[str], references: References, questions: Sequence[str]
) -> list[Grade]:
    def graded(toolkit: Toolkit, rows: list[int]) -> list[Grade]:
        texts = picked(answers, rows), picked(references, rows)
        weighed = weigh_with(toolkit, *texts, picked(questions, rows))
        return list(map(partial(_grade, toolkit), *texts, weighed))

    return by_language(tools, list(map(answer_row, answers, references, questions)), graded, network="judge")


def weigh_with(
    tools: Toolkit, answers: Sequence[str], references: References, questions: Sequence[str]
) -> list[Weighed]:
    """With this toolkit's judge, whatever their language."""
    tools.require_verdicts()

    def weighed(start: int) -> list[Weighed]:
        rows = slice(start, start + SHARD_PAIRS)
        texts = _tidied(answers[rows]), list(map(_tidied, references[rows])), _tidied(questions[rows])
        return weigh_answers(*texts, tools.reader.read, tools.judge(), tools.settings)

    shards = tools.workers.each_shard(weighed, range(0, len(answers), SHARD_PAIRS), "The answers")
    return [each for shard in shards for each in shard]


def _tidied(texts: Sequence[str]) -> list[str]:
    return list(map(tidy, texts))


def _grade(tools: Toolkit, answer: str, references: Sequence[str], weighed: Weighed) -> Grade:
    label, probability, _ = decide(weighed.evidence, profile_of(tools.settings, "grade"))
    reference, note = references[weighed.place], grammar_note(each.b for each in weighed.candidates)
    reasons = list if label == SAME else partial(_reasons, tools, reference, answer, weighed)
    return Grade(label == SAME, probability, reference, answer, reasons, note)


def _reasons(tools: Toolkit, reference: str, answer: str, weighed: Weighed) -> list[Difference]:
    if weighed.fields:
        return _wrong_fields(tools, weighed) or [whole(reference, answer, "the pass mark is out of reach")]
    (candidate,), findings = weighed.candidates, weighed.evidence.findings
    if not candidate.b.text:
        message = "the answer has only reasoning, or takes back what it says" if tidy(answer) else "the answer is empty"
        return [whole(reference, answer, message, "omitted")]
    wanted = _written(reference, candidate.a, without_latex)
    given = _written(answer, candidate.b, partial(visible, language=tools.language))
    if candidate.result and findings and findings[0].rule.name == "result":
        return [_other_result(reference, answer, given.spelt.origin(candidate.result.start, candidate.result.end))]
    if findings:
        return worded(wanted, given, [finding for finding in findings if finding.rule == findings[0].rule])
    return _judges_reasons(tools, wanted, given, candidate)


def _wrong_fields(tools: Toolkit, weighed: Weighed) -> list[Difference]:
    assert weighed.fields
    profile, found = profile_of(tools.settings, "grade"), list(weighed.fields.wrong)
    for field, candidate in zip(weighed.fields.reworded, weighed.candidates):
        if decide(evidence_on([candidate], weighed.odds, tools.settings), profile).label != SAME:
            found.append(field.difference)
    return found


def _written(text: str, reading: Reading, seen: Callable[[str], str]) -> Written:
    spelt = with_origins(text, seen, reading.language)
    return Written(text, reading.parse, spelt) if spelt.text == reading.text else Written.of(text, reading)


def _other_result(reference: str, answer: str, span: tuple[int, int]) -> Difference:
    """Quoted by its characters, since a parser cuts a formula anywhere."""
    given = answer[slice(*span)]
    return Difference("quantity", tidy(f"{reference} became {given}"), reference, given, (0, len(reference)), span)


def _judges_reasons(tools: Toolkit, wanted: Written, given: Written, candidate: Candidate) -> list[Difference]:
    """The judge gives only its odds, so the words are compared with the answer's closest sentence."""
    language, seen, reference = candidate.b.language, given.spelt.text, tidy(wanted.text)

    def share_in(span: tuple[int, int]) -> float:
        return share_stated(candidate.a.text, seen[slice(*span)], language)

    closest = max(language.sentence_spans(seen), key=share_in, default=(0, len(seen)))
    start, end = given.spelt.origin(*closest)
    message = f"the answer does not say “{reference}”"
    absent = Difference("omitted", message, wanted.text, given.text[start:end], (0, len(wanted.text)), (start, end))
    if candidate.declines_at(closest[0]):
        return [replace(absent, message="the answer declines")]
    if f" {' '.join(words_of(candidate.a.text))} " in f" {' '.join(words_of(seen))} ":
        message = f"the answer mentions “{reference}”, but does not give it as the answer"
        return [replace(absent, kind="negation", message=message)]
    if not _is_sentence(wanted.parse):
        return _missing_items(wanted, candidate, absent) or [absent]
    edits = check_pairs(tools, [wanted.text], [absent.b])[0].differences if share_in(closest) >= _CLOSE_FROM else []
    return [edit.shifted(0, start) for edit in edits if edit.kind != "added"] or [absent]  # detail is no fault


def _is_sentence(parse: Parse) -> bool:
    has_verb = any(head < 0 and pos in ("VERB", "AUX") for head, pos in zip(parse.heads, parse.pos))
    return has_verb and len(parse.words) >= _SENTENCE_WORDS


def _missing_items(wanted: Written, candidate: Candidate, absent: Difference) -> list[Difference]:
    """Of a reference that is a list, if the answer has the others."""
    parse = wanted.parse
    joints = [word for word, pos in enumerate(parse.pos) if pos == "CCONJ" or _LISTING.fullmatch(parse.words[word])]
    items = [range(start + 1, end) for start, end in zip([-1, *joints], [*joints, len(parse.words)]) if start + 1 < end]
    quoted = map(wanted.quote, items)
    missing = [
        (item, span) for item, span in quoted if share_stated(item, candidate.b.text, parse.language) < _CLOSE_FROM
    ]
    if len(missing) == len(items):
        return []
    return [replace(absent, message=f"the answer does not say “{item}”", a=item, span_a=span) for item, span in missing]
