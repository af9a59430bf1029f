"""Numbers in Chinese characters, as Chinese and Japanese write them."""

import re
from collections.abc import Iterator
from fractions import Fraction

from treesim.languages.common.numbers import Number, Term, added_up

_DIGITS = dict(zip("〇一二三四五六七八九", range(10))) | {"零": 0, "两": 2, "兩": 2}
SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8, "兆": 10**12}
DIGIT = f"[{''.join(_DIGITS)}]"
UP_TO_59 = rf"(?:[二三四五]?十[一二三四五六七八九]?|[零〇]?{DIGIT})"
# Two digits side by side are a guess, as in 三四天, "three or four days".
_NEIGHBOURS = "一[二两兩]|[二两兩]三|三[四五]|四五|五六|六七|七八|八九"
_GUESS = re.compile(rf"(?<!{DIGIT})(?:{_NEIGHBOURS})(?!{DIGIT})")
_SOME = tuple("几幾数數何")  # 几十 is "some tens"
_TERM = re.compile(rf"({DIGIT}*)(?:点({DIGIT}+))?([{''.join(SCALES)}]?)")


def value_of(numeral: str, shortens: bool = False) -> Fraction:
    """With `shortens`, 一万五 stands for 一万五千."""
    terms = []
    for digits, decimals, scale in filter(any, _TERM.findall(numeral)):
        count = Fraction(f"{_in_digits(digits) or 0}.{_in_digits(decimals) or 0}") if digits or decimals else None
        terms.append(Term(count, SCALES.get(scale, 1)))
    if shortens and len(numeral) > 2 and numeral[-2] in SCALES and numeral[-1] in _DIGITS:
        terms[-1] = terms[-1]._replace(scale=SCALES[numeral[-2]] // 10)
    return added_up(terms)


def _in_digits(characters: str) -> str:
    return "".join(str(_DIGITS[character]) for character in characters)


class Numerals:
    def __init__(self, first: str, scales: str, counter: str, shortens: bool) -> None:
        """`first` are the scales that may open a numeral, and `counter` is a pattern for what one may count."""
        self._shortens = shortens
        self._counter = re.compile(rf"(?:(?:[到至或、~]|から)(?:{DIGIT}|[{scales}])+)?(?:{counter})")  # also in a range
        numeral = rf"(?:{DIGIT}|[{first}])(?:{DIGIT}|[{scales}]){{0,24}}(?:点{DIGIT}+(?![十刻分]))?"
        self._number = re.compile(
            rf"(?P<rank>第)?(?P<percent>百分之)?(?P<number>{numeral}|(?<=[第之])\d{{1,9}}(?:\.\d+)?|半)"
        )
        tens = rf"(?:{DIGIT}?[{scales}]){{0,4}}"
        self.guess = re.compile(
            rf"(?<!{DIGIT}|[{scales}第周期])(?P<before>{tens})(?P<pair>{_NEIGHBOURS})(?P<after>[{scales}]{{0,3}})"
            rf"(?:(?<=[{scales}])(?!{DIGIT})|(?={counter}))"
        )

    def __call__(self, text: str) -> Iterator[Number]:
        for match in self._number.finditer(text):
            written, is_marked = match["number"], match["rank"] or match["percent"]
            # By itself, one character is mostly part of a word or a name, such as 四川. So are 千万 and 八百屋.
            is_wordlike = len(written) == 1 or not re.search(DIGIT, written)
            if is_wordlike and not (is_marked or self._counter.match(text, match.end())):
                continue
            if _GUESS.search(written) or text.endswith(_SOME, 0, match.start()):
                continue
            is_vague = written in ("一", "半") and not match["percent"]
            symbol = "%" if match["percent"] else ""
            yield Number(*match.span(), self._value(written), bool(match["rank"]), is_vague, symbol)

    def _value(self, written: str) -> Fraction:
        if written[0].isdecimal():
            return Fraction(written)
        return Fraction(1, 2) if written == "半" else value_of(written, self._shortens)


def as_range(guess: re.Match[str], joiner: str) -> str:
    """Both ends of a match of `Numerals.guess`: 两三百 is 两百到三百."""
    return joiner.join(guess["before"] + digit + guess["after"] for digit in guess["pair"])
