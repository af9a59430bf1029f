"""A number with its scales and its smaller terms, such as 2 млн, 5 M€ and 1亿5000万."""

import re
from collections.abc import Mapping
from fractions import Fraction

from treesim.common.words import SPACED_LETTER, UNSPACED
from treesim.languages.common.locale_words import any_of
from treesim.languages.common.numbers import Number, Term, added_up

_CURRENCY = r"[€$£¥₹₽]|(?:eur(?:os?)?|usd|gbp|chf)\b"
_AFTER_CURRENCY = re.compile(r"(?<=[€$£¥₹])|(?<=[€$£¥₹] )")
_MYRIAD_SCRIPT = re.compile(f"[{UNSPACED}가-힣]")


class Scales:
    def __init__(self, names: Mapping[str, int], letters: Mapping[str, int], shortens: bool) -> None:
        """`letters` are scales only beside a currency. With `shortens`, 1万5 stands for 1万5000."""
        self._scales, self._shortens = {**letters, **names}, shortens
        ends = f"(?:(?<={_MYRIAD_SCRIPT.pattern})|(?!{SPACED_LETTER}|['’]))"
        before_currency = rf"(?:{any_of(self._scales)})(?= ?(?:{_CURRENCY})(?! ?\d))"
        self._scale = re.compile(rf"(?i) ?({before_currency}|(?:{any_of(names)}){ends})")
        self._letter = re.compile(rf"(?i)({any_of(letters)}){ends}")

    def read(self, text: str, number: Number, numbers: Mapping[int, Number]) -> tuple[Fraction, int]:
        """Its whole value, and where that ends. `numbers` are those of the text, by where they start."""
        terms, end = self._terms(text, number)
        while terms[-1].scale > 1 and (rest := numbers.get(end + text.startswith(" ", end))):
            more, rest_end = self._terms(text, rest)
            # Only with myriads may the last term have no scale: "2 Mio. 5 Jahre" are two numbers.
            goes_on = more[0].scale > 1 or _MYRIAD_SCRIPT.match(text, end - 1)
            if rest.is_rank or not (goes_on and 0 < rest.value * more[0].scale < terms[-1].scale):
                break
            is_shortened = self._shortens and rest_end == end + 1
            terms += [Term(rest.value, terms[-1].scale // 10)] if is_shortened else more
            end = rest_end
        return added_up(terms) * (-1 if number.value < 0 else 1), end

    def _terms(self, text: str, number: Number) -> tuple[list[Term], int]:
        scales, end = [], number.end
        scale = self._scale.match(text, end)
        if not scale and _AFTER_CURRENCY.match(text, number.start):
            scale = self._letter.match(text, end)
        while scale:
            scales.append(self._scales.get(scale[1].lower(), 1))
            end = scale.end()
            scale = self._scale.match(text, end)
        first, *others = scales or [1]
        return [Term(abs(number.value), first), *(Term(None, each) for each in others)], end
