"""Whether answers are supported by their sources."""

import threading
from collections.abc import Iterator, Sequence
from functools import partial

from cachetools import LRUCache

from treesim.analysis.toolkit import Toolkit
from treesim.common.notices import progress
from treesim.config.judges import profile_of
from treesim.config.profiles import Profile
from treesim.config.registry import DEFAULT_LANGUAGE
from treesim.config.resources import Resource
from treesim.config.rules import CITATION_RULE
from treesim.config.settings import Settings
from treesim.datasets.transcripts import last_question
from treesim.documents.passages import Passage
from treesim.documents.strings import read_passages
from treesim.jobs.cautions import grammar_note
from treesim.judge.asking import Judge
from treesim.languages import language_named
from treesim.meaning.decide import decide
from treesim.meaning.verify.library import Embed, Library
from treesim.meaning.verify.reasons import explained
from treesim.meaning.verify.weighing import Answer, Read, Weighed, weigh_answers
from treesim.results.claim import CONTRADICTED, MISCITED, SUPPORTED, UNSUPPORTED, Claim
from treesim.results.support import Support
from treesim.results.verdict import SAME, Difference
from treesim.vectors.contextual import sentence_vectors
from treesim.vectors.static import text_vectors

_ANSWERS_AT_ONCE = 16
_CHARACTERS_KEPT = 2_000_000  # of the sources that stay read
_LIBRARIES_KEPT = 8
_CONTRADICTING = ("opposite", "quantity")  # kinds of difference


class RecentSources:
    """Those that were read lately, so that one which many answers cite is read and indexed once."""

    def __init__(self, settings: Settings, vectors: Resource | None) -> None:
        """With the `vectors` of a model for other languages, a claim finds its evidence in any of them."""
        self._language = language_named(settings.language)
        self._embed: Embed = text_vectors
        if vectors and vectors.kind == "encoder" and settings.language_code != DEFAULT_LANGUAGE:
            self._embed = partial(sentence_vectors, vectors)
        self._passages = LRUCache[tuple[str, type], list[Passage]](_CHARACTERS_KEPT, _characters)
        self._libraries = LRUCache[tuple[tuple[str, type], ...], Library](_LIBRARIES_KEPT)
        self._turn = threading.Lock()

    def library(self, sources: Sequence[str]) -> Library:
        keys = tuple((source, type(source)) for source in sources)  # a file's text also has its structure
        with self._turn:
            if keys not in self._libraries:
                self._libraries[keys] = Library(list(map(self._read, keys)), self._language, self._embed)
            return self._libraries[keys]

    def _read(self, key: tuple[str, type]) -> list[Passage]:
        if key not in self._passages:
            self._passages[key] = read_passages(key[0], self._language)
        return self._passages[key]


def _characters(passages: Sequence[Passage]) -> int:
    return min(1 + sum(len(passage.text) for passage in passages), _CHARACTERS_KEPT)


def weigh_in_batches(
    answers: Sequence[Answer], sources: RecentSources, read: Read, judge: Judge, settings: Settings
) -> Iterator[tuple[list[Weighed], Library]]:
    """The statements of each answer, and the passages of its sources."""
    for start in range(0, len(answers), _ANSWERS_AT_ONCE):
        batch = answers[start : start + _ANSWERS_AT_ONCE]
        libraries = [sources.library(answer.sources) for answer in batch]
        yield from zip(weigh_answers(batch, libraries, read, judge, settings), libraries)


def weigh_with(
    tools: Toolkit, answers: Sequence[Answer], sources: RecentSources
) -> Iterator[tuple[list[Weighed], Library]]:
    """With this toolkit's judge, whatever their language."""
    weighed = weigh_in_batches(answers, sources, tools.reader.read, tools.judge(), tools.settings)
    yield from progress("Answers", len(answers), "answer", weighed)


def recent_sources(tools: Toolkit) -> RecentSources:
    is_english = tools.settings.language_code == DEFAULT_LANGUAGE  # and so needs no encoder
    return RecentSources(tools.settings, None if is_english else tools.trees.vectors)


def verify_answers(tools: Toolkit, answers: Sequence[Answer], sources: RecentSources) -> list[Support]:
    tools.require_verdicts()
    profile, weighed = profile_of(tools.settings, "verify"), weigh_with(tools, answers, sources)
    return [_support(answer, statements, library, profile) for (statements, library), answer in zip(weighed, answers)]


def _support(answer: Answer, statements: Sequence[Weighed], library: Library, profile: Profile) -> Support:
    claims = [_claim(each, answer, library, profile) for each in statements if each.is_claim]
    unchecked = [each.statement.passage.span for each in statements if not each.is_claim]
    if not statements:
        span = (0, len(answer.text))
        reason = Difference("omitted", "the answer is empty", "", answer.text, None, span)
        claims = [Claim(answer.text, span, "", UNSUPPORTED, 0.0, [reason], [])]
    question = last_question(answer.question)
    note = grammar_note(each.reading for each in statements if each.reading)
    return Support(claims, answer.text, tuple(map(str, answer.sources)), question, note=note, unchecked=unchecked)


def _claim(claim: Weighed, answer: Answer, library: Library, profile: Profile) -> Claim:
    evidence, span = claim.evidence, claim.statement.passage.span
    label, probability, _ = decide(evidence, profile)
    is_doubted = decide(evidence._replace(findings=[]), profile).label != SAME
    differences, excerpts = explained(claim, answer, library, is_doubted)
    if label == SAME:
        status = SUPPORTED
    elif not is_doubted and all(objection.rule == CITATION_RULE for objection in claim.objections):
        status = MISCITED
    elif evidence.has_conflict or any(difference.kind in _CONTRADICTING for difference in differences):
        status = CONTRADICTED
    else:
        status = UNSUPPORTED
    return Claim(answer.text[slice(*span)], span, claim.statement.text, status, probability, differences, excerpts)
