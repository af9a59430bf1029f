"""The evidence on each statement of an answer: what the judge makes of it, and what the exact checks object to."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from treesim.common.words import word_count
from treesim.config.rules import CITATION_RULE, CODE_RULE, VALUE_RULE
from treesim.config.settings import Settings
from treesim.datasets.transcripts import Turn, turns_of
from treesim.documents.passages import CODE, ITEM, VALUE, Passage
from treesim.judge.asking import Judge
from treesim.judge.opinions import Opinion
from treesim.judge.parts import TextPair
from treesim.meaning.comparison import Comparison, Edit
from treesim.meaning.evidence import SETTLED, Evidence, Finding
from treesim.meaning.mentions import spelt_like
from treesim.meaning.verify.citations import Citation, citations_of
from treesim.meaning.verify.corrections import for_new_words, slack
from treesim.meaning.verify.exact import (
    Given,
    Objection,
    differs_only_in,
    misquoted,
    other_values,
    out_of_order,
    unknown_names,
)
from treesim.meaning.verify.library import Found, Library, terms_of
from treesim.meaning.verify.neighbours import without_neighbours
from treesim.meaning.verify.statements import (
    Statement,
    evidence_for,
    for_support,
    statements_of,
    widened,
    without_premises,
)
from treesim.parsing.reading import Reading

Read = Callable[[list[str]], list[Reading]]
_RESTATED_FROM, _SENTENCE_WORDS = 0.6, 6
_SMALL_TALK_BELOW = -1.0  # the log-odds that it claims anything
_TIMES_AS_SURE = 2  # in log-odds, that it claims nothing as that it is unsupported
_SECOND_LOOK_BELOW = 0.5  # the log-odds that it is supported
_MISCITED_BELOW = -1.0  # the log-odds that the cited sources alone support it


class Answer(NamedTuple):
    text: str
    sources: tuple[str, ...]
    question: str = ""  # or the chat that led up to the answer, as JSON


@dataclass
class Weighed:
    """One statement."""

    statement: Statement
    found: Found
    pair: TextPair  # as the judge is asked
    said: list[Turn]  # what the user has said, as far as it counts for this statement
    citations: list[Citation]
    cited_pair: TextPair | None = None  # with evidence from the cited sources alone, where that is other evidence
    objections: list[Objection] = field(default_factory=list)
    other_values: list[tuple[str, str]] = field(default_factory=list)  # the best passage's, and the statement's
    reading: Reading | None = None
    opinion: Opinion = field(init=False)
    is_claim: bool = True
    shift: float = 0.0  # log-odds that are added to the judge's

    @property
    def evidence(self) -> Evidence:
        measures = {"judge": self.opinion.odds + self.shift, SETTLED: math.nan if self.found.read else -math.inf}
        findings = [Finding(objection.rule, Edit()) for objection in self.objections]
        return Evidence(measures, findings)


def weigh_answers(
    answers: Sequence[Answer], libraries: Sequence[Library], read: Read, judge: Judge, settings: Settings
) -> list[list[Weighed]]:
    """The statements of each, whether or not they claim anything."""
    weighed = list(map(_retrieved, answers, libraries))
    with_libraries = [(each, library) for row, library in zip(weighed, libraries) for each in row]
    _compare_values(with_libraries, read)
    statements = [each for row in weighed for each in row]
    for each, opinion in zip(statements, judge.one_way([each.pair for each in statements], "supported")):
        each.opinion = opinion
    _find_small_talk(statements, judge)
    _look_again([(each, library) for each, library in with_libraries if each.is_claim], judge)
    _check_citations([each for each in statements if each.is_claim], judge)
    for each, library in with_libraries:
        each.shift = for_new_words(each.pair, library.language)
        each.objections = [found for found in each.objections if found.rule.name not in settings.rules_off]
    for row in weighed:
        gain = slack([each.opinion.odds + each.shift for each in row if each.is_claim])
        for each in row:
            each.shift += gain
    return weighed


def _retrieved(answer: Answer, library: Library) -> list[Weighed]:
    turns = turns_of(answer.question)
    statements = statements_of(answer.text, turns, library)
    if not statements:
        return []
    citations = citations_of(answer.text, [each.passage.span for each in statements], answer.sources)
    weighed = []
    for statement, its_citations in zip(statements, citations):
        found = without_neighbours(evidence_for(statement, library), statement.text, library)
        said = without_premises(statement, turns, library.language)
        each = Weighed(statement, found, for_support(statement, found, said, library), said, its_citations)
        if any(_is_verbatim(statement, library.places[index].passage) for index in found.shown):
            each.pair = statement.text, statement.text  # which the judge is sure of, without its network
        cited = {source for citation in its_citations for source in citation.sources}
        if absent := [c for c in its_citations if max(c.sources, default=0) >= len(answer.sources)]:
            each.objections += [Objection(CITATION_RULE, answer.text[slice(*c.span)], c.span) for c in absent]
        elif cited and not cited.issuperset(library.places[place].source for place in found.shown or found.read):
            among = [index for index, place in enumerate(library.places) if place.source in cited]
            each.cited_pair = for_support(statement, evidence_for(statement, library, among), said, library)
        weighed.append(each)
    given, order = Given(answer.sources, library, turns), out_of_order(statements, [x.found for x in weighed], library)
    for objection in [*misquoted(answer.text, given), *unknown_names(answer.text, given), *order]:
        assert objection.span
        started = [each for each in weighed if each.statement.passage.span[0] <= objection.span[0]]
        (started[-1] if started else weighed[0]).objections.append(objection)
    return weighed


def _is_verbatim(statement: Statement, passage: Passage) -> bool:
    """Under the same headings, too."""
    return statement.text.rstrip(".").casefold() == passage.in_context.rstrip(".").casefold()


def _compare_values(statements: Sequence[tuple[Weighed, Library]], read: Read) -> None:
    """With those of its best passage. Equal values get one spelling, since the judge cannot convert units."""
    best = [(each, library.places[each.found.shown[0]].passage) for each, library in statements if each.found.shown]
    readings = iter(read([text for each, passage in best for text in (passage.text, each.statement.passage.text)]))
    for (each, passage), theirs, ours in zip(best, readings, readings):
        pair, text = Comparison(theirs, ours), each.statement.passage.text
        each.reading, each.other_values = ours, other_values(pair, each.pair[0])
        is_alone = not passage.context and not each.statement.context  # or else they may be of two things
        for stated, claimed in each.other_values:
            if is_alone and differs_only_in(pair, claimed):
                each.objections.append(Objection(VALUE_RULE, claimed, theirs=stated))
        if (respelt := spelt_like(ours, theirs)) != ours.text:
            each.pair = each.pair[0], each.pair[1].removesuffix(text) + respelt


def _find_small_talk(statements: Sequence[Weighed], judge: Judge) -> None:
    """A statement is let off only if the judge is far surer that it claims nothing than that it is unsupported."""
    asked = [each for each in statements if not _surely_claims(each)]
    if judge.has_learnt("claims"):
        for each, opinion in zip(asked, judge.opinions([each.statement.for_claims for each in asked], "claims")):
            unsupported = _TIMES_AS_SURE * each.opinion.odds if each.found.read else 0
            each.is_claim = opinion.odds >= min(_SMALL_TALK_BELOW, unsupported)


def _surely_claims(each: Weighed) -> bool:
    """A cell, code, an address, a sentence that is mostly a source's, or an item whose words are all a source's."""
    passage = each.statement.passage
    is_restated = each.found.share >= _RESTATED_FROM and word_count(passage.text) >= _SENTENCE_WORDS
    is_listed = passage.kind == ITEM and set(terms_of(passage.text)) <= set(terms_of(each.pair[0]))
    has_address = any(found.rule == CODE_RULE for found in each.objections)
    return is_restated or is_listed or has_address or passage.kind in (CODE, VALUE)


def _look_again(claims: Sequence[tuple[Weighed, Library]], judge: Judge) -> None:
    """A doubt may only mean that the evidence was missed, so a doubted claim is judged again with more of it."""
    asked = []
    for each, library in claims:
        if each.opinion.odds + for_new_words(each.pair, library.language) < _SECOND_LOOK_BELOW:
            found = without_neighbours(widened(each.found, each.statement, library), each.statement.text, library)
            if set(found.read) - set(each.found.read):
                each.found = each.found._replace(read=found.read)
                each.pair = for_support(each.statement, found, each.said, library)[0], each.pair[1]
                asked.append(each)
    for each, opinion in zip(asked, judge.one_way([each.pair for each in asked], "supported")):
        each.opinion = opinion


def _check_citations(claims: Sequence[Weighed], judge: Judge) -> None:
    asked = [(each, each.cited_pair) for each in claims if each.cited_pair and each.opinion.odds > _MISCITED_BELOW]
    for (each, _), opinion in zip(asked, judge.one_way([pair for _, pair in asked], "supported")):
        if opinion.odds < _MISCITED_BELOW:
            span = each.citations[0].span[0], each.citations[-1].span[1]
            numbers = sorted({source + 1 for citation in each.citations for source in citation.sources})
            each.objections.append(Objection(CITATION_RULE, "", span, " or ".join(map(str, numbers))))
