"""Numbers and dates by value, so that "two thousand" equals "2,000" and "Jan." equals "January"."""

import re
from collections.abc import Sequence

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_WORDS = {
    **{word: value for value, word in enumerate(_SMALL)},
    **{word: 10 * value for value, word in enumerate(_TENS, 2)},
    **{word: value for value, word in enumerate(_ORDINALS, 1)},
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_CALENDAR = """january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday""".split()
_DATES = {
    spelling: name
    for name in _CALENDAR
    for spelling in (name, f"{name[:3]}.", f"{name[:4]}.", *(() if name.endswith("day") else (name[:3], name[:4])))
}
_DIGITS = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|(?<!\w)\.\d+")


def values(forms: Sequence[str], pos: Sequence[str]) -> dict[int, str]:
    """The value of each number or date, under the position of its first word."""
    found: dict[int, str] = {}
    position = 0
    while position < len(forms):
        form, length = forms[position], 1
        if form in _DATES and pos[position] == "PROPN":
            found[position] = _DATES[form]
        elif len(numbers := _DIGITS.findall(form)) > 1:  # such as 5:30
            found[position] = " ".join(number.lstrip("0") or "0" for number in numbers)
        elif numbers or form in _SCALES or (form in _WORDS and pos[position] in ("NUM", "ADJ")):
            start = float(numbers[0].replace(",", "")) if numbers else _SCALES.get(form) or _WORDS[form]
            value, length = _compound_number(-start if re.match(r"[-−]\d", form) else start, forms, position)
            found[position] = f"{value:.15g}"
        position += length
    return found


def _compound_number(group: float, forms: Sequence[str], start: int) -> tuple[float, int]:
    """Read on through "5 million" or "two hundred and twenty-one"; return the value and the words used."""
    total, last, scales = 0.0, start, [_SCALES.get(forms[start], 0)]
    if scales[0] >= 1e3:
        total, group = group, 0.0
    before_and = None
    for position in range(start + 1, len(forms)):
        form, previous = forms[position], forms[last]
        if form in ("-", "and") and position == last + 1 and (form == "-" or previous in _SCALES):
            before_and = (total + group, last - start + 1) if form == "and" else before_and
            continue
        if form in _SCALES:
            if before_and and _SCALES[form] == scales[-1]:  # a range: "five million and six million"
                return before_and
            group, total = (group, total) if group else (total, 0.0)
            group *= _SCALES[form]
            scales.append(_SCALES[form])
            if _SCALES[form] >= 1e3:
                total, group = total + group, 0.0
        elif (form in _SMALL + _TENS) if previous in _SCALES else (previous in _TENS and _WORDS.get(form, 10) < 10):
            group += _WORDS[form]
        else:
            break
        last = position
    return total + group, last - start + 1
