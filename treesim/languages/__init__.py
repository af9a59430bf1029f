"""Every language. Each is one folder and one entry of `LANGUAGES`; code elsewhere is handed a `Language`."""

from functools import cache
from pkgutil import resolve_name

from treesim.config.registry import DEFAULT_LANGUAGE, DETECTED, ENGLISH_FIRST, LANGUAGES
from treesim.languages.language import Language


@cache
def language_named(code: str) -> Language:
    if code == ENGLISH_FIRST:
        return language_named(DEFAULT_LANGUAGE)
    if code == DETECTED:
        from treesim.languages.detected import ANY_LANGUAGE

        return ANY_LANGUAGE
    if code not in LANGUAGES:
        from treesim.languages.common.plain import plain_language

        return plain_language(code)
    language: Language = resolve_name(LANGUAGES[code])
    return language
