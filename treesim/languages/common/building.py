"""A full language from its tables."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from treesim.languages.common.quantities import Counting, QuantityReader
from treesim.languages.language import Language, SpacyModel

# Of spaCy's source archives, as conda-forge's recipe pins them.
_CHECKSUMS = {
    "de_core_news_sm": "06960052d5346291f94fb1c928bccd4898e46ea0f5953758f30348653ad66045",
    "es_core_news_md": "79b8cadfdae5ace729bf1fd1220de7ca834bd4a7a905e0520491e51443cbee55",
    "fr_core_news_md": "0353cfe24a3d0ef8b2ac1b493a5955708e92fe9647b7ddcaee9da09cee8ad6a9",
    "zh_core_web_sm": "b099841a3f8c0e591ffff295c4aa30b243c3d7cc21446ff5ca2fac52792c34ea",
}


@dataclass(frozen=True)
class Negation:
    words: frozenset[str]
    is_idle: Callable[[Sequence[str], int], bool]  # as in "not only", or as the second half of one negation


def clause_around(forms: Sequence[str], word: int) -> tuple[Sequence[str], Sequence[str]]:
    """The words before it and after it, as far as the next punctuation."""
    stops = [place for place, form in enumerate(forms) if form in ",.;:?!"]
    start = max((place + 1 for place in stops if place < word), default=0)
    return forms[start:word], forms[word + 1 : min((place for place in stops if place > word), default=len(forms))]


def full_language(
    code: str,
    name: str,
    model: str,
    stop_words: Collection[str],
    counting: Counting,
    negation: Negation,
    **others: Any,
) -> Language:
    quantities = QuantityReader(code, counting)
    return Language(
        code=code,
        name=name,
        spacy_model=SpacyModel(model, "3.8.0", _CHECKSUMS[model], ".tar.gz"),
        probe_sentences=(),
        has_word_frequencies=True,
        read_quantities=quantities,
        measure_words=quantities.measure_words,
        stop_words=frozenset(stop_words) - negation.words - quantities.measure_words,
        negating_stop_words=negation.words,
        negation_words=negation.words,
        is_idle_negation=negation.is_idle,
        past_participle_tag="VBN",
        **others,
    )
