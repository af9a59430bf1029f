"""Examples of right and wrong answers, put as `grade` puts them before the judge."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from treesim.config.registry import DEFAULT_LANGUAGE, DETECTED
from treesim.datasets.meaning_sets import READERS, half
from treesim.languages import language_named
from treesim.languages.spelling import tidy
from treesim.meaning.grade.overlap import likeliest_references
from treesim.meaning.grade.prompt import judged_pairs
from treesim.storage.decoding import read_text
from treesim.training.examples import Example
from treesim.training.written import rows_of

_UNASKED = 0.1  # the share of whole sentences that are shown without their question, as some users have none
_TWO_SENTENCES = 0.2
_SENTENCE_WORDS = 6
_LABELS = {"right_short": 1, "right_long": 1, "wrong_short": 0, "wrong_long": 0}
_MORE_DETAIL = ("narrower", "added-claim")  # kinds of change that leave an answer right
_YES_OR_NO, _CONDITION = re.compile(r"(Yes|No)(?:[,.;:]|$)"), re.compile(r"\b(?:but|only|if|unless|provided|except)\b")
_BETWEEN_ITEMS = re.compile(r",? and |, ")


def _examples(
    group: str, question: str, references: Sequence[str], answer: str, label: float, code: str = DEFAULT_LANGUAGE
) -> Iterator[Example]:
    """None if the reference has several parts, since the label is of them all."""
    language = language_named(code)
    question, answer, *references = (language.respell(tidy(text)) for text in (question, answer, *references))
    reference = references[likeliest_references(answer, references, question, language)[0]]
    if len(answer.split()) >= _SENTENCE_WORDS and random.Random(answer).random() < _UNASKED and len(reference) > 3:
        question = ""
    pairs = judged_pairs(question, reference, answer, language)
    if len(pairs) == 1:
        yield Example(group, *pairs[0], label, "right")


def _tuning_half(file_format: str, files: Sequence[Path]) -> Iterator[Example]:
    for _, row in half(READERS[file_format](list(map(read_text, files))), 0):
        yield from _examples(row.question, row.question, row.references, row.b, float(row.same))


def evouna(files: Sequence[Path]) -> Iterator[Example]:
    return _tuning_half("evouna-tq", files)


def nq301(files: Sequence[Path]) -> Iterator[Example]:
    return _tuning_half("nq301", files)


def answers(files: Sequence[Path]) -> Iterator[Example]:
    for row in rows_of(files):
        question, code = row["question"], DETECTED if "language" in row else DEFAULT_LANGUAGE
        for column, label in _LABELS.items():
            yield from _examples(question, question, [row["reference"]], row[column].replace("\\n", " "), label, code)


def mentions(files: Sequence[Path]) -> Iterator[Example]:
    """One answer is right for one reference and wrong for another, so neither its style nor the facts tell."""
    for row in rows_of(files):
        question, code = row["question"], DETECTED if "language" in row else DEFAULT_LANGUAGE
        for column, label in (("given", 1), ("not_given", 0)):
            for reference in filter(None, row[column].split("|")):
                yield from _examples(question or row["answer"], question, [reference], row["answer"], label, code)


def lists(files: Sequence[Path]) -> Iterator[Example]:
    """A list is right in any order and with any joint, and wrong without one of its items."""
    for row in rows_of(files):
        question, items = row["question"], _BETWEEN_ITEMS.split(row["reference"].rstrip("."))
        if row["kind"] not in ("partial list", "extra item") or len(items) < 2 or "order" in question:
            continue
        chance = random.Random(question)
        for is_whole in (1, 0, 1, 0):
            *first, last = chance.sample(items, len(items) - 1 + is_whole)
            listed = ", ".join(first) + chance.choice([" and ", ", and ", ", "]) * bool(first) + last
            answer = chance.choice(["{}", "{}.", "That would be {}.", "Sure! It is {}.", "I would say {}."])
            yield from _examples(question, question, [row["reference"]], answer.format(listed), is_whole)


def yes_and_no(files: Sequence[Path]) -> Iterator[Example]:
    """A bare yes or no is all that a closed question asks for, unless the reference sets a condition."""
    for row in rows_of(files):
        question, opening = row["question"], _YES_OR_NO.match(row["reference"])
        if opening and not _CONDITION.search(row["reference"]):
            for word in ("Yes", "No"):
                answer = random.Random(question + word).choice(
                    ["{}", "{}.", "{}.", "The answer is: {}", "{}, I think."]
                )
                yield from _examples(
                    question, question, [row["reference"]], answer.format(word), float(word == opening[1])
                )


def statements(files: Sequence[Path]) -> Iterator[Example]:
    """References that are sentences. An answer may say more than its reference, but not less, and nothing else."""
    rows, chance = [row for row in rows_of(files) if row["kind"] not in _MORE_DETAIL], random.Random(0)
    for row, other in zip(rows, chance.sample(rows, len(rows))):
        text, more = row["text"], other["free_same"]
        same, changed = (row[f"{chance.choice(['small', 'free'])}_{column}"] for column in ("same", "change"))
        frame = chance.choice(["{said}", "{said}", "{said} {more}", "{more} {said}"])
        cases = [(text, frame.format(said=same, more=more), 1), (text, frame.format(said=changed, more=more), 0)]
        if chance.random() < _TWO_SENTENCES:
            cases = [(f"{text} {other['text']}", f"{more} {same}", 1), (f"{text} {other['text']}", same, 0)]
        for reference, answer, label in cases:
            yield from _examples(text, "", [reference], answer, label)
