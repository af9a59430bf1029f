"""What users pass for texts, as lists."""

import json
import math
import os
import warnings
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from treesim.config.settings import Settings
from treesim.datasets.columns import number
from treesim.errors import InputError, UnreliableScoreWarning
from treesim.evaluation.metrics import Floats
from treesim.jobs.cautions import cautions, minority_warning
from treesim.languages.spelling import tidy
from treesim.parsing.parse import Text, checked, plain

Texts = str | Iterable[Text]


def listed(texts: Any, name: str) -> list[Any]:
    if name == "corpus" and isinstance(texts, str):
        raise InputError("corpus must be a list of texts. For a file, pass open(path).read().splitlines().")
    if isinstance(texts, Text):
        return [texts]
    if not isinstance(texts, Iterable) or isinstance(texts, bytes) or getattr(texts, "ndim", 1) != 1:
        raise InputError(f"{name} must be a text or a list of texts, not {type(texts).__name__}.")
    return list(texts)


def ready_texts(texts: Texts, name: str) -> list[Text]:
    return [checked(text, f"{name}[{index}]") for index, text in enumerate(listed(texts, name))]


def given_texts(texts: Texts, name: str) -> list[Text]:
    """Checked, but as they were written, for results that point into them."""
    given = listed(texts, name)
    return [text if isinstance(text, str) else ready for text, ready in zip(given, ready_texts(given, name))]


def name_files(*texts: object) -> bool:
    """Whether all are strings that name a file. `Path.is_file` would raise for a text too long to be a name."""
    return all(isinstance(text, str) and os.path.isfile(text) for text in texts)  # noqa: PTH113


def warn_about(texts: Sequence[Text], settings: Settings) -> None:
    for caution in cautions(texts, settings):
        warnings.warn(caution, UnreliableScoreWarning, stacklevel=4)


def warn_about_corpus(texts: Sequence[Text], settings: Settings) -> None:
    """`settings` are those of the corpus's one toolkit."""
    if settings.routes and (caution := minority_warning(texts)):
        warnings.warn(caution, UnreliableScoreWarning, stacklevel=3)


def answers_to_grade(
    answers: Texts, references: Any, questions: Texts | None
) -> tuple[list[str], list[list[str]], list[str]]:
    """One string for `answers` takes all of `references` as its own."""
    given = list(map(plain, given_texts(answers, "answers")))
    rows = listed(_spelt_out(references), "references")
    if isinstance(answers, str) and all(isinstance(row, str) for row in rows):
        rows = [rows]
    asked = [""] * len(given) if questions is None else list(map(plain, given_texts(questions, "questions")))
    if not len(given) == len(rows) == len(asked):
        raise InputError(
            f"There are {len(given)} answers, {len(rows)} items of references and {len(asked)} questions. Give one "
            "of each for every answer; an answer's several references go in a list of their own."
        )
    choices = [
        [text for text in map(plain, given_texts([] if row is None else row, f"references[{n}]")) if tidy(text)]
        for n, row in enumerate(rows)
    ]
    if [] in choices:
        raise InputError(f"references[{choices.index([])}] is empty. Every answer needs a reference.")
    return given, choices, asked


def _spelt_out(references: Any) -> Any:
    """A number is a reference as it is written, and a dict as its JSON."""
    if isinstance(references, dict):
        return json.dumps(references, ensure_ascii=False, default=str)
    if isinstance(references, Real) and not math.isnan(references):
        return str(references)
    return list(map(_spelt_out, references)) if isinstance(references, list | tuple) else references


def labelled_rows(
    a: Texts, b: Any, labels: Iterable[Any], precision: float, grades: bool, verify: bool
) -> tuple[str, list[Any], list[Any], Floats]:
    """The job that they are for, its two arguments, and the labels as 1 and 0."""
    if not 0.5 <= precision < 1:
        raise InputError(f"precision must be at least 0.5 and below 1, not {precision}.")
    first, second, truth = listed(a, "a"), listed(b, "b"), np.array(_truths(labels))
    if len(truth) != len(first):
        raise InputError(f"There are {len(truth)} labels for {len(first)} pairs. Give one for each.")
    if not first:
        raise InputError("There are no labelled rows. Give a hundred or more.")
    are_answers = grades or any(isinstance(item, list) for item in second)
    return "verify" if verify else "grade" if are_answers else "check", first, second, truth


def _truths(labels: Iterable[Any]) -> list[float]:
    found = []
    for index, label in enumerate(labels):
        truth = number(label)
        if truth is None or truth not in (0, 1):
            raise InputError(f"labels[{index}] is {label!r}. Give True or False, 1 or 0, or 'same' or 'different'.")
        found.append(truth)
    return found
