"""Files of answers with the sources that they were written from, as ragas and DeepEval keep them."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from treesim.config.dataset import ReadOptions
from treesim.datasets.answers import is_answers_header
from treesim.datasets.cells import gold_score, refuse_nested
from treesim.datasets.columns import named_column
from treesim.datasets.nested import items_of, unpacked
from treesim.datasets.pairs import Pair
from treesim.datasets.table import Table, is_blank, known_text_columns, plain_name
from treesim.datasets.transcripts import answer_and_chat
from treesim.errors import InputError

# In order of preference. DeepEval's `context` is what should have been retrieved.
_ANSWERS = "response actual_output answer generated_answer model_answer output prediction summary claim".split()
_ANSWERS += ["messages"]  # a chat
_RETRIEVED = "retrieved_contexts retrieval_context contexts sources passages".split()
_SOURCES = [*_RETRIEVED, *"context source documents document evidence knowledge article".split()]
_QUESTIONS = "user_input input question query prompt".split()
_OWN_LABELS = "supported faithful grounded".split()
_LABELS = [*_OWN_LABELS, "label", "gold"]
_NUMBERED_SOURCE = re.compile(r"(?:context|passage|source|document|chunk)\d+")
# The bars of a Markdown table's row join nothing, nor does one between spaces within a sentence.
_ROW_OR_JOINT = re.compile(r"^[^\S\n]*\|.*\|[^\S\n]*$|(?<![.!?]) \|(?= )|(?P<joint>\|)", re.MULTILINE)


class GroundedColumns(NamedTuple):
    answer: int
    sources: list[int]
    question: int | None


def _first(cells: Sequence[Any], wanted: Sequence[str]) -> int | None:
    names = list(map(plain_name, cells))
    return next((names.index(name) for name in map(plain_name, wanted) if name in names), None)


def is_grounded_header(cells: list[Any]) -> bool:
    """Beyond doubt: a table that may as well hold pairs, or answers to grade, needs a label such as `supported`."""
    if _first(cells, _ANSWERS) is None:
        return False
    if _first(cells, _OWN_LABELS) is not None:
        return _first(cells, _SOURCES) is not None
    return _first(cells, _RETRIEVED) is not None and not (is_answers_header(cells) or known_text_columns(cells))


def has_usual_name(cells: list[Any]) -> bool:
    return _first(cells, [*_ANSWERS, *_SOURCES, *_QUESTIONS]) is not None


def grounded_columns(
    table: Table, answer: str = "", sources: Sequence[str] = (), question: str = ""
) -> GroundedColumns:
    columns = table.columns or []
    found = named_column(table, answer, "--answer") if answer else _first(columns, _ANSWERS)
    cited = [named_column(table, name, "--source") for name in sources]
    if not cited and (usual := _first(columns, _SOURCES)) is not None:
        cited = [usual]
    cited = cited or [column for column, name in enumerate(columns) if _NUMBERED_SOURCE.fullmatch(plain_name(name))]
    if found is None or not cited:
        what, usual_names, flag = (
            ("answers", _ANSWERS, "--answer") if found is None else ("sources", _SOURCES, "--source")
        )
        raise InputError(
            f"{table.name}: the column of the {what} is missing. Call it {', '.join(usual_names[:2])} or "
            f"{usual_names[2]}, or name one of {columns} with {flag}."
        )
    asked = named_column(table, question, "--question") if question else _first(columns, _QUESTIONS)
    return GroundedColumns(found, cited, asked)


def grounded_rows(table: Table, layout: GroundedColumns) -> list[tuple[str, tuple[str, ...], str]]:
    """Each row's answer, sources and question, as they were written."""
    names = list(map(plain_name, [*(table.columns or []), *table.nested]))
    is_deepeval = not {"actualoutput", "retrievalcontext"}.isdisjoint(names)
    joined = [column for column in layout.sources if is_deepeval and names[column] in ("retrievalcontext", "context")]
    found = []
    for line, cells in table.rows:
        asked = "" if layout.question is None else cells[layout.question]
        answer, question = (_text(cell, table.where(line)) for cell in answer_and_chat(cells[layout.answer], asked))
        items = [item for column in layout.sources for item in _sources(cells[column], column in joined)]
        found.append((answer, tuple(map(_source, items)), question))
    return found


def record_text(record: Mapping[str, Any] | list[Any]) -> str:
    return json.dumps(record if isinstance(record, list) else dict(record), ensure_ascii=False, indent=1, default=str)


def _text(cell: Any, where: str) -> str:
    refuse_nested(cell, where)
    return "" if is_blank(cell) else str(cell)


def _source(item: Any) -> str:
    return record_text(item) if isinstance(item, list | dict) else _text(item, "")


def _sources(cell: Any, is_joined: bool) -> list[Any]:
    """DeepEval joins contexts with a bar, and escapes none of their own."""
    if not (is_joined and isinstance(unpacked(cell), str)):
        return items_of(cell)
    cuts = [found.end() for found in _ROW_OR_JOINT.finditer(cell) if found["joint"]]
    contexts = [cell[start : end - 1] for start, end in pairwise([0, *cuts, len(cell) + 1])]
    return [context for context in contexts if context.strip()] or [cell]


def labelled_grounded_answers(table: Table, options: ReadOptions) -> list[Pair]:
    """For the pipeline. Nothing if the table is not one of answers and their sources."""
    if not is_grounded_header(table.columns or []):
        return []
    label = _first(table.columns or [], _LABELS) if options.gold == "" else None
    if options.gold not in ("", "none"):
        label = named_column(table, options.gold, "--gold")
    pairs = []
    for (line, cells), (answer, sources, question) in zip(table.rows, grounded_rows(table, grounded_columns(table))):
        gold = math.nan if label is None else gold_score(cells[label], table.where(line))
        if gold not in (0, 1) and not math.isnan(gold):
            raise InputError(f"{table.where(line)}: the label is {gold:g}. Write 1 for supported and 0 for not.")
        pairs.append(Pair("", answer, gold, line, sources or ("",), question))
    return pairs
