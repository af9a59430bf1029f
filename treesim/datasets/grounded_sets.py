"""Readers for the catalogue's sets of answers with their sources, which stand where a grade has its references."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from treesim.datasets.meaning_sets import Grouped
from treesim.storage.decoding import read_text, split_lines


def json_lines(path: Path) -> Iterator[Any]:
    return map(json.loads, filter(None, read_text(path).split("\n")))


def _case(group: Any, answer: str, sources: Sequence[str], is_supported: bool, question: str = "") -> Grouped:
    return Grouped(group, "", answer, is_supported, question, tuple(sources))


def ragtruth_sources(record: dict[str, Any]) -> tuple[list[str], str]:
    """With the question, if there is one."""
    source = record["source"]
    if isinstance(source, str):
        return [source], ""
    if "passages" not in source:
        return [json.dumps(source, ensure_ascii=False)], ""
    numbered = source["passages"].strip().split("\n\npassage ")
    return [passage.partition(":")[2] for passage in numbered], source["question"]


def _ragtruth(files: Sequence[Path]) -> Iterator[Grouped]:
    for record in json_lines(files[0]):
        sources, question = ragtruth_sources(record)
        for response in record["responses"]:
            yield _case(record["source_id"], response["response"], sources, not response["labels"], question)


def _wice(files: Sequence[Path]) -> Iterator[Grouped]:
    for row, record in enumerate(json_lines(files[0])):
        yield _case(row, record["claim"], ["\n\n".join(record["evidence"])], record["label"] == "supported")


def _begin(files: Sequence[Path]) -> Iterator[Grouped]:
    for line in split_lines(read_text(files[0]))[1:]:
        _, _, knowledge, _, response, label = line.split("\t")
        yield _case(knowledge, response, [knowledge], label == "Fully attributable")


def _chat_answers(files: Sequence[Path]) -> Iterator[Grouped]:
    """Each answer once sound, and once with one invention."""
    for record in json_lines(files[0]):
        yield _case(0, record["sound"], record["sources"], True, record["question"])
        yield _case(0, record["invented"], record["sources"], False, record["question"])


GROUNDED_READERS: dict[str, Callable[[Sequence[Path]], Iterable[Grouped]]] = {
    "ragtruth": _ragtruth,
    "wice": _wice,
    "begin": _begin,
    "chat-answers": _chat_answers,
}
