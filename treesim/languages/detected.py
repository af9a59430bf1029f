"""What stands for the language where it is detected text by text: how documents and answers are cut up before that."""

from dataclasses import fields, replace

from treesim.config.registry import DETECTED
from treesim.languages.chinese import CHINESE
from treesim.languages.english import ENGLISH
from treesim.languages.french import FRENCH
from treesim.languages.german import GERMAN
from treesim.languages.spanish import SPANISH

_ALL = (ENGLISH, GERMAN, SPANISH, FRENCH, CHINESE)
_WORD_LISTS = {
    each.name: frozenset[str]().union(*(getattr(language.documents, each.name) for language in _ALL))
    for each in fields(ENGLISH.documents)
    if isinstance(each.default, frozenset)
}

ANY_LANGUAGE = replace(
    ENGLISH,
    code=DETECTED,
    name="any language",
    respelling=(),
    first_person=frozenset(),
    abbreviations=frozenset[str]().union(*(language.abbreviations for language in _ALL)),
    documents=replace(ENGLISH.documents, **_WORD_LISTS),  # type: ignore[arg-type]
    is_foreign=lambda text: False,
    are_foreign=lambda texts: False,
)
