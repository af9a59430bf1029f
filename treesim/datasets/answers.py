"""Files of answers, with their references and perhaps their questions."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from treesim.common.notices import notify
from treesim.config.dataset import ReadOptions
from treesim.datasets.cells import cell_text, column_texts, gold_score
from treesim.datasets.columns import named_column
from treesim.datasets.nested import items_of, unpacked
from treesim.datasets.pairs import Pair
from treesim.datasets.promptfoo import asserted_references, holds_assertion
from treesim.datasets.table import Table, known_text_columns, plain_name
from treesim.datasets.transcripts import answer_and_question
from treesim.errors import InputError
from treesim.parsing.parse import plain

# In order of preference.
_ANSWERS = (
    "modelanswer generatedanswer actualanswer actualoutput prediction response output candidate actual answer".split()
)
_QUESTIONS = "question query prompt input userinput".split()
_LABELS = "label correct iscorrect acceptable gold passed human".split()
_REFERENCE = re.compile(
    r"(?:(?:ref|reference|expected|groundtruth|target)(?:answer|output)?|(?:gold|golden|correct)answer)s?\d*"
)
_JSON_LIST = re.compile(r'\s*(?:```\w*\s*)?\[\s*(?:"|\]|-?\d+\s*,).*(?<=[\]`])\s*', re.DOTALL)


class AnswerColumns(NamedTuple):
    answer: int
    references: list[int]
    question: int | None


def _first(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    return next((names.index(name) for name in wanted if name in names), None)


def is_answers_header(cells: list[Any]) -> bool:
    names = list(map(plain_name, cells))
    return _first(names, _ANSWERS) is not None and any(map(_REFERENCE.fullmatch, names))


def answer_columns(table: Table, answer: str = "", references: Sequence[str] = (), question: str = "") -> AnswerColumns:
    names = list(map(plain_name, table.columns or []))
    found = named_column(table, answer, "--answer") if answer else _first(names, _ANSWERS)
    wanted = [named_column(table, name, "--reference") for name in references]
    wanted = wanted or [column for column, name in enumerate(names) if _REFERENCE.fullmatch(name)]
    if not wanted and (plainly := _first(names, ["answers", "answer"])) not in (None, found):
        wanted = [plainly or 0]  # beside a prediction, the answer is the right one
        notify(
            f"{table.name}: taking {(table.columns or [])[wanted[0]]!r} as the reference; --reference chooses another."
        )
    if found is None or not wanted:
        raise InputError(
            f"{table.name}: cannot tell which of {table.columns} hold the answer and its references. "
            "Name them with --answer and --reference."
        )
    return AnswerColumns(
        found, wanted, named_column(table, question, "--question") if question else _first(names, _QUESTIONS)
    )


def references_of(table: Table, layout: AnswerColumns) -> list[list[str]]:
    found = []
    for line, cells in table.rows:
        items = _references(table, layout, cells, table.where(line))
        found.append([text for item in items if (text := plain(cell_text(item, table.where(line))))])
        if not found[-1] and line not in table.skipped:
            raise InputError(f"{table.where(line)}: the answer has no reference. Give it one, or remove the row.")
    return found


def _references(table: Table, layout: AnswerColumns, cells: Sequence[Any], where: str) -> list[Any]:
    names = [*(table.columns or []), *table.nested]
    asserting = [column for column in layout.references if holds_assertion(names[column], cells[column])]
    answer, _ = answer_and_question(cells[layout.answer], "")
    plain_cells = [cells[column] for column in layout.references if column not in asserting]
    items = [item for cell in plain_cells for item in ([_as_json(cell)] if _is_json(cell, answer) else items_of(cell))]
    return [*items, *asserted_references([cells[column] for column in asserting], where)]


def _is_json(reference: Any, answer: Any) -> bool:
    """A list of texts or numbers is several references, unless the answer is a list too."""
    value = unpacked(reference)
    if not isinstance(value, list):
        return isinstance(value, dict)
    answer_is_list = isinstance(answer, list) or bool(_JSON_LIST.fullmatch(str(answer)))
    return answer_is_list or any(isinstance(item, dict | list) for item in value)


def _as_json(cell: Any) -> str:
    return json.dumps(unpacked(cell), ensure_ascii=False, default=str)


def answers_and_questions(table: Table, layout: AnswerColumns) -> Table:
    """A table of those two columns, with each chat's last reply and last question in its place."""
    rows = []
    for line, cells in table.rows:
        asked = "" if layout.question is None else cells[layout.question]
        answer, question = answer_and_question(cells[layout.answer], asked)
        record = answer or cells[layout.answer]  # a tool call looks like a chat without a reply
        wants_json = any(_is_json(cells[column], record) for column in layout.references)
        if wants_json and isinstance(unpacked(record), dict | list):
            answer = record if isinstance(record, str) else _as_json(record)
        rows.append((line, [answer, question]))
    return replace(table, rows=rows, columns=["answer", "question"], nested={})


def labelled_answers(table: Table, options: ReadOptions) -> list[Pair]:
    """For the pipeline. Nothing if the table is one of pairs: by its usual names, or by its graded scores."""
    columns = table.columns or []
    if not is_answers_header(columns):
        return []
    layout, names = answer_columns(table), list(map(plain_name, columns))
    if known_text_columns(columns) and layout.question is None:
        return []
    label = _first(names, [*_LABELS, "score"]) if options.gold == "" else None
    if options.gold not in ("", "none"):
        label = named_column(table, options.gold, "--gold")
    golds = [math.nan if label is None else gold_score(cells[label], table.where(line)) for line, cells in table.rows]
    if any(gold not in (0, 1) for gold in golds if not math.isnan(gold)):
        return []
    answers, questions = column_texts(answers_and_questions(table, layout), (0, 1), options.skip_bad_rows)
    rows = zip(table.rows, answers, references_of(table, layout), questions, golds)
    return [
        Pair("".join(choices[:1]), answer, gold, line, tuple(choices), plain(asked))
        for (line, _), answer, choices, asked, gold in rows
    ]
