"""Two readings side by side. This is what a rule looks at."""

from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from treesim.judge.opinions import Opinion
from treesim.kernels.aligned.aligned_texts import AlignedText
from treesim.meaning.mentions import Matched, match_mentions
from treesim.parsing.reading import Reading

_REWORDED_SHARE = 0.05  # of a long text's content words, that may be new in a pair that is still close
_NEW_FROM = 0.3  # of a word's novelty
_MOSTLY = 0.5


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
        """Not so two texts with mostly the same words, of which one was taken for a neighbouring language."""
        if self.a.language is self.b.language:
            return False
        ours, theirs = (
            {word for word in text.parse.words if word.isalpha() and not word[0].isupper()} for text in (self.a, self.b)
        )
        return len(ours & theirs) < _MOSTLY * max(len(ours), len(theirs), 1)

    @cached_property
    def gaps(self) -> list[Edit]:
        """Where the words differ, as a plain diff finds it."""
        steps = SequenceMatcher(None, self.a.forms, self.b.forms, autojunk=False).get_opcodes()
        return [Edit(range(i, k), range(j, m)) for step, i, k, j, m in steps if step != "equal"]

    @property
    def whole(self) -> Edit:
        return Edit(range(len(self.a.forms)), range(len(self.b.forms)))


class AlignedPair(Comparison):
    """With what the trees and the judge make of it."""

    def __init__(self, a: Reading, b: Reading, aligned: tuple[AlignedText, AlignedText], opinion: Opinion) -> None:
        super().__init__(a, b)
        self.aligned, self.opinion = aligned, opinion

    def turned(self) -> "AlignedPair":
        return AlignedPair(self.b, self.a, self.aligned[::-1], self.opinion.turned())

    @cached_property
    def links(self) -> list[Link]:
        lemmas_a, lemmas_b = self.a.parse.lemmas, self.b.parse.lemmas
        return [Link(i, j, lemmas_a[i] == lemmas_b[j]) for i, j in self.aligned[0].partner.items()]

    @cached_property
    def novelty(self) -> list[dict[int, float]]:
        """For the content words of each text, how unlike each is to all words of the other: from 0 to 1."""
        sides = zip((self.a, self.b), self.aligned)
        return [{word: 1 - aligned.closest.get(word, 1.0) for word in text.content} for text, aligned in sides]

    @cached_property
    def is_close(self) -> bool:
        """Besides its values, one of the texts has at most a word of its own, so two values are surely of one thing."""
        if self.is_translation:  # which has to keep every value
            return True
        sides = zip((self.a, self.b), self.novelty)
        reworded = min(sum(new[word] > _NEW_FROM for word in new.keys() - text.value_words) for text, new in sides)
        return reworded <= max(1, _REWORDED_SHARE * min(len(self.a.content), len(self.b.content)))
