"""Every language. Each is one folder and one entry of `LANGUAGES`; code elsewhere is handed a `Language`."""

from functools import cache
from pkgutil import resolve_name

from treesim.languages.language import Language
from treesim.registry import LANGUAGES


@cache
def language_named(code: str) -> Language:
    language: Language = resolve_name(LANGUAGES[code])
    return language
