"""How much of a reference an answer has in its words."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from treesim.common.words import WORD
from treesim.languages.language import Language
from treesim.languages.spelling import without_accents
from treesim.vectors.static import text_vectors

_SAME_WORD = 80  # of 100
_REFERENCES_TRIED = 3


def words_of(text: str) -> list[str]:
    return WORD.findall(without_accents(text.lower()))


def share_stated(reference: str, answer: str, language: Language) -> float:
    """Rarer words count for more, and endings and misspellings are forgiven."""
    wanted, given = words_of(reference), set(words_of(answer))
    found = (word for word in wanted if process.extractOne(word, given, scorer=fuzz.ratio, score_cutoff=_SAME_WORD))
    return sum(map(language.rarity, found)) / sum(map(language.rarity, wanted)) if wanted else 0.0


def beyond_question(text: str, question: str) -> str:
    """Its words that the question does not give away, or all if it has no others."""
    asked = set(words_of(question))
    return " ".join(word for word in words_of(text) if word not in asked) or text


def likeliest_references(answer: str, references: Sequence[str], question: str, language: Language) -> list[int]:
    """Their places, best first."""
    if len(references) == 1:
        return [0]
    told, *wanted = (beyond_question(text, question) for text in (answer, *references))
    vectors = text_vectors([told, *wanted])
    merits = [share_stated(text, answer, language) + vector @ vectors[0] for text, vector in zip(wanted, vectors[1:])]
    return sorted(range(len(references)), key=lambda place: -merits[place])[:_REFERENCES_TRIED]
