"""Whether an answer is supported by its sources, claim by claim."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from treesim.common.notices import printable
from treesim.results.claim import SUPPORTED, UNCHECKED, WORST_FIRST, Claim
from treesim.results.support_page import answers_page, inline_answer
from treesim.results.verdict import Span, reasons


@dataclass(frozen=True)
class Support:
    """Whether an answer is supported by its sources. It is true only if it is, and a notebook shows its page.

    Attributes:
        supported: whether every claim is. An answer that is empty is not, nor one that claims nothing, such as a
            refusal.
        status: that of its worst claim, or `unchecked` if it has none.
        probability: that every claim is; that of the weakest.
        share: of the claims that are.
        claims: each `Claim`, in the order of the answer.
        unchecked: the (start, end) of each part of the answer that claims nothing, such as a greeting.
        answer: its text.
        sources: their texts; a record is JSON.
        question: what the answer replies to.
        note: says so if no grammar was used.
        to_json: gives JSON.
        to_html: gives a page.
    """

    claims: list[Claim]
    answer: str
    sources: Sequence[str] = field(repr=False)
    question: str = ""
    source_names: Sequence[str] = field(default=(), repr=False)
    note: str = field(default="", repr=False)
    unchecked: list[Span] = field(default_factory=list)

    @property
    def faults(self) -> list[Claim]:
        """The claims that are not supported, weakest first."""
        return sorted((claim for claim in self.claims if claim.status != SUPPORTED), key=lambda c: c.probability)

    @property
    def supported(self) -> bool:
        return self.status == SUPPORTED

    @property
    def probability(self) -> float:
        return min((claim.probability for claim in self.claims), default=0.0)

    @property
    def share(self) -> float:
        return 1 - len(self.faults) / len(self.claims) if self.claims else 0.0

    @property
    def status(self) -> str:
        statuses = {claim.status for claim in self.claims}
        return next((each for each in WORST_FIRST if each in statuses), UNCHECKED)

    def __bool__(self) -> bool:
        return self.supported

    def source_name(self, source: int) -> str:
        return self.source_names[source] if self.source_names else f"source {source + 1}"

    def to_dict(self) -> dict[str, Any]:
        facts = {name: getattr(self, name) for name in ("supported", "probability", "share", "answer", "question")}
        facts |= {"note": self.note} if self.note else {}
        claims = [claim.to_dict() for claim in self.claims]
        return {"format_version": 1, **facts, "claims": claims, "unchecked": self.unchecked}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=1)

    def to_html(self) -> str:
        return answers_page([("", self)])

    def _repr_html_(self) -> str:
        return inline_answer(self)

    def __str__(self) -> str:
        if not self.claims:
            return "unchecked (the answer claims nothing, as a refusal does)"
        held = f"{len(self.claims) - len(self.faults)} of {len(self.claims)} claims"
        lines = [f"{'supported' if self else 'not supported'} ({held}, probability {self.probability:.2f})"]
        for claim in self.faults:
            lines += [printable(f"{claim.status}: {claim.marked_text}"), *reasons(claim.differences)]
            lines += [
                printable(f"  {self.source_name(excerpt.source)}: {excerpt.statement}")
                for excerpt in claim.evidence[:1]
            ]
        lines += [printable(f"unchecked: {' '.join(self.answer[slice(*span)].split())}") for span in self.unchecked]
        return "\n".join([*lines, *filter(None, [self.note])])
