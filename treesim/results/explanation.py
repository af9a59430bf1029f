"""Why a pair got its score."""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from treesim.common.notices import printable
from treesim.results.layout import TreeView


@dataclass(frozen=True)
class WordPair:
    index_a: int  # among the leaves of the tree
    index_b: int
    word_a: str
    word_b: str
    similarity: float
    contribution: float


@dataclass(frozen=True)
class WordShare:
    """All that an aligned pair, or a word without a partner, adds: half of each term in which it takes part."""

    words: str
    share: float


@dataclass(frozen=True)
class Fragment:
    label: str
    text_a: str
    text_b: str
    contribution: float


@dataclass(frozen=True)
class Penalty:
    name: str
    reason: str
    leaves_a: list[int]
    leaves_b: list[int]
    contribution: float  # negative


@dataclass(frozen=True)
class Explanation:
    """The contributions of `alignment`, `fragments` and `penalties`, with `remainder`, add up to `score`."""

    score: float
    a: TreeView
    b: TreeView
    alignment: list[WordPair] = field(default_factory=list)
    fragments: list[Fragment] = field(default_factory=list)
    penalties: list[Penalty] = field(default_factory=list)
    remainder: float = 0.0  # from word pairs and fragments that are not listed
    shares: list[WordShare] = field(default_factory=list)

    @property
    def contributions(self) -> list[tuple[str, str, float]]:
        """Every term of the score as (kind, description, amount)."""
        terms = [("word", f"{p.word_a} ~ {p.word_b}", p.contribution) for p in self.alignment]
        terms += [("fragment", f"{f.label}: {f.text_a} ~ {f.text_b}", f.contribution) for f in self.fragments]
        terms.append(("rest", "all other word pairs and fragments", self.remainder))
        return terms + [("penalty", f"{p.name}: {p.reason}", p.contribution) for p in self.penalties]

    @property
    def terms(self) -> list[tuple[str, str, float]]:
        """The score as it is shown: the penalties, then each word's whole share. These too add up to it."""
        terms = [term for term in self.contributions if term[0] == "penalty"]
        terms = sorted(terms, key=lambda term: term[2]) + [("word", word.words, word.share) for word in self.shares]
        terms += [term for term in self.contributions if term[0] == "fragment"]
        rest = self.score - sum(amount for *_, amount in terms)
        return [*terms, ("rest", "all other fragments", rest)] if abs(rest) > 1e-6 else terms

    def showing(self, a: str, b: str) -> "Explanation":
        """With the texts as they were written, and not as they were respelt."""
        return replace(self, a=replace(self.a, text=a), b=replace(self.b, text=b))

    def to_dict(self) -> dict[str, Any]:
        return {"format_version": 1, **asdict(self)}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=1)

    def to_html(self) -> str:
        """A whole page, with both trees and the alignment drawn."""
        from treesim.results.pages import render

        return render("explanation_page.html", explanation=self)

    def _repr_html_(self) -> str:
        from treesim.results.pages import render

        return render("explanation_inline.html", explanation=self)

    def __str__(self) -> str:
        lines = [f"A: {self.a.text}", f"B: {self.b.text}", ""]
        lines += [f"{amount:+.3f}  {kind:<8}  {description}" for kind, description, amount in self.terms]
        return "\n".join(map(printable, [*lines, f"{self.score:6.3f}  similarity"]))
