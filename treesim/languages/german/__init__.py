"""German."""

from functools import partial

from spacy.lang.de.stop_words import STOP_WORDS

from treesim.languages.common.building import Negation, full_language
from treesim.languages.common.numbers import in_words
from treesim.languages.common.quantities import Counting
from treesim.languages.common.word_lists import words
from treesim.languages.documents import DocumentWording
from treesim.languages.german.tiger import in_shared_scheme
from treesim.languages.quantity import INCLUSIVE, LOOSE, STRICT

_ONES = words("ein eine einen einem einer eines")
_ARTICLES = _ONES | words("der die das den dem des")
_BE, _HAVE = words("sein bin bist ist sind seid war waren gewesen"), words("haben habe hast hat habt hatte hatten")
_NEGATION = Negation(
    words("nicht nichts nie niemals niemand nirgends weder ohne kein keine keinen keinem keiner keines keinerlei"),
    lambda forms, word: list(forms[word : word + 2]) == ["nicht", "nur"],
)
_QUESTION_WORDS = words(
    "wer wen wem wann wo wohin woher warum wieso weshalb wie was welche welcher welches womit wofür"
)
_MODAL_WORDS = words(
    """müssen muss musst verpflichtet erforderlich notwendig nötig zwingend sollen soll sollte sollten empfohlen
    können kann kannst dürfen darf darfst erlaubt gestattet berechtigt möglich vielleicht möglicherweise
    zulässig verboten untersagt unmöglich unzulässig wahrscheinlich vermutlich"""
)
_QUANTIFIERS = words(
    """alle allen aller alles jeder jede jedes jeden jedem immer stets sämtliche beide jederzeit meisten meistens
    meist normalerweise viele vielen oft häufig zahlreiche mehrere einige einigen manche manchen manchmal
    gelegentlich jemand wenige wenigen selten kaum kein keine keinen keinem keiner nie niemals niemand nichts
    nur ausschließlich lediglich"""
)

GERMAN = full_language(
    "de",
    "German",
    "de_core_news_sm",
    STOP_WORDS,
    Counting(
        in_words=partial(in_words, language_code="de", ones=_ONES),
        units={"usd": "dollar", "cny": "yuan", "chf": "franken", "kg": "kilo", "hour": "std.", "celsius": "grad"},
        scales={"tsd.": 10**3, "tsd": 10**3},
        endings="n|e?s",
        rank_ending=r"(?<!\d{3})\.(?= \w)",
        bounds_before={
            LOOSE: "über, ab",
            STRICT: "mehr als",
            INCLUSIVE: "mindestens, wenigstens, nicht weniger als",
            -LOOSE: "unter, bis zu, innerhalb von, innerhalb, binnen",
            -STRICT: "weniger als",
            -INCLUSIVE: "höchstens, maximal, nicht mehr als",
        },
        bounds_after={INCLUSIVE: "oder mehr", -INCLUSIVE: "oder weniger"},
        hedges="etwa, ungefähr, rund, circa, ca., fast, knapp",
        clock=r"(?P<hour>\d\d?)"
        r"(?:(?:[:.]| Uhr )(?P<minute>\d\d)(?:(?<=Uhr \d\d)(?![.,]?\d| (?-i:[A-Z]))| Uhr\b)| Uhr\b)",
    ),
    _NEGATION,
    has_question_word=lambda forms: not _QUESTION_WORDS.isdisjoint(forms[:4]),
    modal_words=_MODAL_WORDS,
    quantifiers=_QUANTIFIERS,
    in_shared_scheme=in_shared_scheme,
    abbreviations=words("bzw ca usw etc ggf inkl zzgl vgl evtl bspw mio mrd std tel str gem sog"),
    documents=DocumentWording(
        openers=_ARTICLES | words("er sie es wir ich diese dieser dies wenn bei im für"),
        titles=words("dr prof hr fr bzw ggf vgl inkl zzgl z.b d.h"),
        before_numbers=words("nr abs art ziff ca"),
        before_ordinals=words("am im vom zum zur beim dem den der des das die ab bis seit jeden"),
        clause_words=words("abschnitt artikel absatz ziffer kapitel §"),
        conjunctions=words("und oder"),
        binding_words=words("muss müssen darf dürfen kann können verpflichtet berechtigt haftet verboten"),
    ),
    phrase_negations=words("ohne"),
    modals=words("muss müssen kann können darf dürfen soll sollen"),
    glue=_ARTICLES | _BE | _HAVE | words("wird werden wurde wurden worden dass zu es sich von vom"),
    copula="sein",
    forms_of_be=_BE,
    forms_of_have=_HAVE,
    implied_prepositions={"iobj": "an", "nmod:poss": "von"},
)  # fmt: skip
