"""The bullets and numbers that hang beside the first line of an item."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from treesim.documents.document import WRAP
from treesim.documents.labels import label_at
from treesim.documents.pdf.printed import Box, Page, Phrase, lines_of, words_of
from treesim.languages.language import Language

_BULLETS = frozenset("•◦▪‣⁃∙·\uf0a7\uf0b7\uf0d8")
_MAY_BE_BULLETS = frozenset("●○■o-–—")  # or else check boxes, letters and signs
_FARTHEST = 5  # from a number to its words, in sizes of their font
_PROSE = 4  # words
_LONGEST_NUMBER = 20  # characters
_COLUMN = 15  # the least height of one, in sizes of its font
_RAGGED = 8  # points by which the longest lines of two pages may differ
_TOUCHING = re.compile(r"(?:\d{1,3}(?:\.\d{1,3})*\.|\d{1,3}(?:\.\d{1,3})+|\(\w{1,4}\))(?=[A-Z](?:[a-z]|[A-Z]{2}))")


def join_items(pages: Sequence[Page], language: Language) -> None:
    """A number joins its words, so that the two are no row of a table. A bullet is dropped, as in other formats."""
    lines = [(page, line) for page in pages for line in lines_of(page.phrases)]
    signs = defaultdict[int, list[str]](list)
    for _, (first, *others) in lines:
        if others and len(first.text) == 1:
            signs[round(first.left)].append(first.text)
    counts = Counter(sign for alike in signs.values() for sign in alike)
    for page, line in lines:
        done = set[Phrase]()
        for sign, words in pairwise(line):
            if sign in done or words.left - sign.right > _FARTHEST * words.size:
                continue
            alike = signs[round(sign.left)]
            is_alone = sign is line[0] and len(line) == 2
            is_usual = is_alone and counts[sign.text] > 1 and len(set(alike)) == 1 and not words.text[0].isdigit()
            is_bullet = sign.text in _BULLETS or (sign.text in _MAY_BE_BULLETS and is_usual)
            if is_bullet or (_is_number(sign.text, language) and (is_alone or len(words.words) >= _PROSE)):
                item = page.replace([sign, words], words_of([words] if is_bullet else [sign, words]))
                item.left, item.is_item = sign.left, True
                done |= {sign, words}
        for phrase in line:
            if phrase not in done and len(phrase.words) > 1 and phrase.words[0].text in _BULLETS:
                item = page.replace([phrase], phrase.words[1:])
                item.left, item.is_item = phrase.left, True
            elif phrase not in done:
                _part_number(page, phrase)


def _is_number(text: str, language: Language) -> bool:
    label = label_at(f"{text} X", 0, language) if len(text) < _LONGEST_NUMBER else None
    return label is not None and label.text == text and bool(label.number)


def _part_number(page: Page, phrase: Phrase) -> None:
    """One that is wider than its tab touches its first word."""
    first, *others = phrase.words
    if touching := _TOUCHING.match(first.text):
        look = first.look.plus(WRAP)._replace(value=f"{touching[0]}\u00ad\n")
        rest = replace(first, text=first.text[touching.end() :], is_spaced=True)
        number = replace(first, text=touching[0], look=look)
        page.replace([phrase], [number, rest, *others]).is_item = True


def indents_of(pages: Sequence[Page]) -> dict[Phrase, int]:
    """Of the items. None in a document with columns, where an item at the top of one seems to stand far in."""
    for page in pages:
        for above, below in pairwise(page.phrases):
            if below.left > above.right and above.top - below.bottom > _COLUMN * below.size:
                return {}
    sides = [[phrase for page in pages[start::2] for phrase in page.phrases] for start in (0, 1)]
    shift = 0.0
    if all(sides):  # facing pages have their margins the other way round
        odd, even = map(Box.around, sides)
        shift = odd.left - even.left if abs((odd.left - even.left) - (odd.right - even.right)) < _RAGGED else 0
    return {one: round(one.left + shift * is_even) for is_even, side in enumerate(sides) for one in side if one.is_item}
