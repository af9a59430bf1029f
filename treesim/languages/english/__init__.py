"""English."""

from treesim.languages.english import detection, foreign_words, grammar, negation, word_classes
from treesim.languages.english.abbreviations import ABBREVIATIONS
from treesim.languages.english.answer_cues import CUES
from treesim.languages.english.dates import CALENDAR
from treesim.languages.english.documents import DOCUMENT_WORDING
from treesim.languages.english.quantities import includes_bound, read_quantities
from treesim.languages.english.spelling import RESPELLING
from treesim.languages.english.stop_words import STOP_WORDS
from treesim.languages.english.units import UNIT_SPELLINGS
from treesim.languages.language import Language, SpacyModel

ENGLISH = Language(
    code="en",
    name="English",
    spacy_model=SpacyModel(
        "en_core_web_sm", "3.8.0", "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"
    ),
    probe_sentences=("The dog chased the cat.", "Stocks fell sharply in Tokyo on Monday, and nobody knew why.", "Yes"),
    has_word_frequencies=True,
    respelling=RESPELLING,
    abbreviations=ABBREVIATIONS,
    documents=DOCUMENT_WORDING,
    full_forms=grammar.FULL_FORMS,
    is_foreign=detection.is_foreign,
    are_foreign=detection.are_foreign,
    unreadable_words=detection.unreadable_words,
    is_unknown_word=foreign_words.is_unknown_word,
    is_accent_optional=foreign_words.is_accent_optional,
    read_quantities=read_quantities,
    includes_bound=includes_bound,
    measure_words=frozenset([*CALENDAR, *UNIT_SPELLINGS]),
    stop_words=STOP_WORDS,
    negating_stop_words=frozenset({"no", "nor", "not", "n't"}),
    negation_words=negation.NEGATIONS,
    phrase_negations=negation.PHRASE_NEGATIONS,
    is_idle_negation=negation.is_idle_negation,
    modals=grammar.MODALS,
    modal_words=word_classes.MODAL_WORDS,
    future_words=frozenset({"will"}),
    first_person=frozenset("i me my mine myself we us our ours".split()),
    quantifiers=word_classes.QUANTIFIERS,
    condition_words=frozenset({"if", "unless", "provided", "except"}),
    glue=word_classes.GLUE,
    is_question=word_classes.is_question,
    stemmer="english",
    copula="be",
    forms_of_be=grammar.FORMS_OF_BE,
    forms_of_have=grammar.FORMS_OF_HAVE,
    agent_marker="by",
    infinitive_marker="to",
    past_participle_tag="VBN",
    implied_prepositions=grammar.IMPLIED_PREPOSITIONS,
    answer_cues=CUES,
)
