"""Where sentences end, found without a parser, so that unchanged ones cost nothing."""

import re
from collections.abc import Container

_END = re.compile(r"""([.?!])["'”’)\]]*+(\s++)(?=["'“‘(\[]*[A-Z0-9À-Þ])""")
_LAST_WORD = re.compile(r"[\w.]*$")


def sentence_spans(text: str, abbreviations: Container[str]) -> list[tuple[int, int]]:
    """They hold all of the text but the white space between and around them."""
    spans, start = [], len(text) - len(text.lstrip())
    for end in _END.finditer(text):
        last = _LAST_WORD.search(text, max(start, end.start() - 12), end.start())
        word = last[0] if last else ""
        is_initial = len(word.rpartition(".")[2]) == 1 and word[-1].isalpha()
        is_label = end.start() - start == len(word) and (
            any(map(str.isdigit, word)) or word.lower() in ("ii", "iii", "iv")
        )
        is_abbreviation = word.lower() in abbreviations and (word.lower() != "no" or text[end.end()].isdigit())
        if end[1] != "." or not (is_initial or is_label or is_abbreviation):
            spans.append((start, end.start(2)))
            start = end.end()
    return [*spans, (start, len(text.rstrip()))] if text.strip() else []
