"""A long pair of texts, in parts of a length that the judge has learnt from. Nothing that differs is left out."""

import re
from collections.abc import Callable, Iterator

from rapidfuzz.distance import Indel

from treesim.common.words import WORD
from treesim.languages.language import Language

TextPair = tuple[str, str]
Length = Callable[..., int]  # of texts together, in tokens
_READ_WHOLE = 144  # tokens
_CUTS_TRIED = 9


def parts_of(pair: TextPair, language: Language, length: Length, window: int, is_whole: bool) -> list[TextPair]:
    """With `is_whole`, only a pair that passes the window is cut up."""
    longest = window if is_whole else min(window, _READ_WHOLE)
    if length(*pair) <= longest:
        return [pair]
    return list(_halved(_without_common_sentences(pair, language), language, length, longest, window)) or [("", "")]


def _without_common_sentences(pair: TextPair, language: Language) -> TextPair:
    """Where sentences were only added, dropped or moved, one that stayed is kept, to show that."""
    a, b = map(language.sentences, pair)
    common = [(i + step, j + step) for i, j, size in Indel.opcodes(a, b).as_matching_blocks() for step in range(size)]

    def without(dropped: list[tuple[int, int]]) -> TextPair:
        in_a, in_b = {i for i, _ in dropped}, {j for _, j in dropped}
        return (
            " ".join(sentence for i, sentence in enumerate(a) if i not in in_a),
            " ".join(sentence for j, sentence in enumerate(b) if j not in in_b),
        )

    x, y = without(common)
    if x and y and x != y:
        return x, y
    first_edit = next((k for k, places in enumerate(common) if places != (k, k)), len(common) - 1)
    return without(common[:first_edit] + common[first_edit + 1 :])


def _halved(pair: TextPair, language: Language, length: Length, longest: int, window: int) -> Iterator[TextPair]:
    """Cut between sentences; and within one only if the pair passes the window."""
    if pair[0] == pair[1]:
        return
    size, cuts = length(*pair), [[start for start, _ in language.sentence_spans(text)[1:]] for text in pair]
    if size > window and not all(cuts):
        cuts = [found or _cuts_within(text) for found, text in zip(cuts, pair)]
    elif size <= longest or not all(cuts):
        yield pair
        return
    is_turned = len(pair[0]) < len(pair[1])
    (long, long_cuts), (short, short_cuts) = list(zip(pair, cuts))[:: -1 if is_turned else 1]
    cut = min(long_cuts, key=lambda place: abs(place - len(long) / 2))
    for half in zip((long[:cut].strip(), long[cut:].strip()), _cut_alike(short, short_cuts, long, cut)):
        yield from _halved(half[::-1] if is_turned else half, language, length, longest, window)


def _cuts_within(text: str) -> list[int]:
    return [space.end() for space in re.finditer(" ", text)] or list(range(1, len(text)))


def _cut_alike(text: str, cuts: list[int], other: str, other_cut: int) -> TextPair:
    """Where its halves have most words in common with those of the other text. A single character stands in both."""
    if not cuts:
        return text, text
    expected, before, after = len(text) * other_cut / len(other), _words(other[:other_cut]), _words(other[other_cut:])
    near = sorted(cuts, key=lambda place: abs(place - expected))[:_CUTS_TRIED]
    cut = max(
        near,
        key=lambda place: (
            Indel.similarity(_words(text[:place]), before) + Indel.similarity(_words(text[place:]), after)
        ),
    )
    return text[:cut].strip(), text[cut:].strip()


def _words(text: str) -> list[str]:
    return WORD.findall(text.lower())
