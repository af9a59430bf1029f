"""Where sentences end, found without a parser, so that unchanged ones cost nothing.

Of 1,200 joints between texts of the tuning sets, this missed 5, sentencex 9 and pySBD 10. Within the texts those two
made 21 and 14 more cuts than this, and pySBD took 80 times as long.
"""

import re
from collections.abc import Container

from treesim.common.words import UNSPACED
from treesim.languages.documents import DocumentWording

# Capitals, and the letters of scripts that have none.
_OPENING = "A-Z0-9À-ÞČĐİŁŐŘŚŞŠŰŹŻŽΆ-ΩЀ-Я\u0590-\u1cff\u3041-\ud7a3"
_END = re.compile(
    rf"""([.?!؟।。！？])["'”’)\]†」』]*+(\s++|(?<=[。！？」』])|(?<=[。！？]["”])|(?<=[?!])(?=[{UNSPACED}]))"""
    rf"""(?=["'“‘(\[¿¡„«「]*+[{_OPENING}])"""
)
_LAST_WORDS = re.compile(r"(?:(\w+)\s+)?([\w.°]*)$")  # the F of 61°F is no initial
_NEXT_WORD = re.compile(r"[^\W\d]++(?![.-])")
_LOOK_BACK = 30


def sentence_spans(text: str, abbreviations: Container[str], wording: DocumentWording) -> list[tuple[int, int]]:
    """They hold all of the text but the white space between and around them."""
    spans, start = [], len(text) - len(text.lstrip())
    for end in _END.finditer(text):
        if end[1] != "." or _is_full_stop(end, start, abbreviations, wording):
            spans.append((start, end.start(2)))
            start = end.end()
    return [*spans, (start, len(text.rstrip()))] if text.strip() else []


def _is_full_stop(end: re.Match[str], start: int, abbreviations: Container[str], wording: DocumentWording) -> bool:
    """Not the dot of a label, an initial or an abbreviation. `start` is that of the sentence."""
    text = end.string
    last = _LAST_WORDS.search(text, max(start, end.start() - _LOOK_BACK), end.start())
    before, written = (last[1] or "", last[2]) if last else ("", "")
    word = written.lower()
    is_initial = len(word.rpartition(".")[2]) == 1 and word[-1].isalpha()
    is_first_word = end.start() - start == len(word)
    if is_first_word and (len(word) == 1 or any(map(str.isdigit, word)) or word in ("ii", "iii", "iv")):
        return False
    if word.isdigit() and len(word) <= 2 and before.lower() in wording.before_ordinals:
        return False
    if len(word) == 1 and is_initial and before.lower() in wording.lettered:
        return True
    if word in wording.titles or (word in wording.before_numbers and text[end.end()].isdigit()):
        return False
    if is_initial or word in abbreviations:
        following = _NEXT_WORD.match(text, end.end())
        return following is not None and following[0].istitle() and following[0].lower() in wording.openers
    return True
