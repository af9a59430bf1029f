"""French."""

from collections.abc import Sequence
from functools import partial

from spacy.lang.fr.stop_words import STOP_WORDS

from treesim.languages.common.building import Negation, clause_around, full_language
from treesim.languages.common.morphology import with_shared_tags
from treesim.languages.common.numbers import in_words
from treesim.languages.common.quantities import Counting
from treesim.languages.common.word_lists import words
from treesim.languages.documents import DocumentWording
from treesim.languages.quantity import INCLUSIVE, LOOSE, STRICT

_ARTICLES = words("le la les l' un une des du au aux")
_BE, _HAVE = words("être suis es est sommes êtes sont était étaient été"), words("avoir ai as a avons avez ont avait")
_NE, _AFTER_NE = words("ne n'"), words("pas jamais rien aucun aucune nul ni")


def _is_idle(forms: Sequence[str], word: int) -> bool:
    """ "Ne … pas" is one negation, "ne … que" none, and "plus" and "personne" negate only through their "ne"."""
    before, after = clause_around(forms, word)
    if forms[word] in _NE:
        is_only = not {"que", "qu'"}.isdisjoint(after[:4]) and {"plus", "personne"}.isdisjoint(after[:3])
        return is_only or not _AFTER_NE.isdisjoint([*before, *after])
    if forms[word] in ("plus", "personne"):
        return True
    return list(after[:1]) == ["seulement"] or (forms[word] == "ni" and not _AFTER_NE.isdisjoint(before))


_NEGATION = Negation(_NE | _AFTER_NE | words("sans non"), _is_idle)
_QUESTION_WORDS = words("qui quand où pourquoi comment combien que qu' quoi quel quelle quels quelles")
_MODAL_WORDS = words(
    """devoir doit doivent dois devez falloir faut obligatoire obligé nécessaire devrait devraient devriez devrais
    recommandé conseillé pouvoir peut peuvent peux pouvez autorisé autorisés permis possible peut-être interdit
    interdite interdits interdites impossible probablement probable"""
)
_QUANTIFIERS = words(
    """tout toute tous toutes chaque chacun toujours généralement habituellement beaucoup nombreux nombreuses
    souvent plusieurs certains certaines quelques parfois quelqu'un rarement aucun aucune jamais rien seulement
    uniquement exclusivement seul seuls seule seules"""
)

FRENCH = full_language(
    "fr",
    "French",
    "fr_core_news_md",
    STOP_WORDS,
    Counting(
        in_words=partial(in_words, language_code="fr", ones=words("un une")),
        units={"usd": "dollar, dollars", "year": "année, années", "kg": "kilo, kilos", "celsius": "degrés"},
        rank_ending=r"(?:ème|ère|er|re|e)\b",
        bounds_before={
            STRICT: "plus de, plus d', supérieur à, supérieure à",
            INCLUSIVE: "au moins, au minimum, minimum de, pas moins de",
            -LOOSE: "jusqu'à, sous, délai de",
            -STRICT: "moins de, moins d', inférieur à, inférieure à",
            -INCLUSIVE: "au plus, au maximum, maximum de, pas plus de",
        },
        bounds_after={INCLUSIVE: "ou plus, et plus, minimum", -INCLUSIVE: "ou moins, maximum, au maximum"},
        half=r" et demie?\b",
        scales={"mds": 10**9},
        hedges="environ, près de, presque, à peu près",
        clock=r"(?:(?<=à )|(?<=dès )|(?<=avant )|(?<=après )|(?=\d\d? ?h ?\d\d)|(?=\d\d? ?h(?:eures)? à \d))"
        r"(?P<hour>\d\d?) ?h(?:eures?)?(?: ?(?P<minute>\d\d)|(?P<half> et demie))?\b",
    ),
    _NEGATION,
    has_question_word=lambda forms: not _QUESTION_WORDS.isdisjoint(forms[:4]),
    modal_words=_MODAL_WORDS,
    quantifiers=_QUANTIFIERS,
    in_shared_scheme=with_shared_tags,
    abbreviations=words("etc env tél av bd cf"),
    documents=DocumentWording(
        openers=_ARTICLES | words("il elle ils nous vous ce cette en si pour"),
        titles=words("mme mlle mm dr pr cf"),
        before_numbers=words("art env"),
        clause_words=words("article section clause alinéa chapitre"),
        conjunctions=words("et ou"),
        binding_words=words("doit doivent devra peut peuvent pourra engage tenu interdit responsable"),
    ),
    phrase_negations=words("sans non"),
    modals=words("doit doivent peut peuvent"),
    glue=_ARTICLES | _BE | _HAVE | _NE | words("de d' que qu' qui se s' à ce c' -ce -t"),
    forms_of_be=_BE,
    forms_of_have=_HAVE,
    agent_marker="par",
)  # fmt: skip
