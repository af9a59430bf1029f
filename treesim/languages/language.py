"""All that the rest of treesim may know of a language. What a language leaves out is not looked for in its texts."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from treesim.config.registry import DEFAULT_LANGUAGE, DETECTED
from treesim.languages import spelling
from treesim.languages.annotation import Annotation
from treesim.languages.answer_cues import NO_CUES, Cues
from treesim.languages.documents import DocumentWording
from treesim.languages.quantity import Quantity, Tagged
from treesim.languages.sentences import sentence_spans

RAREST = 1e-8  # the frequency of a word that was never seen
Words = frozenset[str]
_FREQUENCY_LISTS = {"no": "nb", "nn": "nb", "tl": "fil", "hr": "sh", "bs": "sh"}
Forms = Sequence[str]  # a text's words, in lower case


class SpacyModel(NamedTuple):
    name: str
    version: str
    sha256: str = ""  # of its makers' archive
    ending: str = "-py3-none-any.whl"  # of that archive's name


@dataclass(frozen=True, eq=False)
class Language:
    code: str  # as Stanza and wordfreq know it
    name: str
    spacy_model: SpacyModel | None  # without one, no grammar is used
    probe_sentences: Sequence[str]  # plain ones, on which a newly prepared model is tried
    has_word_frequencies: bool = False  # in wordfreq; without them, all words are equally rare

    # Spelling and sentences.
    respelling: Sequence[spelling.Rewriting] = ()
    abbreviations: Words = frozenset()
    documents: DocumentWording = field(default_factory=DocumentWording)
    full_forms: Mapping[str, str] = field(default_factory=dict)  # of the parts that parsers cut contractions into
    is_foreign: Callable[[str], bool] = lambda text: False
    are_foreign: Callable[[Sequence[str]], bool] = lambda texts: False  # those of one row
    unreadable_words: Callable[[str], Words] = lambda text: frozenset()
    # Only for the language in which texts of any other may be read.
    is_unknown_word: Callable[[str, str, str], bool] | None = None  # of a word, its rival, and its text
    is_accent_optional: Callable[[str, str], bool] | None = None  # of a word, in a text

    # Numbers.
    read_quantities: Callable[[Tagged], list[Quantity]] = lambda parse: []
    # Whether the bound of a value, whose words begin at that place in the text, includes the value.
    includes_bound: Callable[[str, int, Quantity], bool] | None = None
    measure_words: Words = frozenset()  # units, months and weekdays

    # Classes of words.
    stop_words: Words = frozenset()
    negating_stop_words: Words = frozenset()  # which the papers drop too
    negation_words: Words = frozenset()
    phrase_negations: Words = frozenset()  # which negate their own phrase, and not its clause
    is_idle_negation: Callable[[Forms, int], bool] = lambda forms, word: False
    modals: Words = frozenset()
    modal_words: Words = frozenset()
    future_words: Words = frozenset()  # among the modal ones
    first_person: Words = frozenset()  # by which users speak of their own case
    quantifiers: Words = frozenset()
    condition_words: Words = frozenset()
    glue: Words = frozenset()  # alone, adding or dropping one of these is grammar and not meaning
    is_question: Callable[[Forms], bool] = lambda forms: "?" in forms[-2:]
    has_question_word: Callable[[Forms], bool] = lambda forms: False  # where the parser's tags do not tell
    stemmer: str = ""  # its name in Snowball

    # What parses turn on.
    in_shared_scheme: Callable[[Annotation], Annotation] | None = None  # if its model's is not the English one
    copula: str = ""
    forms_of_be: Words = frozenset()
    forms_of_have: Words = frozenset()
    agent_marker: str = ""
    infinitive_marker: str = ""
    past_participle_tag: str = ""
    implied_prepositions: Mapping[str, str] = field(default_factory=dict)  # by relation

    answer_cues: Cues = NO_CUES

    @property
    def has_grammar(self) -> bool:
        return self.spacy_model is not None

    def respell(self, text: str) -> str:
        return spelling.respell(text, self.respelling)

    def respell_with_origins(self, written: str) -> spelling.Respelt:
        return spelling.respell_with_origins(written, self.respelling)

    def sentence_spans(self, text: str) -> list[spelling.Span]:
        return sentence_spans(text, self.abbreviations, self.documents)

    def sentences(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self.sentence_spans(text)]

    def stem(self, word: str) -> str:
        return _stem(word, self.stemmer) if self.stemmer else word

    def frequency(self, word: str) -> float:
        return word_frequency(word, self.code) if self.has_word_frequencies else 0.0

    def rarity(self, word: str) -> float:
        return -math.log(max(self.frequency(word), RAREST))

    def is_known_word(self, word: str) -> bool:
        return self.frequency(word.lower()) >= 10 * RAREST

    def negations(self, forms: Forms) -> list[int]:
        """Their positions."""
        return [
            word
            for word, form in enumerate(forms)
            if form in self.negation_words and not self.is_idle_negation(forms, word)
        ]


@lru_cache(maxsize=1 << 16)
def word_frequency(word: str, language_code: str) -> float:
    import wordfreq

    if language_code in (DEFAULT_LANGUAGE, DETECTED):
        return float(wordfreq.word_frequency(word, DEFAULT_LANGUAGE))
    # Looked up whole, as wordfreq needs other packages to cut Chinese, Japanese and Korean into words.
    return wordfreq.get_frequency_dict(frequency_list_of(language_code), "best").get(word.casefold().rstrip("'"), 0.0)


@cache
def frequency_list_of(language_code: str) -> str:
    """Its name in wordfreq, if it has one."""
    from wordfreq import available_languages

    name = _FREQUENCY_LISTS.get(language_code, language_code)
    return name if name in available_languages("small") else ""


@lru_cache(maxsize=1 << 16)
def _stem(word: str, stemmer: str) -> str:
    import snowballstemmer

    return str(snowballstemmer.stemmer(stemmer).stemWord(word))  # a new one, as threads cannot share it
