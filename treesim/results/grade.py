"""Whether an answer is right, and if not, why."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from treesim.results.verdict import Difference, reasons


@dataclass(frozen=True)
class Grade:
    """Whether an answer is right. It is true only if it passed.

    Attributes:
        passed: whether it did.
        probability: that the answer is right.
        reference: the one that it comes closest to.
        answer: its text.
        differences: of a failure; their `a` is in the reference, and their `b` in the answer.
        note: says so if no grammar was used.
    """

    passed: bool
    probability: float
    reference: str
    answer: str
    find_differences: Callable[[], list[Difference]] = field(repr=False, compare=False)
    note: str = field(default="", repr=False)

    def __bool__(self) -> bool:
        return self.passed

    @cached_property
    def differences(self) -> list[Difference]:
        """Of a failure. Their `a` is in the reference, and their `b` in the answer."""
        return [] if self.passed else self.find_differences()

    def to_dict(self, reasons: bool = True) -> dict[str, Any]:
        facts = {name: getattr(self, name) for name in ("passed", "probability", "reference", "answer")}
        facts |= {"note": self.note} if self.note else {}
        if reasons:
            facts["differences"] = [difference.to_dict() for difference in self.differences]
        return {"format_version": 1, **facts}

    def __str__(self) -> str:
        headline = f"{'pass' if self.passed else 'fail'} (probability {self.probability:.2f})"
        return "\n".join([headline, *reasons(self.differences), *filter(None, [self.note])])
