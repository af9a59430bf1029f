"""Which words stay in a tree."""

from collections.abc import Sequence
from functools import cache

from treesim.languages.language import Language
from treesim.languages.spelling import is_punctuation


@cache
def _stop_words(choice: str | tuple[str, ...], language: Language) -> frozenset[str]:
    lists = {
        "none": frozenset[str](),
        "english": language.stop_words,
        "paper": language.stop_words | language.negating_stop_words,
    }
    return lists[choice] if isinstance(choice, str) else frozenset(choice)


def kept_positions(
    forms: Sequence[str], language: Language, stop_words: str | tuple[str, ...], keep_punctuation: bool
) -> list[int]:
    """A text that would lose every word keeps its stop words, or failing that its punctuation."""
    stops = _stop_words(stop_words, language)
    words = [index for index, form in enumerate(forms) if keep_punctuation or not is_punctuation(form)]
    return [index for index in words if forms[index] not in stops] or words or list(range(len(forms)))
