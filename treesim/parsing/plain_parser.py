"""For a language without a parser: its words, each sentence's under the first of them."""

import regex

from treesim.languages.language import Language
from treesim.languages.spelling import is_punctuation
from treesim.parsing.parse import Parse

# Where there are no spaces, a run of one Japanese script stands for a word, and so do a few letters of Thai.
_UNSPACED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = regex.compile(
    rf"\d+(?:[.,]\d+)*|\p{{Han}}+|\p{{Hiragana}}+|[\p{{Katakana}}ー]+|(?:(?=[{_UNSPACED}])\X){{1,3}}"
    rf"|(?:(?![\p{{Han}}\p{{Hiragana}}\p{{Katakana}}{_UNSPACED}])[\p{{L}}\p{{M}}\u200c])+|(?=\S)\X"
)
_TAGS = {"PUNCT": ".", "NUM": "CD", "PROPN": "NNP", "X": "X"}


def parse_plainly(text: str, language: Language) -> Parse:
    tokens, heads, pos = list[regex.Match[str]](), list[int](), list[str]()
    for start, end in language.sentence_spans(text):
        first = len(tokens)
        for token in _TOKEN.finditer(text, start, end):
            heads.append(first if len(tokens) > first else -1)
            pos.append(_part_of_speech(token[0], is_first=len(tokens) == first))
            tokens.append(token)
    words = [token[0] for token in tokens]
    return Parse(
        text=text,
        words=words,
        lemmas=[word.lower() for word in words],
        tags=[_TAGS[each] for each in pos],
        pos=pos,
        heads=heads,
        relations=["root" if head < 0 else "punct" if each == "PUNCT" else "dep" for head, each in zip(heads, pos)],
        starts=[token.start() for token in tokens],
        ends=[token.end() for token in tokens],
        phrases=[("ROOT", 0, len(words))] if words else [],
        language_code=language.code,
    )


def _part_of_speech(word: str, is_first: bool) -> str:
    if is_punctuation(word):
        return "PUNCT"
    return "NUM" if word[0].isdigit() else "PROPN" if word.istitle() and not is_first else "X"
