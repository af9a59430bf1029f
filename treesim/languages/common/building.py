"""A full language from its tables."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from treesim.languages import markers
from treesim.languages.common.markers import MarkerReader
from treesim.languages.common.quantities import Counting, QuantityReader
from treesim.languages.common.wording import Questions
from treesim.languages.language import Language, SpacyModel


@dataclass(frozen=True)
class Negation:
    words: frozenset[str]
    is_idle: Callable[[Sequence[str], int], bool]  # as in "not only", or as the second half of one negation

    def __call__(self, forms: Sequence[str]) -> list[int]:
        return [word for word, form in enumerate(forms) if form in self.words and not self.is_idle(forms, word)]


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
    marker_reader: MarkerReader,
    questions: Questions,
    **others: Any,
) -> Language:
    quantities = QuantityReader(code, counting)
    return Language(
        code=code,
        name=name,
        spacy_model=SpacyModel(model, "3.8.0"),
        probe_sentences=(),
        has_word_frequencies=True,
        read_quantities=quantities,
        measure_words=quantities.measure_words,
        stop_words=frozenset(stop_words) - negation.words - quantities.measure_words,
        negating_stop_words=negation.words,
        negation_words=negation.words,
        is_idle_negation=negation.is_idle,
        read_markers=marker_reader,
        modal_words=marker_reader.words_of(markers.MODALITY),
        quantifiers=marker_reader.words_of(markers.QUANTIFIER),
        is_question=questions.is_question,
        asks_for=questions.asks_for,
        asking_words=questions.asking_words,
        past_participle_tag="VBN",
        **others,
    )
