"""What an index answers."""

from dataclasses import asdict, dataclass
from typing import Any

from treesim.results.verdict import Verdict


@dataclass(frozen=True)
class IndexHit:
    """An entry that `lookup` or `search` found.

    Attributes:
        id: the entry's.
        text: the entry's.
        payload: the entry's.
        score: its similarity to the query.
        probability: that its answer serves the query; `None` from `search`.
    """

    id: str | int
    text: str
    payload: Any
    score: float
    probability: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "probability" or value is not None}


@dataclass(frozen=True)
class Nearest:
    """The entry that fits a query best, hit or not.

    Attributes:
        id: the entry's.
        text: the entry's.
        payload: the entry's.
        score: its similarity to the query.
        verdict: whether its answer serves the query; `a` is the query, and `b` the entry's text.
        probability: the verdict's.
        tied_with: the id of an entry with another payload that fits about as well, or `None`.
        is_hit: whether `lookup` gives this entry: its verdict is `same`, and there is no tie.
        reason: why it is no hit, or an empty string.
    """

    id: str | int
    text: str
    payload: Any
    score: float
    verdict: Verdict
    tied_with: str | int | None = None

    @property
    def probability(self) -> float:
        return self.verdict.probability

    @property
    def is_hit(self) -> bool:
        return bool(self.verdict) and self.tied_with is None

    @property
    def reason(self) -> str:
        if self.is_hit:
            return ""
        if self.verdict:
            return f"the entry {self.tied_with!r}, which has another payload, fits about as well"
        messages = dict.fromkeys(difference.message for difference in self.verdict.differences)
        return "; ".join(messages) or "it is not likely enough that its answer serves the query"

    def to_dict(self) -> dict[str, Any]:
        names = ("id", "text", "payload", "score", "probability", "is_hit", "reason")
        return {name: getattr(self, name) for name in names} | {"verdict": self.verdict.to_dict()}
