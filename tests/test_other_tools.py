"""The files of DeepEval, promptfoo, NumPy, chat logs and spreadsheets."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import write_frame
from treesim.config.dataset import ReadOptions
from treesim.datasets import chunks
from treesim.datasets.answers import answer_columns, references_of
from treesim.datasets.grounded_answers import grounded_columns, grounded_rows
from treesim.datasets.nested import field_of, items_of
from treesim.datasets.table import Table
from treesim.datasets.transcripts import last_question
from treesim.datasets.user_files import read_pairs, read_texts
from treesim.errors import InputError

CHAT = [
    {"role": "system", "content": "You work for a tea shop."},
    {"role": "user", "content": "Is tea free?"},
    {"role": "assistant", "content": "No."},
    {"role": "user", "content": [{"type": "text", "text": "What does it cost?"}]},
    {"role": "assistant", "content": None, "tool_calls": []},
    {"role": "tool", "content": "price=9"},
    {"role": "assistant", "content": "Tea costs $2."},
]


def table_of(**cells):
    return Table("t", [(2, list(cells.values()))], list(cells))


def grounded(**cells):
    table = table_of(**cells)
    return grounded_rows(table, grounded_columns(table))[0]


def references(**cells):
    table = table_of(answer="Paris", **cells)
    return references_of(table, answer_columns(table))[0]


def written(path):
    return list(map(json.loads, Path(path).read_text().splitlines()))


@pytest.mark.parametrize(
    "contexts",
    [
        ["Tea costs $2.", "Milk is free."],
        ["Pro plan", "Basic costs $5"],
        ["Home | Prices | Contact"],
        ["Prices:\n| Tea | $2 |\n|---|---|\nAll include tax.", "Milk is free."],
    ],
)
def test_deepevals_contexts_are_cut_at_its_bars(contexts):
    joined = "|".join(contexts)
    assert grounded(actual_output="Yes.", retrieval_context=joined)[1] == tuple(contexts)
    assert grounded(answer="Yes.", source=joined)[1] == (joined,)


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_joined_contexts_give_the_results_of_a_list(model, command, name):
    contexts = ["Returns are not accepted.", "Shipping is free."]
    rows = [("Shipping is free.", cell) for cell in ("|".join(contexts), json.dumps(contexts))]
    write_frame(pd.DataFrame(rows, columns=["actual_output", "retrieval_context"]), name)
    command("verify", name, "-o", "out.jsonl")
    joined, listed = written("out.jsonl")
    assert joined["probability"] == listed["probability"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Paris", ["Paris"]),
        ("contains: Paris", ["Paris"]),
        ("similar(0.8):It is Paris", ["It is Paris"]),
        ("contains-any: Paris, Lutetia", ["Paris", "Lutetia"]),
        ("https://example.org", ["https://example.org"]),
    ],
)
def test_promptfoos_assertions_give_their_values(cell, expected):
    assert references(**{"__expected": cell}) == expected


@pytest.mark.parametrize(
    "cells",
    [
        {"__expected": "not-contains: Paris"},
        {"expected": "not-contains: Paris"},
        {"__expected": "llm-rubric: is polite"},
        {"__expected": "is-json"},
        {"__expected1": "contains: Paris", "__expected2": "contains: France"},
    ],
)
def test_an_assertion_that_is_no_reference_is_refused(cells):
    with pytest.raises(InputError, match=r"line 2: .*promptfoo"):
        references(**cells)


@given(st.lists(st.text(st.characters(exclude_categories=["Cs", "Cc"])), min_size=1, max_size=30))
def test_a_list_is_read_however_it_was_printed(items):
    array = np.array(items)
    for printed in (
        json.dumps(items),
        str(items),
        str(array),
        repr(array),
        str(list(array)),
        repr(array.astype(object)),
    ):
        assert items_of(printed) == items


def test_references_as_numpy_prints_them_stay_apart():
    assert references(references="['Jane Austen' 'Austen']") == ["Jane Austen", "Austen"]
    record = {"text": np.array(["Denver", "the Broncos"], object), "start": np.array([7, 9], np.int32)}
    assert field_of(str(record), ["text"]) == ["Denver", "the Broncos"]
    assert references(references="[1, 2]") == ["[1, 2]"]


@pytest.mark.parametrize(
    "cell",
    [
        CHAT,
        json.dumps(CHAT),
        str(CHAT),
        str(np.array(CHAT)),
        {"messages": CHAT},
        [{"from": "human", "value": "What does it cost?"}, {"from": "gpt", "value": "Tea costs $2."}],
        "User: Is tea free?\nAssistant: No.\nUser: What does it cost?\nAssistant: Tea costs $2.",
    ],
)
def test_of_a_chat_the_last_reply_is_the_answer(cell):
    answer, sources, chat = grounded(response=cell, source="Menu")
    assert (answer, sources, last_question(chat)) == ("Tea costs $2.", ("Menu",), "What does it cost?")
    assert last_question(grounded(input=cell, response="Two.", source="Menu")[2]) == "What does it cost?"


def test_a_chat_in_which_the_user_had_the_last_word_has_no_answer():
    assert grounded(response=CHAT[:4], source="Menu")[0] == ""


@pytest.mark.parametrize(("name", "as_cell"), [("a.jsonl", dict), ("a.csv", json.dumps)])
@pytest.mark.parametrize("is_streamed", [False, True])
def test_nested_fields_are_named_with_dots(model, command, monkeypatch, name, as_cell, is_streamed):
    monkeypatch.setattr(chunks, "READ_WHOLE_BYTES", 0 if is_streamed else 1 << 20)
    given = as_cell({"docs": [{"text": "Milk is free."}, {"text": "Tea costs $2."}]})
    rows = [(as_cell({"choices": [{"text": f"Tea costs ${price}."}]}), given) for price in (2, 3)]
    write_frame(pd.DataFrame(rows, columns=["output", "vars"]), name)
    flags = name, "--answer", "output.choices.0.text", "-o", "out.jsonl"
    command("verify", *flags, "--source", "vars.docs.text", status=1)
    assert [row["verdict"] for row in written("out.jsonl")] == ["supported", "contradicted"]
    command("grade", *flags, "--reference", "vars.docs.-1.text", status=1)
    assert [list(row.values())[:3] for row in written("out.jsonl")] == [[*rows[0], "pass"], [*rows[1], "fail"]]
    assert "vars.docs" in command("verify", *flags, "--source", "vars.dogs", status=2)


def test_a_record_in_place_of_an_answer_is_refused_with_the_way_to_name_its_field():
    with pytest.raises(InputError, match="Name a field within it"):
        grounded(response={"text": "Tea costs $2."}, source="Menu")


@pytest.mark.parametrize(
    ("arguments", "summary"),
    [("verify", "0 of 1 "), ("grade", "0 of 1 "), ("check --text-a answer --text-b source --file", "1 different, 0 u")],
)
@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_row_of_totals_is_copied_and_counts_for_nothing(model, command, monkeypatch, arguments, summary, is_streamed):
    monkeypatch.setattr(chunks, "READ_WHOLE_BYTES", 0 if is_streamed else 1 << 20)
    Path("a.csv").write_text("id,answer,source,reference,cost\n1,It is $3.,It is $2.,$2,4\nTotal,,,,4\n")
    assert summary in command(*arguments.split(), "a.csv", "-o", "out.jsonl", status=1)
    wrong, totals = written("out.jsonl")
    assert wrong["verdict"] and (totals["id"], totals["cost"], totals["verdict"]) == ("Total", "4", None)


@pytest.mark.parametrize(
    ("last_rows", "are_data"),
    [
        ("Total,,7", False),
        ("TOTAL (2 rows):,,=SUM(C2:C3)", False),
        ("Sum,,7\nAverage,,3.5", False),
        ("Total,2,7", False),
        ("Total,Summe,5", True),
        ("Total,12,5", True),
    ],
)
def test_totals_are_told_from_texts_by_every_reader(last_rows, are_data, tmp_path):
    (path := tmp_path / "a.csv").write_text(f"text_a,text_b,score\nA dog.,A cat.,3\nA cow.,A hen.,4\n{last_rows}\n")
    assert len(read_pairs(path, ReadOptions())[1]) == len(read_texts(path, ReadOptions("text_a"))) == 2 + are_data


def test_dedupe_copies_a_row_of_totals(command):
    Path("a.csv").write_text("id,text,cost\n1,A dog barked.,2\n2,A dog barked.,2\nTotal,,4\n")
    assert "Kept 1 of 2" in command("dedupe", "a.csv", "--threshold", 0.9, "-o", "out.csv", stream="err")
    assert Path("out.csv").read_text() == "id,text,cost\n1,A dog barked.,2\nTotal,,4\n"


def test_an_empty_or_null_answer_does_not_pass_the_gate(model, command):
    rows = [{"response": answer, "contexts": ["Tea costs $2."]} for answer in ("", None, "Tea costs $2.")]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "1 of 3 answers are supported" in command(
        "verify", "a.jsonl", "-o", "out.jsonl", "--fail-below", 0.5, status=1
    )
    assert [row["reason"] for row in written("out.jsonl")] == ["the answer is empty"] * 2 + [""]
