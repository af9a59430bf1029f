"""The page of `verify`: an answer coloured by claim, beside its sources."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from treesim.results.claim import UNCHECKED, Claim
from treesim.results.pages import render
from treesim.results.verdict import Span

_ByClaim = Sequence[tuple[int, Span | None]]


class Stretch(NamedTuple):
    text: str
    claims: list[int]  # whose evidence it is
    best_for: list[int]  # whose closest evidence it is
    marked_by: list[int]  # the claims whose differences fall on it


def answers_page(answers: Sequence[tuple[str, object]], summary: str = "") -> str:
    """Each `Support` comes with where it stands in its file."""
    return render("support_page.html", answers=answers, summary=summary, parts=_answer_parts, stretches=_source_parts)


def inline_answer(found: object) -> str:
    return render("support_inline.html", found=found, parts=_answer_parts, stretches=_source_parts)


def _answer_parts(
    answer: str, claims: Sequence[Claim], unchecked: Sequence[Span]
) -> Iterable[tuple[int | str | None, list[Stretch]]]:
    """Each claim's number with its text, UNCHECKED with what claims nothing, and None with the markup between."""
    marks = [(n, d.span_b) for n, claim in enumerate(claims) for d in claim.differences if d.span_b != claim.span]
    parts: list[tuple[int | str, Span]] = [(number, claim.span) for number, claim in enumerate(claims)]
    done = 0
    for part, span in sorted([*parts, *((UNCHECKED, span) for span in unchecked)], key=lambda item: item[1]):
        start, end = max(span[0], done), max(span[1], done)
        yield None, _cut(answer, (done, start), marks)
        yield part, _cut(answer, (start, end), marks)
        done = end
    yield None, _cut(answer, (done, len(answer)), marks)


def _source_parts(text: str, source: int, found: Sequence[Claim]) -> list[Stretch]:
    claims = list(enumerate(found))
    cited = [(n, excerpt.span) for n, claim in claims for excerpt in claim.evidence if excerpt.source == source]
    first = [(n, claim) for n, claim in claims if claim.evidence and claim.evidence[0].source == source]
    best = [(n, claim.evidence[0].span) for n, claim in first]
    return _cut(text, (0, len(text)), [(n, d.span_a) for n, claim in first for d in claim.differences], cited, best)


def _cut(text: str, within: Span, marks: _ByClaim, cited: _ByClaim = (), best: _ByClaim = ()) -> list[Stretch]:
    def over(spans: _ByClaim, place: int) -> list[int]:
        return [number for number, span in spans if span and span[0] <= place < span[1]]

    edges = {edge for _, span in [*cited, *marks] for edge in span or () if within[0] < edge < within[1]}
    stretches = pairwise(sorted({*within, *edges}))
    return [Stretch(text[a:b], over(cited, a), over(best, a), over(marks, a)) for a, b in stretches]
