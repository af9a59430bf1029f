"""Numbers in Chinese characters, through cn2an."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from treesim.languages.common.numbers import Number

_DIGITS = "零〇一二两三四五六七八九"
_NUMERAL = rf"[{_DIGITS}十][{_DIGITS}十百千万亿]{{0,20}}(?:点[{_DIGITS}]+(?![十刻分]))?"
_NUMBER = re.compile(rf"(?P<rank>第)?(?P<percent>百分之)?(?P<number>{_NUMERAL}|(?<=[第之])\d{{1,9}}(?:\.\d+)?|半)")
# Without one of these after it, a single numeral is mostly part of a word or a name, such as 四川 or 十分.
_COUNTS = re.compile(
    "[个名位次件条只张本台辆家种份项岁倍层楼片粒瓶杯人天日周月年元块米克吨升秒点]|小时|分钟|[公美欧英毫厘星]"
)


def in_characters(text: str) -> Iterator[Number]:
    import cn2an

    for match in _NUMBER.finditer(text):
        written, is_marked = match["number"], match["rank"] or match["percent"]
        if len(written) == 1 and not (is_marked or _COUNTS.match(text, match.end())):
            continue
        with suppress(ValueError, KeyError):
            value = Fraction(1, 2) if written == "半" else Fraction(str(cn2an.cn2an(written, "smart")))
            is_vague = written in ("一", "半") and not match["percent"]
            yield Number(*match.span(), value, bool(match["rank"]), is_vague, "%" * bool(match["percent"]))
