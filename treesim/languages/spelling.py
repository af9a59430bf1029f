"""One spelling for the same words, with a map back to the characters that the user wrote."""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

Span = tuple[int, int]
Rewriting = tuple[re.Pattern[str], Callable[[re.Match[str]], str]]

APOSTROPHES = "'’‘ʼ´`′"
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


def _without_tag(match: re.Match[str]) -> str:
    """A tag that is never closed, or never opened, is being talked about and stays."""
    name, text = match[1].lower(), match.string
    is_paired = f"<{match[1]}" in text and f"</{match[1]}" in text
    return match[0] if not (is_paired or name in _LONE_TAGS) else "" if name in _INLINE_TAGS else " "


_SPACES: Rewriting = (
    re.compile(r"\s{2,}|[^\S ]|^ | $"),
    lambda match: " " if match.start() > 0 and match.end() < len(match.string) else "",
)
_TIDYING: list[Rewriting] = [
    (_INVISIBLE, lambda match: ""),
    _SPACES,
    (re.compile(r"[!-~]?[^\x00-\x7f]+"), lambda match: unicodedata.normalize("NFC", match[0])),
]
_RESPELLING: list[Rewriting] = [
    (_TAG, _without_tag),
    (re.compile(r"&#?\w{1,30};"), lambda match: html.unescape(match[0])),
    (_VARIANTS, lambda match: unicodedata.normalize("NFKC", match[0])),
    *_TIDYING,
    (re.compile(rf"[’‘]|(?<=\w)[{APOSTROPHES[1:]}](?=\w)"), lambda match: "'"),
    (re.compile("[“”]"), lambda match: '"'),
    *[(_EMPHASIS, lambda match: match[2])] * 2,  # emphasis nests
]


def tidy(text: str) -> str:
    """Without differences of white space, invisible characters or composition. It still reads as it was written."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


@lru_cache(maxsize=1 << 16)
def is_punctuation(word: str) -> bool:
    """Emoji carry meaning, so they count as words."""
    return not any(character.isalnum() or unicodedata.category(character) == "So" for character in word)


def is_latin(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith("LATIN")


def without_accents(word: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))


def respell(text: str, of_language: Sequence[Rewriting]) -> str:
    """A tidy text as the models read it. One that is nothing but markup stays as it is."""
    spelt = text
    for pattern, replace in (*_RESPELLING, *of_language):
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


def tidy_with_origins(written: str) -> Respelt:
    return rewritten(Respelt.unchanged(written), _TIDYING)


def respell_with_origins(written: str, of_language: Sequence[Rewriting]) -> Respelt:
    """`respell(tidy(written))`, and where each of its characters came from."""
    tidied = tidy_with_origins(written)
    spelt = rewritten(tidied, [*_RESPELLING, *of_language])
    return spelt if spelt.text else tidied


def rewritten(source: Respelt, rules: Sequence[Rewriting]) -> Respelt:
    for pattern, replace in rules:
        pieces, origins, done = [], [], 0
        for match in pattern.finditer(source.text):
            new, start = replace(match), match.start()
            kept = match[0].lower().find(new.lower())  # found if only the case, or what is around it, changed
            sources = source.origins[start + kept : start + kept + len(new)]
            if kept < 0 or len(sources) != len(new):
                sources = [source.origin(*match.span())] * len(new)
            pieces += [source.text[done:start], new]
            origins += source.origins[done:start] + sources
            done = match.end()
        source = Respelt("".join(pieces) + source.text[done:], origins + source.origins[done:])
    return source
