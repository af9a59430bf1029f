"""Two readings side by side. This is what a rule looks at."""

from functools import cached_property
from typing import NamedTuple

from treesim.kernels.aligned.links import AlignedText
from treesim.kernels.leaves import Floats
from treesim.meaning.accounting import Account, account_for
from treesim.meaning.content_edits import ContentEdits, content_edits
from treesim.meaning.converses import find_converse
from treesim.meaning.marker_pairs import MarkerPairs, pair_markers
from treesim.meaning.mentions import Matched, match_mentions
from treesim.meaning.translation import account_across, is_translation
from treesim.parsing.reading import Reading
from treesim.settings import Settings

_REWORDED_SHARE = 0.05  # of a long text's content words, that may be new in a pair that is still close
_SHORT_WORDS = 12
_EDITED_BY_TRANSLATING = 1  # place, besides the words that nothing accounts for
_LONGEST_VOUCHED = 25  # words; in a longer text, entailment overlooks one of them


class Edit(NamedTuple):
    """Words of the first text, and what the second has for them. An empty range says where the other's would go."""

    a: range = range(0)
    b: range = range(0)

    def overlaps(self, other: "Edit") -> bool:
        return not (set(self.a).isdisjoint(other.a) and set(self.b).isdisjoint(other.b))


class Link(NamedTuple):
    """Two words that the trees align, by their positions in the parses."""

    a: int
    b: int
    is_verbatim: bool


class Comparison:
    def __init__(self, a: Reading, b: Reading) -> None:
        self.a, self.b = a, b

    @cached_property
    def mentions(self) -> Matched:
        return match_mentions(self.a, self.b)

    @cached_property
    def is_translation(self) -> bool:
        return is_translation(self.a, self.b)

    @property
    def whole(self) -> Edit:
        return Edit(range(len(self.a.forms)), range(len(self.b.forms)))


class AlignedPair(Comparison):
    """With what the trees and the entailment model make of it."""

    def __init__(
        self, a: Reading, b: Reading, aligned: tuple[AlignedText, AlignedText], odds: Floats, settings: Settings
    ) -> None:
        super().__init__(a, b)
        self.aligned, self.settings = aligned, settings
        self.odds = odds  # (a to b, b to a) × (entailment, contradiction)

    def turned(self) -> "AlignedPair":
        return AlignedPair(self.b, self.a, self.aligned[::-1], self.odds[::-1], self.settings)

    @cached_property
    def links(self) -> list[Link]:
        lemmas_a, lemmas_b = self.a.parse.lemmas, self.b.parse.lemmas
        return [Link(i, j, lemmas_a[i] == lemmas_b[j]) for i, j in self.aligned[0].partner.items()]

    @cached_property
    def account(self) -> Account:
        if self.is_translation:
            return account_across(self.a, self.b, self.aligned, self.mentions, self.settings.synonym_from)
        return account_for(self.a, self.b, self.mentions)

    @cached_property
    def content(self) -> ContentEdits:
        return content_edits(self.a, self.b, self.account, self.aligned[0].partner)

    @cached_property
    def partner(self) -> dict[int, int]:
        """Of each word of `a`: the word that accounts for it, or else the one that replaced it."""
        open_b = set(self.account.open_b)
        linked = {i: j for i in self.account.open_a if (j := self.aligned[0].partner.get(i, -1)) in open_b}
        return (
            {x.start: y.start for x, y in self.content.replaced if len(x) == len(y) == 1}
            | linked
            | self.account.partner
        )

    @cached_property
    def markers(self) -> MarkerPairs:
        return pair_markers(self.a, self.b, self.partner)

    @cached_property
    def converse(self) -> tuple[int, int] | None:
        return find_converse(self.a, self.b, self.account)

    @property
    def weaker_way(self) -> float:
        return float(self.odds[:, 0].min())

    @cached_property
    def is_close(self) -> bool:
        """One of the texts has at most a word that the other does not account for, so each edit stands out."""
        if self.is_translation:  # which has to keep every value
            return True
        reworded = min(len(self.content.open_a), len(self.content.open_b))
        return reworded <= max(1, _REWORDED_SHARE * min(len(self.a.content), len(self.b.content)))

    @cached_property
    def edited_places(self) -> int:
        """Where the texts differ in more than punctuation and glue."""
        if self.is_translation:
            return _EDITED_BY_TRANSLATING + self.content.total
        return sum(
            any(map(self.a.says_something, x)) or any(map(self.b.says_something, y)) for x, y in self.account.gaps
        )

    @cached_property
    def fewer_words(self) -> int:
        return min(self.a.word_count, self.b.word_count)

    @property
    def is_long(self) -> bool:
        return self.fewer_words > _SHORT_WORDS

    def is_vouched_for(self, margin: float = 0) -> bool:
        """The entailment model is sure both ways, of texts that are short enough for it to notice each word."""
        return self.fewer_words <= _LONGEST_VOUCHED and self.weaker_way >= self.settings.harmless_from + margin

    def is_synonym(self, side: int, phrase: range) -> bool:
        """In its sentence, to judge by the vectors, and entailment does not object. Side 0 is `a`."""
        telling = self.content.open_b if side else self.content.open_a
        closest = (self.aligned[side].closest.get(word, 1.0) for word in phrase if word in telling)
        return self.weaker_way > 0 and min(closest, default=1.0) >= self.settings.synonym_from
