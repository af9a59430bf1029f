"""A text cut into the pieces that differences fall on, and the rest."""

import re
from collections.abc import Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby, pairwise

from treesim.common.words import WORD

Spans = Iterable[tuple[int, int] | None]
# A number is one, so that 1,500 is replaced as a whole.
TOKEN = re.compile(rf"\d+(?:[.,]\d+)+|{WORD.pattern}|\s+|.")
_MANY_TOKENS = 2000  # from which the commonest are no longer looked for, as that takes quadratic time


def pieces(text: str, spans: Spans) -> list[tuple[str, bool]]:
    """Each with whether it is marked."""
    marked = {place for span in spans if span for place in range(*span)}
    runs = groupby(enumerate(text), key=lambda item: item[0] in marked)
    return [("".join(character for _, character in run), is_marked) for is_marked, run in runs]


def marked(text: str, spans: Spans, before: str = "[", after: str = "]") -> str:
    return "".join(f"{before}{piece}{after}" if is_marked else piece for piece, is_marked in pieces(text, spans))


def layered(text: str, spans: Spans, edits: Spans) -> list[tuple[str, bool, bool]]:
    """Each piece with whether it is marked, and whether it is edited without being marked."""
    marks = {place for span in spans if span for place in range(*span)}
    edited = {place for span in edits if span for place in range(*span)} - marks
    runs = groupby(enumerate(text), key=lambda item: (item[0] in marks, item[0] in edited))
    return [("".join(character for _, character in run), *layers) for layers, run in runs]


def token_edits(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[range, range]]:
    """What was replaced by what. A space is the token " ", and one alone does not part two edits."""
    ours, theirs = ([place for place, token in enumerate(side) if token != " "] for side in (old, new))
    matcher = SequenceMatcher(None, [old[i] for i in ours], [new[j] for j in theirs], len(theirs) > _MANY_TOKENS)
    kept = [(ours[i + n], theirs[j + n]) for i, j, size in matcher.get_matching_blocks() for n in range(size)]
    edits = []
    for (i, j), (k, m) in pairwise([(-1, -1), *kept, (len(old), len(new))]):
        i, j = i + 1, j + 1
        while i < k and j < m and old[i] == new[j]:
            i, j = i + 1, j + 1
        while i < k and j < m and old[k - 1] == new[m - 1]:
            k, m = k - 1, m - 1
        if i < k or j < m:
            edits.append((range(i, k), range(j, m)))
    return edits


def word_edits(a: str, b: str) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """The span of each text that each edit of a plain word diff covers. One of the two may be empty."""
    x, y = TOKEN.findall(a), TOKEN.findall(b)
    starts_a, starts_b = (list(accumulate(map(len, tokens), initial=0)) for tokens in (x, y))
    edits = token_edits(*([token.strip() or " " for token in tokens] for tokens in (x, y)))
    return [((starts_a[i.start], starts_a[i.stop]), (starts_b[j.start], starts_b[j.stop])) for i, j in edits]


def unshared_words(a: str, b: str) -> tuple[list[tuple[int, int] | None], list[tuple[int, int] | None]]:
    """The spans of each text that a plain word diff would mark."""
    edits = word_edits(a, b)
    return _trimmed(a, (span for span, _ in edits)), _trimmed(b, (span for _, span in edits))


def _trimmed(text: str, spans: Iterable[tuple[int, int]]) -> list[tuple[int, int] | None]:
    found = ((start, end, text[start:end]) for start, end in spans)
    return [(end - len(words.lstrip()), start + len(words.rstrip())) for start, end, words in found if words.strip()]
