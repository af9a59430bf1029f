"""Spanish."""

from collections.abc import Sequence
from functools import partial

from spacy.lang.es.stop_words import STOP_WORDS

from treesim.languages.common.building import Negation, clause_around, full_language
from treesim.languages.common.morphology import with_passives, with_shared_tags
from treesim.languages.common.numbers import in_words
from treesim.languages.common.quantities import Counting
from treesim.languages.common.word_lists import words
from treesim.languages.documents import DocumentWording
from treesim.languages.quantity import INCLUSIVE, LOOSE, STRICT

_ARTICLES = words("el la los las lo un una unos unas al del")
_BE = words("ser es son era eran fue fueron sido estar está están estaba estaban")
_HAVE = words("haber he has ha hemos han había habían")
_NEGATIONS = words("no nunca jamás nadie nada ningún ninguno ninguna ni tampoco sin")


def _is_idle(forms: Sequence[str], word: int) -> bool:
    """ "No vino nadie" has one negation."""
    before, after = clause_around(forms, word)
    agrees = forms[word] not in ("no", "sin") and not _NEGATIONS.isdisjoint(before)
    return agrees or (forms[word] == "no" and list(after[:1]) in (["solo"], ["sólo"], ["obstante"]))


_NEGATION = Negation(_NEGATIONS, _is_idle)
_QUESTION_WORDS = words(
    "quién quiénes cuándo dónde adónde qué cómo cuánto cuánta cuántos cuántas cuál cuáles que como cuando donde"
)
_MODAL_WORDS = words(
    """deber debe deben debo obligatorio obligado necesario debería deberían deberías recomendable poder puede
    pueden puedo permitido posible quizá quizás prohibido prohibida imposible probablemente probable"""
)
_QUANTIFIERS = words(
    """todo toda todos todas cada siempre ambos ambas cualquier mayoría normalmente generalmente muchos muchas
    frecuentemente varios varias algunos algunas algún alguna alguien pocos pocas raramente ningún ninguno
    ninguna nunca jamás nadie nada solo sólo solamente únicamente exclusivamente"""
)

SPANISH = full_language(
    "es",
    "Spanish",
    "es_core_news_md",
    STOP_WORDS,
    Counting(
        in_words=partial(in_words, language_code="es", ones=words("un una")),
        units={"usd": "dólar, dólares", "cny": "yuan, yuanes", "kg": "kilo, kilos", "celsius": "grados"},
        rank_ending=r"\.?[ºª]",
        bounds_before={
            STRICT: "más de, superior a, superiores a",
            INCLUSIVE: "al menos, por lo menos, como mínimo, mínimo de, no menos de",
            -LOOSE: "hasta, dentro de, plazo de",
            -STRICT: "menos de, inferior a, inferiores a",
            -INCLUSIVE: "como máximo, máximo de, no más de",
        },
        bounds_after={INCLUSIVE: "o más, como mínimo", -INCLUSIVE: "o menos, como máximo"},
        half=r" y medi[oa]\b",
        hedges="unos, unas, aproximadamente, alrededor de, cerca de, casi",
        clock=r"(?<=\blas )(?P<hour>\d\d?)"
        r"(?:[:.](?P<minute>\d\d)|(?P<half> y media)|(?= de la |[.,]?$| h\b| y | a las))"
        r"(?: de la (?:(?P<late>tarde|noche)|(?P<early>mañana))| h(?:oras)?\b)?",
    ),
    _NEGATION,
    has_question_word=lambda forms: not _QUESTION_WORDS.isdisjoint(forms[:4]),
    modal_words=_MODAL_WORDS,
    quantifiers=_QUANTIFIERS,
    in_shared_scheme=lambda parsed: with_passives(with_shared_tags(parsed), {"ser"}),
    abbreviations=words("etc aprox pág núm tel ud uds avda"),
    documents=DocumentWording(
        openers=_ARTICLES | words("en si este esta se para por"),
        titles=words("sr sra srta dr dra dña ej"),
        before_numbers=words("art núm pág aprox"),
        clause_words=words("sección artículo cláusula apartado capítulo"),
        conjunctions=words("y o"),
        binding_words=words("debe deben deberá deberán puede pueden podrá podrán obliga prohibido responsable"),
    ),
    phrase_negations=words("sin"),
    modals=words("debe deben puede pueden"),
    glue=_ARTICLES | _BE | _HAVE | words("de que se a"),
    forms_of_be=_BE,
    forms_of_have=_HAVE,
    agent_marker="por",
)  # fmt: skip
