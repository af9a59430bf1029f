"""Chinese."""

import re
from collections.abc import Sequence
from functools import partial

from spacy.lang.zh.stop_words import STOP_WORDS

from treesim.languages.annotation import NEGATION_TAG, Annotation
from treesim.languages.common.building import Negation, full_language
from treesim.languages.common.morphology import with_shared_tags
from treesim.languages.common.myriads import Numerals, as_range
from treesim.languages.common.quantities import Counting
from treesim.languages.common.word_lists import words
from treesim.languages.english.dates import WEEKDAYS
from treesim.languages.quantity import INCLUSIVE, LOOSE, STRICT

_RELATIONS = {
    "nmod:prep": "obl", "nmod:tmod": "obl", "nmod:topic": "obl", "nmod:range": "obl", "nmod:assmod": "nmod:poss",
    "name": "compound", "mark:clf": "det", "aux:ba": "case", "etc": "dep", "advcl:loc": "advcl",
}  # fmt: skip
_GLUE = words("的 地 得 了 着 是 个 一个 吗 呢 吧 啊 把 被 所 之 就 都 这 那 该")
_COUNTER = (
    "[个個名位次件条只张本台辆家种份项岁倍层楼片粒瓶杯人天日周月年元块米克吨升秒点]|小[时時]|分钟|[公美欧英毫厘星]"
)
_NUMERALS = Numerals("十", "十百千万萬亿億", _COUNTER, shortens=True)


def _in_shared_scheme(parsed: Annotation) -> Annotation:
    # The tagger takes some figures for punctuation.
    pos = ["NUM" if lemma[0].isdigit() and tag == "PUNCT" else tag for lemma, tag in zip(parsed.lemmas, parsed.pos)]
    tags = with_shared_tags(parsed._replace(pos=pos)).tags
    return parsed._replace(
        pos=pos,
        tags=[NEGATION_TAG if relation == "neg" else tag for tag, relation in zip(tags, parsed.relations)],
        relations=[_RELATIONS.get(relation, relation) for relation in parsed.relations],
    )


def _is_idle(forms: Sequence[str], word: int) -> bool:
    """As in the question 能不能, and in 不仅, "not only"."""
    before, rest = "".join(forms[:word])[-1:], "".join(forms[word : word + 2])[1:2]
    return bool(rest) and (before == rest or rest in "仅但")


_NEGATION = Negation(
    words(
        "不 没 没有 未 无 非 别 勿 从未 从不 并未 并非 尚未 不是 不会 不能 不可 不得 "
        "不要 不用 不必 不再 无法 无需 未能 请勿"
    ),
    _is_idle,
)
_QUESTION_WORDS = words("谁 什么 何时 几点 哪里 哪儿 哪 哪个 哪些 为什么 为何 怎么 如何 怎样 多少 多久 几")
_MODAL_WORDS = words(
    """必须 须 应当 需要 需 务必 应 应该 建议 最好 可以 可 能 能够 可能 允许 有权 也许 或许
    能不能 能否 可不可以 不能 不可以 不可 不得 禁止 严禁 无法 不允许 不准 请勿 不可能 不必
    不用 无需 无须 不需要"""
)
_QUANTIFIERS = words(
    """所有 全部 每 每个 任何 总是 一切 始终 大多数 大部分 多数 通常 许多 很多 经常 常常 一些
    有些 部分 某些 有时 偶尔 少数 很少 只 仅 只有 仅仅 仅限"""
)

CHINESE = full_language(
    "zh",
    "Chinese",
    "zh_core_web_sm",
    STOP_WORDS,
    Counting(
        in_words=_NUMERALS,
        units={
            "cny": "元, 块, 块钱, 元人民币",
            "day": "日",
            "week": "星期, 个星期",
            "hour": "个小时, 小時, 個小時, 钟头, 个钟头",
            "month": "月, 個月",
            "kg": "公斤",
            "meter": "米",
            "second": "秒",
            "celsius": "度",
        },
        scales={"百": 100, "千": 1000, "萬": 10**4, "億": 10**8},
        bounds_before={
            LOOSE: "超过, 满",
            STRICT: "多于, 大于, 高于",
            INCLUSIVE: "至少, 最少, 不少于, 不低于",
            -STRICT: "少于, 小于, 低于, 不到, 不足",
            -INCLUSIVE: "最多, 至多, 不超过, 不多于",
        },
        bounds_after={LOOSE: "以上", -LOOSE: "以下, 以内, 之内, 内"},
        hedges="约, 大约, 大概, 将近, 近",
        half=f"半(?!{_COUNTER})",
        counted_half=f"[个個]半|(?:{_COUNTER})半(?!{_COUNTER})",
        shortens=True,
        hour_sign=r"[点點]|[时時](?=\d\d?分|[整许])",  # by itself, 时 is also "when"
        calendar_names={f"周{day}": name for day, name in zip("一二三四五六日", WEEKDAYS)},
    ),
    _NEGATION,
    has_question_word=lambda forms: not _QUESTION_WORDS.isdisjoint(forms),
    modal_words=_MODAL_WORDS,
    quantifiers=_QUANTIFIERS,
    in_shared_scheme=_in_shared_scheme,
    respelling=[
        (re.compile("(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])"), lambda match: ""),
        (_NUMERALS.guess, partial(as_range, joiner="到")),
    ],
    glue=_GLUE,
    is_question=lambda forms: not {"?", "吗", "呢"}.isdisjoint(forms[-2:]),
)  # fmt: skip
