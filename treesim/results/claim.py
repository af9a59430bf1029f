"""One claim of an answer, with its evidence."""

from dataclasses import asdict, dataclass
from typing import Any

from treesim.results.marking import marked
from treesim.results.verdict import Difference, Span

SUPPORTED, CONTRADICTED, UNSUPPORTED = "supported", "contradicted", "unsupported"


@dataclass(frozen=True)
class Excerpt:
    """A sentence of a source, or a field of a record, that bears on a claim.

    Attributes:
        source: the position of its source, from 0.
        span: its (start, end) there.
        text: its words.
    """

    source: int
    span: Span
    text: str


@dataclass(frozen=True)
class Claim:
    """One thing that an answer says.

    Attributes:
        text: its words in the answer.
        span: their (start, end).
        statement: the claim as it was judged, with its subject, its list's lead-in or the question.
        status: `supported`, `contradicted` or `unsupported`.
        probability: that it is supported.
        differences: why it is not; their `b` is in the answer, and their `a` in the source of the first excerpt.
        evidence: the `Excerpt`s that it was judged by, closest first.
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
        """With brackets around the words at fault."""
        start, end = self.span
        spans = [found.span_b for found in self.differences if found.span_b and found.span_b != self.span]
        return " ".join(marked(self.text, [(first - start, min(last, end) - start) for first, last in spans]).split())
