"""What speaks for and against an answer stating its reference."""

import math
from collections.abc import Sequence

import numpy as np

from treesim.languages.language import Language
from treesim.meaning.attempt import SENTENCE_WORDS, Attempt
from treesim.meaning.evidence import SETTLED, Evidence, apply_rules
from treesim.meaning.overlap import news, share_found
from treesim.settings import Settings
from treesim.vectors.static import text_vectors

_SENTENCES_TRIED = 5
_LARGEST_ODDS = 8


def likeliest_references(answer: str, references: Sequence[str], question: str, language: Language) -> list[int]:
    """Of many aliases, the closest is enough. Sentences may be right without looking alike, so several are tried."""
    key_words, told = language.answers.key_words, news(answer, question, language)
    vectors, asserted = text_vectors([" ".join(told), *references]), key_words(answer, asserted_only=True)
    merits = [
        share_found(news(reference, question, language), asserted, language)
        + (share_found(told, key_words(reference), language) + cosine) / 2
        for reference, cosine in zip(references, vectors[1:] @ vectors[0])
    ]
    best, *others = sorted(range(len(references)), key=lambda index: -merits[index])
    may_be_sentences = [index for index in others if references[index].count(" ") >= SENTENCE_WORDS - 1]
    return [best, *may_be_sentences[: _SENTENCES_TRIED - 1]]


def weigh_attempt(attempt: Attempt, settings: Settings) -> Evidence:
    """Of one that has heard the entailment model."""
    language, question, text = attempt.language, attempt.question.text, " ".join(attempt.said)
    wanted = news(attempt.a.text, question, language)
    # Without the conclusion, option A would be taken for an article.
    asserted = attempt.key_words(text, asserted_only=not attempt.a.has_negation_word) + attempt.concluded
    vectors = text_vectors([" ".join(news(text, question, language)), " ".join(wanted)])
    stated = share_found(wanted, asserted, language)
    entails, contradiction = np.clip([attempt.entailment, -attempt.contradiction], -_LARGEST_ODDS, _LARGEST_ODDS)
    measures = {
        "stated": stated,
        "all_stated": float(stated == 1),
        "similar": float(vectors[0] @ vectors[1]),
        "entails": float(entails),
        "contradiction": float(contradiction),
        SETTLED: float(min(entails, contradiction)) if attempt.is_sentence else math.nan,
    }
    if attempt.is_exactly_right:
        return Evidence(measures | {SETTLED: _LARGEST_ODDS}, [], attempt)
    return Evidence(measures, apply_rules(attempt, "grade", settings), attempt)
