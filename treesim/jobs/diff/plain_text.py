"""An entry's words as they are judged: without what is structure, and with a way back to the document."""

import re
from collections.abc import Iterable

from treesim.documents.splitting import as_seen
from treesim.languages.spelling import Respelt

Replacement = tuple[int, int, str]  # a span of the document, and what stands for it
_QUOTES_AND_DASHES = str.maketrans("‘’“”„‐‑–—", '\'\'"""----')
_LIGATURES = str.maketrans({"…": "...", "\u00ad": "", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_SINGLE_QUOTES = re.compile(r"(?<![\w'])'(?=\w)([^']{1,200})'(?!\w)")


def with_plain_quotes(text: str) -> str:
    """Each character keeps its place."""
    return text.translate(_QUOTES_AND_DASHES)


def plainly_set(text: str) -> str:
    """With one style of quotes and dashes, and no ligatures."""
    plain = as_seen(text)
    plain = plain if plain.isascii() else with_plain_quotes(plain).translate(_LIGATURES)
    return _SINGLE_QUOTES.sub(r'"\1"', plain) if "'" in plain else plain


def replaced(text: str, start: int, end: int, replacements: Iterable[Replacement]) -> Respelt:
    """A stretch of a document. Its origins are offsets into the document, and overlapping replacements are left out."""
    pieces, origins, done = [], [], start
    for first, last, new in [*sorted(replacements), (end, end, "")]:
        if done <= first <= end:
            pieces += [text[done:first], new]
            origins += [(index, index + 1) for index in range(done, first)] + [(first, last)] * len(new)
            done = min(last, end)
    return Respelt("".join(pieces), origins)
