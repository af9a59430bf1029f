"""Spanish."""

from collections.abc import Sequence
from functools import partial

from spacy.lang.es.stop_words import STOP_WORDS

from treesim.languages import markers
from treesim.languages.common.building import Negation, clause_around, full_language
from treesim.languages.common.markers import MarkerReader
from treesim.languages.common.morphology import with_passives, with_shared_tags
from treesim.languages.common.numbers import in_words
from treesim.languages.common.quantities import Counting
from treesim.languages.common.wording import Questions, answer_wording, words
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
_SENSES = {
    markers.MODALITY: {
        "necessary": "deber, debe, deben, debo, tener que, hay que, obligatorio, obligado, necesario, hace falta",
        "advised": "debería, deberían, deberías, recomendable, se recomienda",
        "possible": "poder, puede, pueden, puedo, permitido, se permite, posible, quizá, quizás, tal vez",
        "impossible": "prohibido, prohibida, se prohíbe, imposible",
        "likely": "probablemente, probable",
    },
    markers.QUANTIFIER: {
        "all": "todo, toda, todos, todas, cada, siempre, ambos, ambas, cualquier",
        "most": "mayoría, normalmente, generalmente, casi todos",
        "many": "muchos, muchas, a menudo, frecuentemente, varios, varias",
        "some": "algunos, algunas, algún, alguna, alguien, a veces, varios, varias, no todos",
        "few": "pocos, pocas, rara vez, raramente",
        "none": "ningún, ninguno, ninguna, nunca, jamás, nadie, nada",
    },
    markers.CONNECTIVE: {
        "condition": "si, cuando, siempre que, en caso de",
        "exception": "salvo, excepto, a menos que, salvo que",
        "concession": "aunque, a pesar de, pese a",
        "cause": "porque, debido a, ya que, puesto que, a causa de",
        "earlier": "antes",
        "until": "hasta",
        "later": "después, tras, cuando, una vez que",
        "meanwhile": "durante, mientras, cuando",
    },
    markers.PREPOSITION: {
        "goal": "a, al, hacia, para, en",
        "source": "desde, de, del",
        "above": "sobre, encima",
        "below": "bajo, debajo",
        "inside": "dentro, en",
        "outside": "fuera de",
        "against": "contra",
        "with": "con, mediante, por, en",
    },
    markers.COORDINATOR: {"and": "y, e", "or": "o, u"},
    markers.FOCUS: {"only": "solo, sólo, solamente, únicamente, exclusivamente"},
    markers.PERSON: {
        "speaker": "yo, me, mi, mis, nosotros, nos, nuestro, nuestra",
        "hearer": "tú, te, tu, tus, usted, ustedes, su, sus",
        "he": "él, su, sus",
        "she": "ella, su, sus",
    },
    markers.IDLE: {
        "courtesy": "por favor, gracias, hola",
        "discourse": "sin embargo, además, también, por lo tanto, no obstante, no solo, actualmente",
    },
}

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
    MarkerReader(_SENSES, _NEGATION, forbidding=words("deber debe deben debo"), future_auxiliaries=words("ir")),
    Questions({
        "person": "quién, quiénes",
        "time": "cuándo",
        "place": "dónde, adónde",
        "reason": "por qué",
        "manner": "cómo",
        "degree": "cuánta, cuántos, cuántas",
        "degree time": "cuánto",
        "": "qué, cuál, cuáles, que, como, cuando, donde, cuanto",
    }),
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
    light_words=words("ser estar haber tener hacer dar realizar"),
    forms_of_be=_BE,
    forms_of_have=_HAVE,
    agent_marker="por",
    answers=answer_wording(frozenset(STOP_WORDS) - _NEGATIONS, "sí", "no", "La respuesta es: "),
)  # fmt: skip
