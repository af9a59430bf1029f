"""The sentences of answers and of sources, which are seldom as tidy as a document's."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from treesim.documents.splitting import split_document
from treesim.languages.language import Language

_AFTER_A_STOP = re.compile(r"(?<=[.?!]\s)[^\W\d_]")
_BREAK = re.compile(
    r"[\r\n]\s*(?=[-+*•|#\d]|[^\W\d_][\w ]{0,30}:)|(?<=[:*|])\s*[\r\n]\s*"  # a line that is not wrapped prose
    r"|(?<=[a-z]{3}[.?!])(?=[A-Z][a-z])"  # a stop that lost its space when passages were pasted together
    r"|(?<=[\d°][A-Z]\.)\s+(?=[A-Z])"  # the letter of 61°F is no initial
)
_BULLET = re.compile(r"(?:[-+*•]|\d{1,2}[.)])\s+")
_PIECE = re.compile(r"\S+(?:\s+\S+){0,99}")  # an entailment model overlooks much in a longer one
HOURS = re.compile(r"(?<![\d:])(\d\d?):(\d\d?)-(\d\d?):(\d\d?)(?![\d:])")


def padded_hours(hours: re.Match[str]) -> str:
    """Records write 9:0-17:0, and answers copy that."""
    return "{:0>2}:{:0>2} - {:0>2}:{:0>2}".format(*hours.groups())


class Line(NamedTuple):
    """A sentence, an item or a heading."""

    start: int  # after its bullet
    end: int
    bullet: str


def split_lines(text: str, language: Language) -> Iterator[Line]:
    for sentence in split_document(_with_capitals(text), language):
        cuts = [found.end() for found in _BREAK.finditer(text, sentence.body, sentence.end)]
        bullet = text[sentence.start : sentence.body].strip()
        for start, end in pairwise([sentence.body, *cuts, sentence.end]):
            if inner := _BULLET.match(text, start, end):
                bullet, start = inner[0].strip(), inner.end()
            for piece in _PIECE.finditer(text, start, end):
                if any(map(str.isalnum, piece[0])) and not _is_lone_bullet(text, piece):
                    yield Line(*piece.span(), bullet)
            bullet = ""


def _is_lone_bullet(text: str, piece: re.Match[str]) -> bool:
    is_on_the_same_line = text[piece.end() : piece.end() + 1] == " " and text[piece.end() + 1 : piece.end() + 2].strip()
    return bool(is_on_the_same_line and _BULLET.fullmatch(f"{piece[0]} ") and text[piece.start() - 1] == "\n")


def _with_capitals(text: str) -> str:
    """Where most sentences open in lower case, such a letter does not show that a stop belongs to an abbreviation."""
    openings = _AFTER_A_STOP.findall(text)
    if 2 * sum(map(str.islower, openings)) <= len(openings) or not text.lstrip()[:1].islower():
        return text
    return _AFTER_A_STOP.sub(lambda letter: letter[0].upper()[0], text)
