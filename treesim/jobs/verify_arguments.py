"""What users pass to `verify`, as answers with their sources."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from treesim.datasets.grounded_answers import record_text
from treesim.datasets.table import is_blank
from treesim.datasets.transcripts import answer_and_chat
from treesim.documents.loading import read_document
from treesim.documents.strings import DocumentText
from treesim.errors import FileNameWarning, InputError
from treesim.jobs.arguments import listed, name_files
from treesim.languages.language import Language
from treesim.meaning.verify.weighing import Answer
from treesim.storage.decoding import format_suffix, read_text


class EmptySourceWarning(UserWarning):
    """Some answers have no source."""


def answers_to_verify(answer: Any, sources: Any, questions: Any, language: Language) -> list[Answer]:
    """One string for `answer` takes all of `sources` as its own."""
    is_one = isinstance(answer, str)
    texts = [_text(text, f"answer[{row}]") for row, text in enumerate(listed(answer, "answer"))]
    cited = [sources] if is_one else _items(sources)
    asked = [None] * len(texts) if questions is None else _questions(questions, is_one)
    if not len(texts) == len(cited) == len(asked):
        raise InputError(
            f"There are {len(texts)} answers, {len(cited)} items of sources and {len(asked)} questions. Give one of "
            "each for every answer; an answer's several passages go in a list of their own."
        )
    answers = [
        Answer(text, tuple(_source(item, language) for item in _items(items)), _question(question, f"questions[{row}]"))
        for row, (text, items, question) in enumerate(zip(texts, cited, asked))
    ]
    if empty := sum(not any(map(str.strip, each.sources)) for each in answers):
        which = "The source is empty" if is_one else f"{empty} of {len(answers)} answers have an empty source"
        warnings.warn(f"{which}, so no claim can be supported.", EmptySourceWarning, stacklevel=3)
    if answers and answers[0].sources and name_files(*answers[0].sources):
        advice = "The sources are the names of files. To read the files, give each as a Path."
        warnings.warn(advice, FileNameWarning, stacklevel=3)
    return answers


def read_source(path: Path, language: Language, encoding: str = "") -> str:
    if format_suffix(path) in (".json", ".jsonl", ".ndjson"):
        return read_text(path, encoding)
    return DocumentText.of(read_document(path, language, encoding))


def _questions(questions: Any, is_one: bool) -> list[Any]:
    """A list of messages is one question."""
    given = listed(questions, "questions")
    is_chat = bool(given) and all(map(_is_message, given))
    return [given] if is_chat or (is_one and not given) else given


def _is_message(item: Any) -> bool:
    return isinstance(item, Mapping) or hasattr(item, "content")


def _question(question: Any, where: str) -> str:
    if not isinstance(question, list | tuple):
        return _text(question, where)
    messages = [dict(item) for item in question if _is_message(item)]  # those of pydantic give their fields
    chat = answer_and_chat("", messages)[1] if messages else ""
    if len(messages) < len(question) or not isinstance(chat, str):
        raise InputError(f'{where} must be a text, or a list of messages such as {{"role": "user", "content": "…"}}.')
    return chat


def _items(sources: Any) -> list[Any]:
    is_single = isinstance(sources, str | bytes | Mapping) or not isinstance(sources, Iterable)
    return [sources] if is_single else list(sources)


def _source(item: Any, language: Language) -> str:
    if isinstance(item, Path):
        return read_source(item.expanduser(), language)
    return record_text(item) if isinstance(item, Mapping | list) else _text(item, "A source")


def _text(text: Any, where: str) -> str:
    if isinstance(text, str):
        return text
    if is_blank(text) or str(text) == "<NA>":
        return ""
    raise InputError(f"{where} must be a text, not {type(text).__name__} {text!r:.40}.")
