"""An answer without what its reader is not meant to take as said: reasoning, what it takes back, and LaTeX's markup.

What is left out is overwritten with characters that `tidy` drops, so offsets still point into the text as it was given.
"""

import re
from collections.abc import Callable

from treesim.languages.language import Language
from treesim.languages.spelling import Respelt, tidy_with_origins

_NOTHING = "\u200b"
_REASONING = r"(?:think|thinking|thoughts?|reasoning|scratchpad|reflection|analysis)"
_OPENS = rf"(?:<{_REASONING}>|\[{_REASONING}\]|<\|begin_of_thought\|>)"
_CLOSES = rf"(?:</{_REASONING}>|\[/{_REASONING}\]|<\|end_of_thought\|>)"
_OPENING, _CLOSING = re.compile(_OPENS, re.IGNORECASE), re.compile(_CLOSES, re.IGNORECASE)
_LEFT_OPEN = re.compile(rf"(?:^|(?<=[.!?:]))\s*{_OPENS}", re.IGNORECASE)  # within a sentence it is talked about
_ANSWER_TAG = re.compile(r"<(/?)(?:final_?)?answer>", re.IGNORECASE)
# Each is replaced by what its group holds, or else by the string beside it.
_LATEX_MARKUP = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\\(?:text|math|operator)(?:bf|rm|it|name)?\{([^{}]*)\}", ""),
        (r"\\(?:left|right|displaystyle|[bB]igg?)(?![a-zA-Z])|\\!", ""),
        (r"\\[,;: ]", " "),
        (r"\\([%$])", ""),
        (r"(?<![^\s(=])[\u2010-\u2012—](?=[$€£]?\d)", "-"),
        (r"(?<=\d)\{(,)\}", ""),
        (r"\^(?:\\circ|\{\\circ\})", "°"),
        (r"(?<![\d$])\$(-?\d[\d.,\u200b]*+(?:[ %°][\w\s%°\u200b]{0,24})?)\$(?![\d$])", ""),  # a number, not dollars
    )
]


def visible(answer: str, language: Language) -> str:
    text = _within_answer_tags(without_reasoning(answer))
    taken_back = max((match.end() for match in language.answer_cues.retraction.finditer(text)), default=0)
    return without_latex(blanked(text, 0, taken_back))


def blanked(text: str, start: int, end: int) -> str:
    """With spaces there, so that offsets still hold."""
    return text[:start] + " " * (end - start) + text[end:]


def with_origins(written: str, seen: Callable[[str], str], language: Language) -> Respelt:
    """The text that was read of what `seen` left, and where in `written` each of its characters came from."""
    tidied = tidy_with_origins(written)
    spelt = language.respell_with_origins(seen(tidied.text))
    return Respelt(spelt.text, [tidied.origin(*span) for span in spelt.origins])


def without_reasoning(text: str) -> str:
    """A chat template may hold the opening tag, and a reply that was cut off has no closing one."""
    pieces, done = [], 0
    for closing in _CLOSING.finditer(text):
        opening = _OPENING.search(text, done, closing.start())
        start = opening.start() if opening else done
        pieces += [text[done:start], " " * (closing.end() - start)]
        done = closing.end()
    text = "".join(pieces) + text[done:]
    left_open = _LEFT_OPEN.search(text)
    return blanked(text, left_open.start(), len(text)) if left_open else text


def _within_answer_tags(text: str) -> str:
    tags = list(_ANSWER_TAG.finditer(text))[-2:]
    if [tag[1] for tag in tags] != ["", "/"]:
        return text
    return blanked(blanked(text, 0, tags[0].end()), tags[1].start(), len(text))


def without_latex(text: str) -> str:
    for pattern, plain in _LATEX_MARKUP:
        text = pattern.sub(lambda match: _in_place(match, plain), text)  # noqa: B023
    return text


def _in_place(match: re.Match[str], plain: str) -> str:
    kept = _NOTHING * (match.start(1) - match.start()) + match[1] if match.lastindex else plain
    return kept.ljust(len(match[0]), _NOTHING)
