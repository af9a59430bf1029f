"""One spelling for the same words, with a map back to the characters that the user wrote."""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from treesim.languages.english.contractions import APOSTROPHES, CONTRACTION, written_out
from treesim.languages.english.grammar import MODALS
from treesim.languages.english.negation import NEGATIONS
from treesim.languages.english.stop_words import ENGLISH

Span = tuple[int, int]
Replace = Callable[[re.Match[str]], str]

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\ufeff\ud800-\udfff]")
_INLINE_TAGS = "a b i u em strong span code kbd mark small font abbr cite q tt".split()
_BLOCK_TAGS = "div pre blockquote h1 h2 h3 h4 h5 h6 ul ol dl dt dd table thead tbody tr td th html body section".split()
_LONE_TAGS = "p li br hr img".split()  # need no closing tag
_ATTRIBUTE = r"""\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+)"""
_TAG = re.compile(
    rf"""</?({"|".join(_INLINE_TAGS + _BLOCK_TAGS + _LONE_TAGS)})(?:{_ATTRIBUTE})*+\s*/?>""",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"(?<![\w*`])(\*{1,3}|_{1,3}|`)(?=[^\s*_`]|[*_]{1,2}\w)(.{1,400}?)(?<=\S)\1(?![\w*`])")
# Ligatures, full-width forms and mathematical letters. Not every compatibility form: 10² is not 102.
_VARIANTS = re.compile("[\u0132\u0133\u2026\u2103\u2109\ufb00-\ufb06\uff01-\uffee\U0001d400-\U0001d7ff]")
_CAPITALS = re.compile(r"\b[A-Z]+\b(?:[^a-zA-Z]+[A-Z]+\b)*")
# Function words that are also abbreviations say nothing about whether a text is shouted.
_SHOUTED = (ENGLISH | NEGATIONS | MODALS) - set("a i am as at be ca do in is it me my or so up us who wo an".split())


def _without_tag(match: re.Match[str]) -> str:
    """A tag that is never closed, or never opened, is being talked about and stays."""
    name, text = match[1].lower(), match.string
    is_paired = f"<{match[1]}" in text and f"</{match[1]}" in text
    return match[0] if not (is_paired or name in _LONE_TAGS) else "" if name in _INLINE_TAGS else " "


def _lowered(match: re.Match[str]) -> str:
    words = re.findall("[a-z]+", match[0].lower())
    if _SHOUTED.isdisjoint(words) and not (len(words) > 1 and match.string.isupper()):
        return match[0]
    lowered = re.sub(r"\bi\b|(?<=[.?!] )[a-z]", lambda letter: letter[0].upper(), match[0].lower())
    return lowered if match.start() and match.string[match.start() - 2] not in ".?!" else match[0][0] + lowered[1:]


_SPACES: tuple[re.Pattern[str], Replace] = (
    re.compile(r"\s{2,}|[^\S ]|^ | $"),
    lambda match: " " * (match.start() > 0 and match.end() < len(match.string)),
)
_TIDYING: list[tuple[re.Pattern[str], Replace]] = [
    (_INVISIBLE, lambda match: ""),
    _SPACES,
    (re.compile(r"[!-~]?[^\x00-\x7f]+"), lambda match: unicodedata.normalize("NFC", match[0])),
]
_RESPELLING: list[tuple[re.Pattern[str], Replace]] = [
    (_TAG, _without_tag),
    (re.compile(r"&#?\w{1,30};"), lambda match: html.unescape(match[0])),
    (_VARIANTS, lambda match: unicodedata.normalize("NFKC", match[0])),
    *_TIDYING,
    (re.compile(rf"[’‘]|(?<=\w)[{APOSTROPHES[1:]}](?=\w)"), lambda match: "'"),
    (re.compile("[“”]"), lambda match: '"'),
    *[(_EMPHASIS, lambda match: match[2])] * 2,  # emphasis nests
    (_CAPITALS, _lowered),
    (CONTRACTION, written_out),
]


def tidy(text: str) -> str:
    """Without differences of white space, invisible characters or composition. It still reads as it was written."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def respell(text: str) -> str:
    """A tidy text as the models read it. One that is nothing but markup stays as it is."""
    spelt = text
    for pattern, replace in _RESPELLING:
        spelt = pattern.sub(replace, spelt)
    return spelt or text


class Respelt(NamedTuple):
    text: str
    origins: list[Span]  # of each character, in what the user wrote

    @classmethod
    def unchanged(cls, text: str) -> "Respelt":
        return cls(text, [(index, index + 1) for index in range(len(text))])

    def origin(self, start: int, end: int) -> Span:
        return self.origins[start][0], self.origins[end - 1][1]


def respell_with_origins(written: str) -> Respelt:
    """`respell(tidy(written))`, and where each of its characters came from."""
    tidied = rewritten(Respelt.unchanged(written), _TIDYING)
    spelt = rewritten(tidied, _RESPELLING)
    return spelt if spelt.text else tidied


def rewritten(source: Respelt, rules: Sequence[tuple[re.Pattern[str], Replace]]) -> Respelt:
    for pattern, replace in rules:
        pieces, origins, done = [], [], 0
        for match in pattern.finditer(source.text):
            new, start = replace(match), match.start()
            kept = match[0].lower().find(new.lower())  # found if only the case, or what is around it, changed
            own = source.origins[start + kept : start + kept + len(new)]
            if kept < 0 or len(own) != len(new):
                own = [source.origin(*match.span())] * len(new)
            pieces += [source.text[done:start], new]
            origins += source.origins[done:start] + own
            done = match.end()
        source = Respelt("".join(pieces) + source.text[done:], origins + source.origins[done:])
    return source
