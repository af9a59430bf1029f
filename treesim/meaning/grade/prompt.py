"""A question, a reference and an answer as the judge reads them, in training and in use. All texts are respelt."""

import textwrap
from collections.abc import Sequence

from treesim.judge.parts import TextPair
from treesim.languages.language import Language
from treesim.meaning.grade.overlap import share_stated

# In bytes, of which a token has about four in any script. Together they fit the judge's window.
_LONGEST_QUESTION, _LONGEST_REFERENCE, _LONGEST_ANSWER = 300, 300, 1000


def judged_pairs(question: str, reference: str, answer: str, language: Language) -> list[TextPair]:
    """One for each part of a long reference. The answer is right if it gives them all."""
    question = _shortened(question)
    return [
        (f"{question} {_excerpt(answer, part, language)}".strip(), f"Answer: {part}")
        for part in _parts(reference, language)
    ]


def _size(text: str) -> int:
    return len(text.encode())


def _shortened(question: str) -> str:
    """A long prompt asks at its start or at its end."""
    if _size(question) <= _LONGEST_QUESTION:
        return question if not question[-1:].isalnum() else f"{question}?"
    kept = len(question) * _LONGEST_QUESTION // _size(question)
    return f"{question[: kept // 3]} ... {question[-2 * kept // 3 :]}"


def _parts(reference: str, language: Language) -> list[str]:
    if _size(reference) <= _LONGEST_REFERENCE:
        return [reference]
    return _pieces(reference, language, _LONGEST_REFERENCE)


def _pieces(text: str, language: Language, longest: int) -> list[str]:
    """Its sentences, of which an endless one is cut up."""
    width = len(text) * longest // _size(text)
    return [piece for sentence in language.sentences(text) for piece in textwrap.wrap(sentence, width)]


def _excerpt(answer: str, reference: str, language: Language) -> str:
    """Of a long answer: its opening, its conclusion, and the sentences that have most of the reference."""
    if _size(answer) <= _LONGEST_ANSWER:
        return answer
    sentences = _pieces(answer, language, _LONGEST_ANSWER // 3)
    closest = sorted(range(len(sentences)), key=lambda place: -share_stated(reference, sentences[place], language))
    return " ".join(_fitting(sentences, [closest[0], 0, len(sentences) - 1, *closest]))


def _fitting(sentences: Sequence[str], wanted: Sequence[int]) -> list[str]:
    room, kept = _LONGEST_ANSWER, []
    for place in dict.fromkeys(wanted):
        room -= _size(sentences[place])
        if room < 0:
            break
        kept.append(place)
    return [sentences[place] for place in sorted(kept)]
