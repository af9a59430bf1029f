"""A text cut into the pieces that differences fall on, and the rest."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import groupby

Spans = Iterable[tuple[int, int] | None]


def pieces(text: str, spans: Spans) -> list[tuple[str, bool]]:
    """Each with whether it is marked."""
    marked = {place for span in spans if span for place in range(*span)}
    runs = groupby(enumerate(text), key=lambda item: item[0] in marked)
    return [("".join(character for _, character in run), is_marked) for is_marked, run in runs]


def marked(text: str, spans: Spans, before: str = "[", after: str = "]") -> str:
    return "".join(f"{before}{piece}{after}" if is_marked else piece for piece, is_marked in pieces(text, spans))


def unshared_words(a: str, b: str) -> tuple[list[tuple[int, int] | None], list[tuple[int, int] | None]]:
    """The spans of each text that a plain word diff would mark."""
    x, y = (list(re.finditer(r"\w+|\S", text)) for text in (a, b))
    steps = SequenceMatcher(None, [word[0] for word in x], [word[0] for word in y], autojunk=False).get_opcodes()
    edits = [step for step in steps if step[0] != "equal"]
    return (
        [(x[i].start(), x[k - 1].end()) for _, i, k, _, _ in edits if i < k],
        [(y[j].start(), y[m - 1].end()) for _, _, _, j, m in edits if j < m],
    )
