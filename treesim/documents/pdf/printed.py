"""Words where they are printed. Lengths are in points, and heights count down the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from treesim.documents.builder import PLAIN, Look

_ASCENT, _DESCENT = 0.75, 0.2  # of a font's size


@dataclass(slots=True)
class Word:
    """Or the part of one that is set in one way."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False
    look: Look = PLAIN
    is_spaced: bool = False  # from the one before
    ends_in_space: bool = False  # one that the file prints, and not a mere gap
    note: "list[Phrase]" = field(default_factory=list)  # the footnote that it refers to


class Phrase:
    """Words that follow each other on a line with no wide gap: a line of a paragraph, a column or a cell."""

    def __init__(self, words: list[Word], page: int) -> None:
        longest = max(words, key=lambda word: len(word.text))
        self.words, self.page, self.baseline, self.size = words, page, longest.baseline, longest.size
        self.left, self.right = min(word.left for word in words), max(word.right for word in words)
        self.top, self.bottom = self.baseline - _ASCENT * self.size, self.baseline + _DESCENT * self.size
        self.text = "".join(f" {word.text}" if word.is_spaced else word.text for word in words).lstrip()
        self.is_bold = all(word.is_bold for word in words if any(map(str.isalpha, word.text)))
        self.is_item = False  # whether a bullet or a number opens it

    @property
    def ends_sentence(self) -> bool:
        return self.text.rstrip("\"'”’)]†").endswith(tuple(".:;?!。？！"))

    @property
    def goes_on(self) -> bool:
        """Whether it opens as the middle of a sentence does."""
        return self.text[0].islower() and not self.is_item

    @property
    def first_width(self) -> float:
        """Of its first word, with a space."""
        end = next((place for place, word in enumerate(self.words) if place and word.is_spaced), len(self.words))
        return self.words[end - 1].right - self.words[0].left + self.size / 3


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, things: "Iterable[Phrase | Box]") -> "Box":
        lefts, tops, rights, bottoms = zip(*((one.left, one.top, one.right, one.bottom) for one in things))
        return cls(min(lefts), min(tops), max(rights), max(bottoms))


class Picture(NamedTuple):
    digest: str
    pixels: int


@dataclass
class Page:
    number: int
    top: float
    bottom: float
    phrases: list[Phrase]  # in the order in which they are drawn
    slanted: list[str]  # what runs in another direction than most of the text, such as a watermark
    pictures: list[Picture]
    uprights: list[Box]  # thin vertical lines
    has_drawing: bool

    def remove(self, phrases: Iterable[Phrase]) -> None:
        gone = set(phrases)
        self.phrases = [phrase for phrase in self.phrases if phrase not in gone]

    def replace(self, old: Sequence[Phrase], words: list[Word]) -> Phrase:
        """Puts one phrase of these words where the last of the old ones was drawn."""
        self.phrases[self.phrases.index(old[-1])] = new = Phrase(words, self.number)
        self.remove(old)
        return new


def share_width(a: Phrase | Box, b: Phrase | Box) -> bool:
    return a.left < b.right and b.left < a.right


def lines_of(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    """From the top, and each from the left."""
    lines = list[list[Phrase]]()
    for phrase in sorted(phrases, key=lambda phrase: phrase.baseline):
        if lines and phrase.baseline - lines[-1][0].baseline < 0.4 * max(phrase.size, lines[-1][0].size):
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda phrase: phrase.left) for line in lines]


def words_of(phrases: Iterable[Phrase]) -> list[Word]:
    """With a space between phrases."""
    words = []
    for phrase in phrases:
        phrase.words[0].is_spaced = True
        words += phrase.words
    return words


def text_of(phrases: Iterable[Phrase]) -> str:
    return " ".join(phrase.text for phrase in phrases)
