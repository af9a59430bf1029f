"""A text cut into the pieces that differences fall on, and the rest."""

from collections.abc import Iterable
from itertools import groupby

Spans = Iterable[tuple[int, int] | None]


def pieces(text: str, spans: Spans, offset: int = 0) -> list[tuple[str, bool]]:
    """Each with whether it is marked. `offset` is where `text` starts in what the spans count."""
    marked = {place - offset for span in spans if span for place in range(*span)}
    runs = groupby(enumerate(text), key=lambda item: item[0] in marked)
    return [("".join(character for _, character in run), is_marked) for is_marked, run in runs]


def marked(text: str, spans: Spans, before: str = "[", after: str = "]", offset: int = 0) -> str:
    return "".join(
        f"{before}{piece}{after}" if is_marked else piece for piece, is_marked in pieces(text, spans, offset)
    )
