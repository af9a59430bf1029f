"""A full language from its tables."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from treesim.languages import markers
from treesim.languages.common.markers import MarkerReader
from treesim.languages.common.quantities import Counting, QuantityReader
from treesim.languages.common.wording import Questions
from treesim.languages.language import Language, SpacyModel
from treesim.languages.markers import Marker, Parsed

_ASKING = frozenset({"possible", "advised"})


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


def _in_open_question(marker: Marker) -> Marker:
    """ "How can I" and "how should I" ask what "how do I" does."""
    is_idle = marker.kind == markers.MODALITY and not marker.senses.isdisjoint(_ASKING)
    return marker._replace(senses=marker.senses | _ASKING, is_optional=True) if is_idle else marker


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

    def read_markers(parse: Parsed, forms: Sequence[str]) -> list[Marker]:
        found = marker_reader(parse, forms)
        is_open_question = questions.is_question(forms) and markers.YES_OR_NO not in questions.asks_for(forms)
        return list(map(_in_open_question, found)) if is_open_question else found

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
        read_markers=read_markers,
        modal_words=marker_reader.words_of(markers.MODALITY),
        quantifiers=marker_reader.words_of(markers.QUANTIFIER),
        is_question=questions.is_question,
        asks_for=questions.asks_for,
        asking_words=questions.asking_words,
        past_participle_tag="VBN",
        **others,
    )
