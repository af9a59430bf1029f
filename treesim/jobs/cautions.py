"""Texts on which a model gives a number that should not be trusted."""

from collections.abc import Iterable, Sequence

from treesim.common.words import word_count
from treesim.config.settings import Settings
from treesim.languages import language_named
from treesim.languages.language import Language
from treesim.languages.routing import is_foreign_row
from treesim.parsing.parse import Text, plain
from treesim.parsing.reading import Reading


def cautions(texts: Sequence[Text], settings: Settings) -> list[str]:
    distinct = list(dict.fromkeys(map(plain, texts)))
    foreign = "" if settings.routes else language_warning(distinct, language_named(settings.language))
    return [warning for warning in (foreign, length_warning(longest(distinct), settings)) if warning]


def language_warning(texts: Sequence[str], language: Language) -> str:
    if text := next(filter(language.is_foreign, texts), ""):
        return (
            f"{text[:60]!r} is not {language.name}. This model reads {language.name} only, so results for such texts "
            "are unreliable. Use the model `default` or `multilingual`, and set no language."
        )
    return ""


def minority_warning(texts: Iterable[Text]) -> str:
    """For a corpus that has the English encoder."""
    if text := next((text for text in map(plain, texts) if is_foreign_row([text])), ""):
        return (
            f"{text[:60]!r} is not English, and nearly all of its corpus is. A corpus has one encoder, so scores for "
            "this text are unreliable. The model `multilingual` reads all of it."
        )
    return ""


def longest(texts: Sequence[str]) -> int:
    """In words, of tidy texts."""
    return max(map(word_count, texts), default=0)


def length_warning(words: int, settings: Settings) -> str:
    if not 0 < settings.kernel_entry.longest_text < words:
        return ""
    return (
        f"A text has {words:,} words, and the kernel {settings.kernel} suits sentences: past "
        f"{settings.kernel_entry.longest_text} words, unrelated texts score high too. Use the model `default`."
    )


def grammar_note(readings: Iterable[Reading]) -> str:
    """For the result on these texts."""
    names = sorted({reading.language.name for reading in readings if not reading.language.has_grammar})
    return f"No grammar was used for {' or '.join(names)}." if names else ""
