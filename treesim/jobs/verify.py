"""Whether answers are supported by their sources."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from treesim.analysis.toolkit import Toolkit
from treesim.jobs.cautions import grammar_note
from treesim.languages import language_named
from treesim.languages.language import Language
from treesim.languages.spelling import tidy
from treesim.meaning.decide import decide
from treesim.meaning.entailment import CrossEncoder
from treesim.meaning.evidence import Evidence
from treesim.meaning.support.case import ClaimCase
from treesim.meaning.support.claims import Read, find_claims
from treesim.meaning.support.library import Library, Passage
from treesim.meaning.support.pooling import EMPTY_ANSWER
from treesim.meaning.support.reasons import Reasons
from treesim.meaning.support.sources import source_sentences
from treesim.meaning.support.weighing import ask_nli, weigh_claim
from treesim.messages import progress
from treesim.profiles import Profile
from treesim.results.claim import CONTRADICTED, SUPPORTED, UNSUPPORTED, Claim, Excerpt
from treesim.results.support import Support
from treesim.results.verdict import SAME, Difference
from treesim.settings import Settings

_ANSWERS_AT_ONCE = 64
_CHARACTERS_KEPT = 2_000_000  # of the sources that stay read


class Answer(NamedTuple):
    text: str
    sources: tuple[str, ...]
    question: str = ""


class Shelf:
    """The sources that were read lately, so that one which many answers cite is read and indexed once."""

    def __init__(self, language: Language, read: Read) -> None:
        self._language, self._read = language, read
        self._passages: dict[str, list[Passage]] = {}  # the least recently cited first
        self.library = lru_cache(_ANSWERS_AT_ONCE // 8)(self._index)

    def stock(self, sources: Sequence[str]) -> None:
        """Have these ready, and forget older ones if there is no room."""
        cited = {source: self._passages.pop(source, None) for source in dict.fromkeys(sources)}
        new = {source: source_sentences(source, self._language) for source, had in cited.items() if had is None}
        texts = list(dict.fromkeys(sentence.text for sentences in new.values() for sentence in sentences))
        readings = dict(zip(texts, self._read(texts)))
        excess = sum(map(len, [*self._passages, *cited])) - _CHARACTERS_KEPT
        while excess > 0 and self._passages:
            oldest = next(iter(self._passages))
            excess -= len(oldest)
            del self._passages[oldest]
        for source, had in cited.items():
            self._passages[source] = had or [Passage(each, readings[each.text]) for each in new.get(source, ())]

    def _index(self, sources: tuple[str, ...]) -> Library:
        return Library([self._passages[source] for source in sources])


def weigh_answers(
    answers: Sequence[Answer], read: Read, nli: CrossEncoder, settings: Settings, shelf: Shelf | None = None
) -> Iterator[list[Evidence]]:
    """For each answer, the evidence on each of its claims."""
    language = language_named(settings.language)
    shelf = shelf or Shelf(language, read)
    for start in range(0, len(answers), _ANSWERS_AT_ONCE):
        batch = answers[start : start + _ANSWERS_AT_ONCE]
        shelf.stock([source for answer in batch for source in answer.sources])
        questions = [tidy(answer.question) for answer in batch]
        claims = find_claims([answer.text for answer in batch], questions, language, read)
        texts = list(dict.fromkeys([*questions, *(claim.traced.text for each in claims for claim in each)]))
        readings = dict(zip(texts, read(texts)))
        cases = [
            [
                ClaimCase(claim, readings[claim.traced.text], readings[asked], shelf.library(answer.sources))
                for claim in each
            ]
            for answer, asked, each in zip(batch, questions, claims)
        ]
        ask_nli([case for each in cases for case in each], nli)
        for answer, each in zip(batch, cases):
            is_empty = not each and _is_empty(answer.text)
            yield [EMPTY_ANSWER] if is_empty else [weigh_claim(case, len(each), settings) for case in each]


def _is_empty(answer: str) -> bool:
    """Of one without claims: it has no word, or only what tables write for a missing value."""
    return "".join(filter(str.isalpha, answer)).lower() in ("", "na")


def verify_answers(tools: Toolkit, answers: Sequence[Answer], shelf: Shelf) -> list[Support]:
    tools.require_verdicts("verify")
    profile = tools.settings.answer_profile("verify")
    weighed = weigh_answers(answers, tools.reader.read, tools.cross_encoder(), tools.settings, shelf)
    return [
        Support([_claim(evidence, answer, profile) for evidence in claims], *answer, note=_note(claims))
        for claims, answer in zip(progress("Answers", len(answers), "answer", weighed), answers)
    ]


def _note(claims: Sequence[Evidence]) -> str:
    return grammar_note(claim.comparison.b for claim in claims if claim.comparison)


def _claim(evidence: Evidence, answer: Answer, profile: Profile) -> Claim:
    if evidence is EMPTY_ANSWER:
        span = (0, len(answer.text))
        reason = Difference("omitted", "the answer is empty", "", answer.text, None, span)
        return Claim(answer.text, span, "", UNSUPPORTED, 0.0, [reason], [])
    case, (label, probability, relation) = evidence.comparison, decide(evidence, profile)
    assert isinstance(case, ClaimCase)
    status = SUPPORTED if label == SAME else CONTRADICTED if relation == "contradicts" else UNSUPPORTED
    reasons, span = Reasons(case, evidence.findings, answer.text, answer.sources), case.statement.span
    differences = [] if status == SUPPORTED else reasons.differences(status == CONTRADICTED)
    excerpts = [
        Excerpt(source, passage.span, answer.sources[source][slice(*passage.span)])
        for source, passage in reasons.evidence
    ]
    return Claim(answer.text[slice(*span)], span, case.b.text, status, probability, differences, excerpts)
