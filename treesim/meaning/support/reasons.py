"""Why a claim is not supported, with offsets into the answer and into the source."""

from collections.abc import Sequence
from itertools import groupby

from treesim.languages.spelling import Span
from treesim.meaning.differences import Written
from treesim.meaning.evidence import Finding
from treesim.meaning.support.case import ClaimCase
from treesim.meaning.support.fields import named_fields
from treesim.meaning.support.library import Place
from treesim.meaning.support.tracing import extent, traced_through
from treesim.results.verdict import Difference
from treesim.rule_table import CONFLICT

_MOST_LISTED = 5
_FOUND = 0.5  # how well a source must have a word for it to go unmarked


class Reasons:
    """A difference's `a` is in the source of the first of `evidence`, and its `b` in the answer."""

    def __init__(self, case: ClaimCase, findings: Sequence[Finding], answer: str, sources: Sequence[str]) -> None:
        self._case, self._answer, self._sources = case, answer, sources
        on_words = (finding for finding in findings if finding.edit.b)  # the others are about the whole claim
        self._findings = sorted(on_words, key=lambda finding: (finding.rule.strength != CONFLICT, finding.edit.b.start))
        self._fields = {named.words: named.places[0] for named in named_fields(case.b, case.library)}
        cited = [place for finding in self._findings if (place := self._place_of(finding))]
        self.evidence = list(dict.fromkeys([*cited, *case.evidence]))

    def differences(self, is_contradicted: bool) -> list[Difference]:
        found, marked = [], set[int]()
        for finding in self._findings:
            if marked.isdisjoint(finding.edit.b):
                found.append(self._of_finding(finding))
                marked.update(finding.edit.b)
        if is_contradicted and not any(finding.rule.strength == CONFLICT for finding in self._findings):
            found.insert(0, self._of_whole("opposite", "the source says otherwise"))
        if not is_contradicted and self.evidence:
            found += self._new_words(marked)
        otherwise = "the sources do not say this" if self.evidence else "nothing in the sources bears on this"
        return found[:_MOST_LISTED] or [self._of_whole("added", otherwise)]

    def _place_of(self, finding: Finding) -> Place | None:
        return self._case.closest if finding.edit.a else self._fields.get(finding.edit.b)

    def _of_finding(self, finding: Finding) -> Difference:
        (b, span_b), place = self._in_answer(finding.edit.b), self._place_of(finding)
        a, span_a = self._in_source(place, finding.edit.a) if place else ("", None)
        message = finding.rule.wording.format(a=" ".join(a.split()), b=" ".join(b.split()))
        is_in_first_source = place is not None and place.source == self.evidence[0].source
        span_a = span_a if is_in_first_source else None
        return Difference(finding.rule.kind, message, a, self._answer[slice(*span_b)], span_a, span_b)

    def _of_whole(self, kind: str, message: str) -> Difference:
        span = self._case.statement.span
        a, span_a = self._in_source(self.evidence[0], range(0)) if kind == "opposite" else ("", None)
        return Difference(kind, message, a, self._answer[slice(*span)], span_a, span)

    def _new_words(self, marked: set[int]) -> list[Difference]:
        """Runs of them, weightiest first."""
        terms = enumerate(self._case.terms)
        grouped = groupby(terms, lambda item: self._case.is_new(item[0], _FOUND) and item[1].word not in marked)
        runs = [[term for _, term in run] for is_new, run in grouped if is_new]
        runs.sort(key=lambda run: -sum(term.weight for term in run))
        quoted = (self._in_answer(range(run[0].word, run[-1].word + 1)) for run in runs)
        return [
            Difference("added", f"no source says {' '.join(words.split())}", "", self._answer[slice(*span)], None, span)
            for words, span in quoted
        ]

    def _in_answer(self, words: range) -> tuple[str, Span]:
        """The words and their place. Those that the claim took from the question are blamed on the whole claim."""
        claim, (start, end), traced = self._case.b, self._case.statement.span, self._case.statement.traced
        first, last = claim.parse.starts[words.start], claim.parse.ends[words[-1]]
        origins = traced_through(claim.language.respell_with_origins(traced.text), traced).origins[first:last]
        span = extent(origin for origin in origins if start <= origin[0] < end) or extent(origins)
        return (self._answer[slice(*span)], span) if span else (claim.text[first:last], (start, end))

    def _in_source(self, place: Place, words: range) -> tuple[str, Span]:
        """The whole sentence, if it was reworded to be read, as a record's field is."""
        source, (start, end) = self._sources[place.source], place.passage.span
        written = Written.of(source[start:end], place.passage.reading)
        if words and written.spelt.text == place.passage.reading.text:
            text, span = written.quote(words)
            assert span
            return text, (start + span[0], start + span[1])
        return source[start:end], (start, end)
