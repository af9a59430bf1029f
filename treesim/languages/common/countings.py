"""How some languages without grammar count, beyond what the CLDR says."""

from functools import partial

from treesim.languages.common.myriads import DIGIT, Numerals, as_range
from treesim.languages.common.quantities import Counting
from treesim.languages.spelling import Rewriting

# By itself, 十分 mostly means "enough".
_JAPANESE_COUNTER = (
    f"[円人名個回件枚本台冊歳才倍階錠年日週秒]|時間|[かヶヵカ箇]月|ドル|ユーロ|キロ|(?<={DIGIT})分(?!の)|分[間後前以]"
)
_JAPANESE_NUMERALS = Numerals("十百千", "十百千万億兆", _JAPANESE_COUNTER, shortens=False)

COUNTINGS = {
    "ja": Counting(
        in_words=_JAPANESE_NUMERALS,
        units={"month": "ヶ月, ヵ月, カ月, 箇月", "day": "日間", "minute": "分間", "year": "年間", "week": "週"},
        scales={"百": 100, "千": 1000},
        half="半",
        hour_sign="時(?![間代期点])",
    ),
    "ko": Counting(scales={"백": 100}, half=" ?반(?![가-힣])| ?반(?=[이을은에])", hour_sign="시(?![간즌리])"),
    "it": Counting(half=r" e mezz[oa]\b"),
    "pt": Counting(half=r" e mei[oa]\b"),
}
RESPELLINGS: dict[str, list[Rewriting]] = {"ja": [(_JAPANESE_NUMERALS.guess, partial(as_range, joiner="から"))]}
