"""What speaks for and against an answer stating its reference.

A reference that is a name or a phrase is looked for in the answer, and the entailment model weighs in. One that is a
sentence is left to the entailment model, since a wrong answer may have all of its words but one.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from treesim.kernels.judged import sigmoid
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import Parts
from treesim.languages.english.answers import as_statement, conclusion, has_condition, is_refusal, key_words, polarity
from treesim.languages.english.negation import NEGATIONS
from treesim.languages.english.quantities import read_quantities
from treesim.languages.english.sentences import sentences
from treesim.meaning.mentions import Matched, match_mentions, spelt_like
from treesim.meaning.overlap import news, share_found
from treesim.parsing.parse import Parse, dependents
from treesim.registry import GRADE_WEIGHTS
from treesim.settings import Settings
from treesim.vectors.static import text_vectors

_SENTENCE_WORDS, _SENTENCES_TRIED, _PASSAGES_TRIED = 4, 5, 3
_SHORT_ANSWER_WORDS = 12
_ABOUT_THE_SAME_THING = 0.6  # the share of a claim's words in a sentence that can contradict it
_SURE = 4.0  # log-odds
_OVERRULED = 0.02
TextPair = tuple[str, str]


def likeliest_references(answer: str, references: Sequence[str], question: str) -> list[int]:
    """Of many aliases, the closest is enough. Sentences may be right without looking alike, so several are tried."""
    vectors = text_vectors([" ".join(news(answer, question)), *references])
    asserted, own = key_words(answer, asserted_only=True), news(answer, question)
    merits = [
        share_found(news(reference, question), asserted) + (share_found(own, key_words(reference)) + cosine) / 2
        for reference, cosine in zip(references, vectors[1:] @ vectors[0])
    ]
    best, *others = sorted(range(len(references)), key=lambda index: -merits[index])
    may_be_sentences = [index for index in others if references[index].count(" ") >= _SENTENCE_WORDS - 1]
    return [best, *may_be_sentences[: _SENTENCES_TRIED - 1]]


def is_sentence(parse: Parse) -> bool:
    """Titles can have a subject too, but they are capitalised."""
    roots = [word for word, head in enumerate(parse.heads) if head < 0]
    has_subject = any(
        head in roots and own.startswith(("nsubj", "expl")) for head, own in zip(parse.heads, parse.relations)
    )
    is_command = bool(roots) and parse.pos[roots[0]] == "VERB" and parse.text.endswith(".")
    return (
        (has_subject or is_command)
        and sum(word.islower() for word in parse.words) >= 2
        and not parse.text.isupper()
        and (parse.text.endswith((".", "!")) or len(parse.words) > _SENTENCE_WORDS + 1)
    )


class Attempt(NamedTuple):
    """An answer set against one reference: what is known already, and what to ask the entailment model."""

    evidence: dict[str, float]
    supports: list[list[TextPair]]  # for each claim of the reference, the passages that may entail it
    objections: list[TextPair]  # passages that may contradict one

    @property
    def questions(self) -> list[TextPair]:
        return [pair for pairs in (*self.supports, self.objections) for pair in pairs]

    def concluded(self, odds: Mapping[TextPair, Floats]) -> dict[str, float]:
        entails = min((max(odds[pair][0] for pair in pairs) for pairs in self.supports), default=_SURE)
        contradiction = max((odds[pair][1] for pair in self.objections), default=-_SURE)
        found = {"entails": entails, "contradiction": -contradiction}
        return self.evidence | {name: float(np.clip(value, -8, 8)) for name, value in found.items()}


def attempt(answer: Parse, reference: Parse, question: Parse) -> Attempt:
    said = [sentence for sentence in sentences(spelt_like(answer, reference)) if not is_refusal(sentence)]
    if is_refusal(reference.text):  # then declining is the right answer
        said = sentences(answer.text)
    (agrees, rest), wanted = polarity(reference.text), news(reference.text, question.text)
    answered = next((own for own, _ in map(polarity, said[:2]) if own is not None), None)
    text, mentions = " ".join(said), match_mentions(reference, answer)
    asserted = key_words(text, asserted_only=NEGATIONS.isdisjoint(reference.forms()))
    concluded = key_words(conclusion(said, reference.text))
    asserted += concluded  # option A is otherwise taken for an article
    own = news(text, question.text)
    vectors = text_vectors([" ".join(own), " ".join(wanted)])
    evidence = {
        "stated": (stated := share_found(wanted, asserted)),
        "all_stated": float(stated == 1),
        "similar": float(vectors[0] @ vectors[1]),
        "is_sentence": float(agrees is not None or is_sentence(reference)),
        "refused": float(not said),
        "conflict": float(bool(mentions.conflicts) or (None not in (agrees, answered) and agrees != answered)),
        "denied": 0.0,
    }
    if not evidence["is_sentence"]:
        return _of_phrase(evidence, said, concluded, reference.text, question.text)
    claims = sentences(rest) or [_statement(question, bool(agrees)) or reference.text]
    said = [polarity(sentence)[1] for sentence in said if polarity(sentence)[1]]
    objections = [
        (s, claim)
        for claim in claims
        for s in said
        if share_found(key_words(claim), key_words(s)) >= _ABOUT_THE_SAME_THING
    ]
    if agrees is not None and agrees == answered and not has_condition(rest):
        return Attempt(evidence, [], objections)  # the yes or no is the answer
    if answered is not None and (statement := _statement(question, answered)):
        said.insert(0, statement)
    evidence["conflict"] = max(evidence["conflict"], float(_lacks_quantity(mentions, question)))
    supports = [[(passage, claim) for passage in _passages(said, claim, question.text)] for claim in claims]
    return Attempt(evidence, supports, objections)


def _of_phrase(
    evidence: dict[str, float], said: Sequence[str], concluded: Sequence[str], reference: str, question: str
) -> Attempt:
    asked = f"{question.rstrip('?')}? " if question else "The answer is: "
    passage = " ".join(_closest(said, reference)[:2]) if sum(map(len, said)) > 300 else " ".join(said)
    pair = (asked + passage, asked + reference)
    # "Paris is not the capital" has the reference's words before its negation.
    holding = [sentence for sentence in said if share_found(key_words(reference), key_words(sentence)) == 1]
    given = set(key_words(f"{question} {reference}"))
    evidence["denied"] = float(bool(holding) and all(NEGATIONS & set(key_words(own)) - given for own in holding))
    # Worked answers mention the options and the steps that they reject.
    if holding and concluded:
        evidence["conflict"] = max(evidence["conflict"], not share_found(key_words(reference), concluded))
    return Attempt(evidence, [[pair]], [pair])


def _closest(said: Sequence[str], claim: str) -> list[str]:
    return sorted(said, key=lambda sentence: -share_found(key_words(claim), key_words(sentence)))


def _passages(said: Sequence[str], claim: str, question: str) -> list[str]:
    """The whole answer, its likeliest sentences, and for a short answer the question that it completes."""
    whole = " ".join(said)
    completed = [f"{question} {whole}"] if question and whole.count(" ") < _SHORT_ANSWER_WORDS else []
    return list(dict.fromkeys([whole, *_closest(said, claim)[:_PASSAGES_TRIED], *completed]))


def _lacks_quantity(mentions: Matched, question: Parse) -> bool:
    """Whether the reference gives a figure that neither the answer nor the question does."""
    sure = [part for mention in mentions.lacking[0] for part in mention.parts if not part.is_vague]
    given = {value for quantity in read_quantities(question) for value in quantity.values}
    return any(given.isdisjoint(part.values) for part in sure)


def _statement(question: Parse, is_true: bool) -> str:
    below = dependents(question.heads)
    last = next((word for word, own in enumerate(question.relations) if own.startswith(("nsubj", "expl"))), -1)
    while last >= 0 and below[last] and below[last][-1] > last:
        last = below[last][-1]
    return as_statement(question.words, last + 1, is_true)


def grade_probability(evidence: Parts, settings: Settings) -> Floats:
    of_phrase = settings.grade_bias + sum(getattr(settings, f"grade_{name}") * evidence[name] for name in GRADE_WEIGHTS)
    of_sentence = np.minimum(evidence["entails"], evidence["contradiction"])
    chance: Floats = sigmoid(np.where(evidence["is_sentence"], of_sentence, of_phrase))
    return np.where(is_overruled(evidence), _OVERRULED * chance, chance)


def is_overruled(evidence: Parts) -> Floats:
    denied = evidence["denied"] * (evidence["contradiction"] < 0)
    overruled: Floats = np.minimum(evidence["refused"] + evidence["conflict"] + denied, 1)
    return overruled
