"""The types of the replies, for the OpenAPI description. The tests hold the results' `to_dict` to them."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from treesim.results.claim import Claim
from treesim.results.verdict import Difference, Span


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Refusal(Shape):
    detail: str = Field(description="The cause, and what to do about it.")
    results: list[Any] | None = Field(None, description="If only some rows of a list failed: null for each of those.")
    failed: list[int] | None = Field(None, description="The positions of those rows.")


class Health(Shape):
    status: Literal["ok"]
    version: str


class Result(Shape):
    warnings: list[str] = Field([], description="Those of the whole request. Absent if there is none.")


class Verdict(Result):
    format_version: int
    label: Literal["same", "different", "unsure"]
    probability: float
    relation: Literal["equivalent", "contradicts", "adds", "omits", "other"]
    a: str
    b: str
    languages: tuple[str, str] = ("en", "en")
    note: str = ""
    differences: list[Difference] | None = Field(None, description="Only with `reasons`.")


class Graded(Result):
    format_version: int
    passed: bool
    probability: float
    reference: str
    answer: str
    note: str = ""
    differences: list[Difference] | None = Field(None, description="Only with `reasons`.")


class Support(Result):
    format_version: int
    supported: bool
    probability: float
    share: float
    answer: str
    question: str
    note: str = ""
    claims: list[Claim]
    unchecked: list[tuple[int, int]] = Field(description="The spans of the answer that claim nothing.")


class Change(Shape):
    status: Literal["changed", "added", "removed", "reworded", "unchanged"]
    moved: bool
    old: str
    new: str
    span_old: Span | None
    span_new: Span | None
    where_old: str
    where_new: str
    note: str
    heading: str
    clause: str
    summary: str
    differences: list[Difference]


class Topic(Shape):
    name: str
    entries: list[int] = Field(description="Places in `changes`.")


class Renumbering(Shape):
    old: str
    new: str


class Replacement(Renumbering):
    times: int


class Changes(Result):
    format_version: int
    counts: dict[str, int]
    topics: list[Topic]
    ranking: list[int] = Field(description="Places in `changes`, weightiest first.")
    renames: list[Replacement]
    changes: list[Change]
    links: list[Replacement]
    renumbering: list[Renumbering]
    cautions: list[str]


class Hit(Result):
    id: str | int
    text: str
    payload: Any
    score: float
    probability: float | None = Field(None, description="That its answer serves the query. Only from a lookup.")


class Nearest(Hit):
    probability: float
    is_hit: bool = Field(description="Whether a lookup gives this entry.")
    reason: str = Field(description="Why it does not.")
    verdict: Verdict


class Added(Result):
    ids: list[str | int]
    replaced: int


class Removed(Result):
    removed: int
