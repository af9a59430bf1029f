"""Which words stay in a tree."""

from collections.abc import Sequence
from functools import cache, lru_cache
from unicodedata import category

_PRONOUNS = """
    i me my myself  we us our ours ourselves  you your yours yourself yourselves  he him his himself
    she her hers herself  it its itself  they them their theirs themselves  who whom what which
"""
_DETERMINERS = "a an the this that these those all any both each few more most other some such own same"
_AUXILIARIES = """
    be am is are was were been being  have has had having  do does did doing  can will should
    's 're 'm 've 'll 'd ca wo
"""
_PREPOSITIONS = """
    about above after against at before below between by down during for from in into of off on out
    over through to under until up with
"""
_CONNECTIVES = "and as because but how if or so than when where while why"
_ADVERBS = "again further here just now once only then there too very"
ENGLISH = frozenset(" ".join([_PRONOUNS, _DETERMINERS, _AUXILIARIES, _PREPOSITIONS, _CONNECTIVES, _ADVERBS]).split())
_LISTS = {"none": frozenset[str](), "english": ENGLISH, "paper": ENGLISH | {"no", "nor", "not", "n't"}}


@lru_cache(maxsize=1 << 16)
def is_punctuation(word: str) -> bool:
    """Emoji carry meaning, so they count as words."""
    return not any(character.isalnum() or category(character) == "So" for character in word)


@cache
def _stop_words(choice: str | tuple[str, ...]) -> frozenset[str]:
    return _LISTS[choice] if isinstance(choice, str) else frozenset(choice)


def kept_positions(forms: Sequence[str], stop_words: str | tuple[str, ...], keep_punctuation: bool) -> list[int]:
    """A text that would lose every word keeps its stop words, or failing that its punctuation."""
    stops = _stop_words(stop_words)
    words = [index for index, form in enumerate(forms) if keep_punctuation or not is_punctuation(form)]
    return [index for index in words if forms[index] not in stops] or words or list(range(len(forms)))
