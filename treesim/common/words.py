"""Words found without a parser, also in the scripts that put no spaces between them."""

import re

# Chinese characters, Japanese kana, Thai, Lao, Burmese and Khmer.
UNSPACED = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f\u3041-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")  # there, each character stands for a word
SPACED_LETTER = rf"[^\W\d_{UNSPACED}]"
_UNSPACED = re.compile(f"[{UNSPACED}]")
_CHARACTERS_PER_WORD = 2


def word_count(text: str) -> int:
    """Of a tidy text."""
    unspaced = 0 if text.isascii() else len(_UNSPACED.findall(text))
    return text.count(" ") + max(1, unspaced // _CHARACTERS_PER_WORD)
