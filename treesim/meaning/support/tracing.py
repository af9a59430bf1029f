"""Cutting and joining text whose every character remembers where in the answer it stood."""

from collections.abc import Iterable

from treesim.languages.spelling import Respelt, Span

_NOWHERE = (-1, -1)


def supplied(text: str) -> Respelt:
    """Words that are not from the answer, such as those of the question."""
    return Respelt(text, [_NOWHERE] * len(text))


def part(traced: Respelt, start: int, end: int | None = None) -> Respelt:
    return Respelt(traced.text[start:end], traced.origins[start:end])


def stripped(traced: Respelt, characters: str = " ,;:") -> Respelt:
    return part(traced, len(traced.text) - len(traced.text.lstrip(characters)), len(traced.text.rstrip(characters)))


def joined(parts: Iterable[Respelt]) -> Respelt:
    """With a space between them."""
    kept = [piece for piece in parts if piece.text]
    origins = [origin for piece in kept for origin in (_NOWHERE, *piece.origins)]
    return Respelt(" ".join(piece.text for piece in kept), origins[1:])


def traced_through(respelt: Respelt, earlier: Respelt) -> Respelt:
    """A respelling of `earlier.text`, with origins in what that came from."""
    return Respelt(respelt.text, [extent(earlier.origins[start:end]) or _NOWHERE for start, end in respelt.origins])


def extent(origins: Iterable[Span]) -> Span | None:
    """From the first to the last that is in the answer."""
    known = [origin for origin in origins if origin != _NOWHERE]
    return (min(known)[0], max(known)[1]) if known else None
