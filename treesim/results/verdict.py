"""Whether two texts mean the same, and where they differ."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from treesim.common.notices import printable
from treesim.results.explanation import Explanation

Span = tuple[int, int]
SAME, DIFFERENT, UNSURE = "same", "different", "unsure"
_IN_ENGLISH = ("en", "en")


@dataclass(frozen=True)
class Difference:
    """Where two texts differ, and how.

    Attributes:
        kind: such as `negation` or `quantity`; the guide to `check` lists them.
        message: a plain sentence.
        a: the words of the first text.
        b: those of the second.
        span_a: their (start, end) in the first text, or `None`.
        span_b: the same in the second.
    """

    kind: str
    message: str
    a: str = ""
    b: str = ""
    span_a: Span | None = None
    span_b: Span | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def shifted(self, by_a: int, by_b: int) -> "Difference":
        """For texts that start so far into longer ones."""
        a, b = (
            (span[0] + by, span[1] + by) if span else None for span, by in ((self.span_a, by_a), (self.span_b, by_b))
        )
        return replace(self, span_a=a, span_b=b)


@dataclass(frozen=True)
class Verdict:
    """Whether two texts mean the same. It is true only if they do, and a notebook shows its page.

    Attributes:
        label: `same`, `different` or `unsure`.
        probability: that the two mean the same.
        relation: what `b` does to `a`: `equivalent`, `contradicts`, `adds`, `omits` or `other`.
        a: the first text.
        b: the second.
        differences: at most five, weightiest first, and none for `same`; worked out when first read.
        languages: the codes of those in which the two were read.
        note: says so if no grammar was used.
        to_json: gives JSON.
        to_html: gives a page.
    """

    label: str
    probability: float
    relation: str
    a: str
    b: str
    find_differences: Callable[[], list[Difference]] = field(repr=False, compare=False)
    explain: Callable[[], Explanation] = field(repr=False, compare=False)
    languages: tuple[str, str] = field(default=_IN_ENGLISH, repr=False)
    note: str = field(default="", repr=False)

    def __bool__(self) -> bool:
        """So that `if model.check(a, b)` cannot pass by accident."""
        return self.label == SAME

    @cached_property
    def differences(self) -> list[Difference]:
        """Weightiest first."""
        return [] if self.label == SAME else self.find_differences()

    def to_dict(self, reasons: bool = True) -> dict[str, Any]:
        facts = {name: getattr(self, name) for name in ("label", "probability", "relation", "a", "b")}
        if self.languages != _IN_ENGLISH:
            facts |= {"languages": list(self.languages), "note": self.note}
        if reasons:
            facts["differences"] = [difference.to_dict() for difference in self.differences]
        return {"format_version": 1, **facts}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=1)

    def to_html(self) -> str:
        from treesim.results.pages import render

        return render("verdict_page.html", verdict=self)

    def _repr_html_(self) -> str:
        from treesim.results.pages import render

        return render("verdict_inline.html", verdict=self)

    def __str__(self) -> str:
        headline = f"{self.label} ({self.relation}, probability {self.probability:.2f})"
        return "\n".join([headline, *reasons(self.differences), *filter(None, [self.note])])


def reasons(differences: Sequence[Difference]) -> list[str]:
    return list(dict.fromkeys(printable(f"  {difference.kind}: {difference.message}") for difference in differences))
