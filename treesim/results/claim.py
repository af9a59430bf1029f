"""One claim of an answer, with its evidence."""

from dataclasses import asdict, dataclass
from typing import Any

from treesim.results.marking import marked
from treesim.results.verdict import Difference, Span

SUPPORTED, CONTRADICTED, UNSUPPORTED, MISCITED = "supported", "contradicted", "unsupported", "miscited"
UNCHECKED = "unchecked"  # of an answer that claims nothing
WORST_FIRST = (CONTRADICTED, UNSUPPORTED, MISCITED, UNCHECKED, SUPPORTED)
_SHORT = 3  # words


@dataclass(frozen=True)
class Excerpt:
    """A sentence, cell or field of a source that bears on a claim.

    Attributes:
        source: the position of its source, from 0.
        span: its (start, end) there.
        text: its words.
        statement: the same under its headings, row, speaker or path.
    """

    source: int
    span: Span
    text: str
    statement: str = ""


@dataclass(frozen=True)
class Claim:
    """A sentence, item or cell of an answer that says something.

    Attributes:
        text: its words in the answer.
        span: their (start, end).
        statement: the claim as it was judged, under its headings, its list's lead-in or its row, or with the question.
        status: `supported`, `contradicted`, `unsupported`, or `miscited` if only sources that it does not cite
            support it.
        probability: that it is supported.
        differences: why it is not; their `b` is in the answer, and their `a` in the source of the first excerpt.
        evidence: the `Excerpt`s that bear on it, best first.
    """

    text: str
    span: Span
    statement: str
    status: str
    probability: float
    differences: list[Difference]
    evidence: list[Excerpt]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def marked_text(self) -> str:
        """With brackets around the words at fault. A short one, such as a cell, comes with what it stands under."""
        start, end = self.span
        spans = [found.span_b for found in self.differences if found.span_b and found.span_b != self.span]
        within = [(first - start, min(last, end) - start) for first, last in spans if start <= first < end]
        lead = self.statement.removesuffix(self.text)
        if not within and len(self.text.split()) <= _SHORT and lead not in ("", self.statement):
            return f"{lead}[{self.text}]"
        return " ".join(marked(self.text, within).split())
