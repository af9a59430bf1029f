"""Log-odds that are added to the judge's, for what it overlooks and for what it cannot see in one claim."""

import math
import re
from collections.abc import Sequence

from treesim.config.registry import DEFAULT_LANGUAGE
from treesim.judge.parts import TextPair
from treesim.languages.language import Language
from treesim.meaning.verify.citations import CITATION
from treesim.meaning.verify.library import terms_of

_IF_NO_WORD_IS_NEW, _PER_NEW_SHARE, _IF_A_FIGURE_IS_NEW = 1.0, 3.0, 1.5
_SMOOTHING = 2  # words
_MOST_CLAIMS = 6  # that count for the slack, which must not hide a clear invention
_FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_TIME = re.compile(r"\d+:\d+|\d+ ?[ap]\.?m\b", re.IGNORECASE)  # whose digits differ from clock to clock


def for_new_words(pair: TextPair, language: Language) -> float:
    """The judge overlooks some additions, which bring new words. In other languages those may be a translation."""
    if language.code != DEFAULT_LANGUAGE:
        return 0.0
    premise, claim = pair
    known = set(map(language.stem, terms_of(premise)))
    words = [language.stem(term) for term in terms_of(claim) if term not in language.stop_words]
    new_share = sum(word not in known for word in words) / (len(words) + _SMOOTHING)
    has_new_figure = not _figures(_TIME.sub("", CITATION.sub("", claim))) <= _figures(premise)
    return _IF_NO_WORD_IS_NEW - _PER_NEW_SHARE * new_share - _IF_A_FIGURE_IS_NEW * has_new_figure


def _figures(text: str) -> set[float]:
    return {float(figure.replace(",", "")) for figure in _FIGURE.findall(text)}


def slack(odds: Sequence[float]) -> float:
    """Of an answer's claims. One of many is likely to look weak by chance, but several are not."""
    if not odds:
        return 0.0
    weakest = min(odds)
    about_as_weak = sum(math.exp(weakest - each) for each in odds)
    return math.log(min(len(odds) / about_as_weak, _MOST_CLAIMS))
