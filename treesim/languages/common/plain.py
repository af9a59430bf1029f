"""A language of which no grammar is known: its words, their frequencies, and its quantities in digits."""

from babel import Locale, localedata

from treesim.config.registry import DEFAULT_LANGUAGE
from treesim.languages.common.countings import COUNTINGS, RESPELLINGS
from treesim.languages.common.quantities import Counting, QuantityReader
from treesim.languages.language import Language, frequency_list_of

_LOCALES = {"tl": "fil"}


def plain_language(code: str) -> Language:
    locale = _LOCALES.get(code, code)
    is_known = localedata.exists(locale)
    quantities = QuantityReader(locale if is_known else DEFAULT_LANGUAGE, COUNTINGS.get(code, Counting()))
    return Language(
        code=code,
        name=(Locale.parse(locale).english_name if is_known else None) or "another language",
        spacy_model=None,
        probe_sentences=(),
        has_word_frequencies=bool(frequency_list_of(code)),
        respelling=RESPELLINGS.get(code, ()),
        read_quantities=quantities,
        measure_words=quantities.measure_words,
        is_question=lambda forms: not {"?", "؟"}.isdisjoint(forms[-2:]),
    )
