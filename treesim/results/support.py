"""Whether an answer is supported by its sources, claim by claim."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from treesim.messages import printable
from treesim.results.claim import CONTRADICTED, SUPPORTED, UNSUPPORTED, Claim
from treesim.results.support_page import answers_page, inline_answer
from treesim.results.verdict import reasons


@dataclass(frozen=True)
class Support:
    """Whether an answer is supported by its sources. It is true only if it is, and a notebook shows its page.

    Attributes:
        supported: whether every claim is. An answer that claims nothing, such as a refusal, is supported; an
            empty one is not.
        probability: that every claim is; that of the weakest.
        share: of the claims that are.
        claims: each `Claim`, in the order of the answer.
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

    @property
    def faults(self) -> list[Claim]:
        """The claims that are not supported, weakest first."""
        return sorted((claim for claim in self.claims if claim.status != SUPPORTED), key=lambda c: c.probability)

    @property
    def supported(self) -> bool:
        return not self.faults

    @property
    def probability(self) -> float:
        return min((claim.probability for claim in self.claims), default=1.0)

    @property
    def share(self) -> float:
        return 1 - len(self.faults) / len(self.claims) if self.claims else 1.0

    @property
    def status(self) -> str:
        """That of its worst claim."""
        statuses = {claim.status for claim in self.faults}
        return CONTRADICTED if CONTRADICTED in statuses else UNSUPPORTED if statuses else SUPPORTED

    def __bool__(self) -> bool:
        return self.supported

    def source_name(self, source: int) -> str:
        return self.source_names[source] if self.source_names else f"source {source + 1}"

    def to_dict(self) -> dict[str, Any]:
        facts = {name: getattr(self, name) for name in ("supported", "probability", "share", "answer", "question")}
        facts |= {"note": self.note} if self.note else {}
        return {"format_version": 1, **facts, "claims": [claim.to_dict() for claim in self.claims]}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=1)

    def to_html(self) -> str:
        return answers_page([("", self)])

    def _repr_html_(self) -> str:
        return inline_answer(self)

    def __str__(self) -> str:
        held = f"{len(self.claims) - len(self.faults)} of {len(self.claims)} claims" if self.claims else "no claims"
        lines = [f"{'supported' if self else 'not supported'} ({held}, probability {self.probability:.2f})"]
        for claim in self.faults:
            lines += [printable(f"{claim.status}: {claim.marked_text}"), *reasons(claim.differences)]
            lines += [
                printable(f"  {self.source_name(excerpt.source)}: {' '.join(excerpt.text.split())}")
                for excerpt in claim.evidence[:1]
            ]
        return "\n".join([*lines, *filter(None, [self.note])])
