"""Readers for the catalogue's sets of same and different meanings, and of right and wrong answers.

Rows share sentences, so a set is halved by group: even groups to tune on, odd ones to report.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from treesim.storage.decoding import split_lines

_QUORA_PAIRS = 4000


class Grouped(NamedTuple):
    group: Hashable
    a: str
    b: str
    same: float  # a yes or a no, or in a graded set its score
    question: str = ""  # for an answer `b`, whose references are in `references`
    references: tuple[str, ...] = ()


def half(rows: Iterable[Grouped], parity: int) -> list[tuple[int, Grouped]]:
    """Each distinct row of every other group, with its number. Groups that are not numbers are counted from 0."""
    order: dict[Hashable, int] = {}
    chosen: dict[Grouped, int] = {}
    for line, row in enumerate(rows, 1):
        number = row.group if isinstance(row.group, int) else order.setdefault(row.group, len(order))
        if number % 2 == parity:
            chosen.setdefault(row, line)
    return [(line, row) for row, line in chosen.items()]


def _records(contents: Sequence[str]) -> Iterator[dict[str, Any]]:
    return (record for content in contents for record in json.loads(content))


def _semantoneg(contents: Sequence[str]) -> Iterator[Grouped]:
    for record in map(json.loads, split_lines(contents[0])):
        for index, sentence in enumerate(record["sentences"]):
            yield Grouped(record["input"], record["input"], sentence, index == record["label"])


def _scpp(contents: Sequence[str]) -> Iterator[Grouped]:
    for record in _records(contents):
        yield Grouped(record["filename"], record["caption"], record["caption2"], True)
        yield Grouped(record["filename"], record["caption"], record["negative_caption"], False)


def _demetr(contents: Sequence[str]) -> Iterator[Grouped]:
    for record in _records(contents):
        if record["pert_check"]:
            yield Grouped(record["id"], record["eng_sent"], record["mt_sent"], True)
            yield Grouped(record["id"], record["eng_sent"], record["pert_sent"], False)


def _summedits(contents: Sequence[str]) -> Iterator[Grouped]:
    for record in _records(contents):
        if (original := record["original_summary"]) != record["summary"]:
            yield Grouped(original, original, record["summary"], bool(record["label"]))


def _mrpc(contents: Sequence[str]) -> Iterator[Grouped]:
    """Without the pairs of any further file, as some are in the test set STS12 MSRpar."""
    left_out = {_letters(line.split("\t")) for content in contents[1:] for line in split_lines(content)}
    for row, line in enumerate(split_lines(contents[0])[1:]):
        label, _, _, a, b = line.split("\t")
        if _letters([a, b]) not in left_out:
            yield Grouped(row, a, b, label == "1")


def _letters(texts: Sequence[str]) -> frozenset[str]:
    return frozenset(re.sub(r"[^a-z0-9]", "", text.lower()) for text in texts)


def _qqp(contents: Sequence[str]) -> Iterator[Grouped]:
    for row, record in enumerate(json.loads(contents[0])[:_QUORA_PAIRS]):
        yield Grouped(row, record["text_a"], record["text_b"], bool(record["label"]))


def _evouna(contents: Sequence[str]) -> Iterator[Grouped]:
    for record in _records(contents):
        question, references = record["question"], tuple(record["golden_answer"].split("/"))
        for system in (key.removeprefix("answer_") for key in record if key.startswith("answer_")):
            answer, verdict = record[f"answer_{system}"], record[f"judge_{system}"]
            if not record["improper"] and isinstance(answer, str) and answer.strip() and isinstance(verdict, bool):
                yield Grouped(question, references[0], answer, verdict, question, references)


def _nq301(contents: Sequence[str]) -> Iterator[Grouped]:
    judged, with_references = (list(csv.DictReader(io.StringIO(content), delimiter="\t")) for content in contents)
    gold = {record["Question"]: tuple(record["Gold answers"].split(" | ")) for record in with_references}
    for record in judged:
        question, verdict = record["Question"], record["Acceptable?"] == "Yes"
        yield Grouped(question, gold[question][0], record["Model answer"], verdict, question, gold[question])


def _everyday(contents: Sequence[str]) -> Iterator[Grouped]:
    for record in csv.DictReader(io.StringIO(contents[0]), delimiter="\t", quoting=csv.QUOTE_NONE):
        yield Grouped(0, record["text"], record["same"], True)
        yield Grouped(0, record["text"], record["different"], False)


def _pawsx(contents: Sequence[str]) -> Iterator[Grouped]:
    """Without the pairs that the translators left out, which read "NS"."""
    for row, line in enumerate(split_lines(contents[0])):
        a, b, label = line.split("\t")
        if {a.strip(), b.strip()}.isdisjoint({"NS", ""}):
            yield Grouped(row, a, b, label == "1")


def _stsb_multi(contents: Sequence[str]) -> Iterator[Grouped]:
    for row, (a, b, score) in enumerate(csv.reader(io.StringIO(contents[0]))):
        yield Grouped(row, a, b, float(score))


def _ced(contents: Sequence[str]) -> Iterator[Grouped]:
    for row, line in enumerate(split_lines(contents[0])):
        _, source, translation, _, label = line.split("\t")
        yield Grouped(row, source, translation, label == "NOT")


READERS: dict[str, Callable[[Sequence[str]], Iterable[Grouped]]] = {
    "everyday": _everyday,
    "semantoneg": _semantoneg,
    "scpp": _scpp,
    "demetr": _demetr,
    "summedits": _summedits,
    "mrpc": _mrpc,
    "qqp": _qqp,
    "evouna-tq": _evouna,
    "nq301": _nq301,
    "pawsx": _pawsx,
    "stsb-multi": _stsb_multi,
    "ced": _ced,
}
