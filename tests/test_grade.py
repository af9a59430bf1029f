"""Grading answers."""

import json
import warnings
from pathlib import Path

import pandas as pd
import pytest

import treesim
from support import cases, write_frame
from treesim.errors import InputError, UnreliableScoreWarning
from treesim.testing import assert_answer, assert_same_meaning

HARD = cases("answers")
COLUMNS = [c["answer"] for c in HARD], [c["reference"].split("|") for c in HARD], [c["question"] for c in HARD]
ROWS = [
    {
        "id": 1,
        "question": "Who wrote Emma?",
        "references": ["Jane Austen", "Austen"],
        "answer": "It was Austen.",
        "label": 1,
    },
    {"id": 2, "question": "What is the fee?", "references": ["$50"], "answer": "The fee is €50.", "label": 0},
]


@pytest.mark.parametrize(
    ("question", "right", "wrong", "answer"),
    [
        ("Which option is right?", "C", "B", "The answer is C. Option B is wrong."),
        ("Which option is right?", "A", "D", "D looks tempting, but the answer is (A)."),
        ("What is 15 minus 12?", 3, 12, "15 - 12 = 3, so the answer is **3**."),
        ("Which is nearest the sun?", "Mercury", "Venus", "Venus is the hottest. Final answer: Mercury"),
    ],
)
def test_a_stated_conclusion_outweighs_what_else_is_mentioned(model, question, right, wrong, answer):
    grades = model.grade([answer] * 2, [right, [wrong]], [question] * 2)
    assert [grade.passed for grade in grades] == [True, False] and grades[1].differences


def test_nine_in_ten_hard_cases_are_right_and_failures_have_reasons(model):
    grades = model.grade(*COLUMNS)
    assert sum(grade.passed == (case["right"] == "1") for grade, case in zip(grades, HARD)) >= 0.9 * len(HARD)
    for grade in grades:
        assert bool(grade.differences) != grade.passed
        for difference in grade.differences:
            assert not difference.span_a or grade.reference[slice(*difference.span_a)] == difference.a
            assert not difference.span_b or grade.answer[slice(*difference.span_b)] == difference.b


def wrongly_graded(model, rows):
    answers = [row["answer"].replace("\\n", "\n") for row in rows]
    grades = model.grade(answers, [[row["reference"]] for row in rows], [row["question"] for row in rows])
    return [row["answer"] for row, grade in zip(rows, grades) if grade.passed != (row["expected"] == "pass")]


def test_mentions_lists_roles_and_fields(model):
    assert len(wrongly_graded(model, cases("grade-more"))) <= 2


def test_other_languages_are_graded_without_a_warning(model, multilingual):
    rows = cases("grade-translated")
    with warnings.catch_warnings(action="error", category=UnreliableScoreWarning):
        assert len(wrongly_graded(model, rows)) <= 0.1 * len(rows)


@pytest.mark.parametrize(
    ("question", "reference", "answer", "reason"),
    [
        ("Who wrote Emma?", "Jane Austen", "Charles Dickens did.", "the answer does not say “Jane Austen”"),
        ("Who wrote Emma?", "Jane Austen", "Sorry, I do not know.", "the answer declines"),
        (
            "Who wrote Emma?",
            "Austen",
            "Dickens, not Austen.",
            "the answer mentions “Austen”, but does not give it as the answer",
        ),
        (
            "What do I need?",
            "a pen, a ruler and a compass",
            "A pen and a ruler.",
            "the answer does not say “a compass”",
        ),
        ("When do I take it?", "Take it before meals.", "Hello! Take it after meals.", "before became after"),
    ],
)
def test_a_reason_says_what_is_amiss(model, question, reference, answer, reason):
    (grade,) = model.grade([answer], [reference], [question])
    assert [difference.message for difference in grade.differences] == [reason]


def test_long_texts_are_graded_by_what_matters_in_them(model):
    filler = " ".join(
        f"Room {number} was painted last spring, and its windows face the garden." for number in range(60)
    )
    answers = [f"{filler} The spare key is kept in the {place}. {filler}" for place in ("boiler house", "post office")]
    grades = model.grade(answers, ["the boiler house"] * 2, [f"{filler} Where is the spare key kept?"] * 2)
    assert [grade.passed for grade in grades] == [True, False]
    steps = [
        "Switch off the power at the main panel before you touch any of the wires.",
        "Unscrew the cover plate and pull the old socket gently out of the wall.",
        "Take a photograph of the wiring so that you can copy it afterwards.",
        "Connect the wires to the new socket and tighten every terminal firmly.",
        "Test the socket with a lamp once the power is back on.",
    ]
    grades = model.grade([" ".join(["Gladly!", *steps]), " ".join(steps[:2] + steps[3:])], [" ".join(steps)] * 2)
    assert [grade.passed for grade in grades] == [True, False]


def test_a_model_that_has_not_learnt_to_grade_goes_by_its_own_odds(model):
    rows = (
        ["It was written by Jane Austen.", "It was written by Dickens."],
        ["Jane Austen"] * 2,
        ["Who wrote Emma?"] * 2,
    )
    plain = treesim.load("fast", judge="none", int8=True)
    with pytest.warns(UnreliableScoreWarning, match="has no judge"):
        grades = plain.grade(*rows)
    assert [grade.passed for grade in grades] == [True, False]


def test_references_may_be_one_or_several(model):
    assert [grade.reference for grade in model.grade("It is Bombay.", ["Mumbai", "Bombay"])] == ["Bombay"]
    assert [grade.passed for grade in model.grade(["Paris", ""], ["Paris", ["Paris"]])] == [True, False]
    with pytest.raises(InputError, match="2 answers, 1 items"):
        model.grade(["a", "b"], ["a"])
    with pytest.raises(InputError, match=r"references\[0\] is empty"):
        model.grade(["a"], [[]])


def test_the_assertions_show_the_marked_words(model):
    assert_same_meaning("The dog chased the cat.", "The cat was chased by the dog.")
    assert_answer("Yes.", "Yes, you can cancel at any time.", question="Can I cancel?")
    with pytest.raises(AssertionError, match=r"a: Turn it \[on\]\.\nb: Turn it \[off\]\."):
        assert_same_meaning("Turn it on.", "Turn it off.")
    with pytest.raises(AssertionError, match=r"answer: Hello! It takes \[3 weeks\]"):
        assert_answer("Hello! It takes 3 weeks.", ["It takes 3 days."])


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet", "a.csv", "columns.xlsx"])
def test_a_file_keeps_its_columns_and_gets_a_pass_rate(model, command, name):
    frame = pd.DataFrame(ROWS)
    if name == "columns.xlsx":
        frame[["Reference 1", "Reference 2"]] = frame.pop("references").apply(pd.Series)
    write_frame(frame, name)
    assert "1 of 2 passed: a pass rate of 50.0%" in command("grade", name, "-o", "out.jsonl", status=1)
    first, second = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert list(first) == [*frame, "verdict", "probability", "reference_used", "reason"]
    assert (first["verdict"], first["reference_used"], second["reason"]) == ("pass", "Austen", "$50 became €50")
    command("grade", name, "--fail-below", 0.5)


def test_a_mistake_in_a_file_exits_with_2(command):
    Path("a.csv").write_text("answer,reference\nParis,Paris\nRome,\n")
    assert "a.csv, line 3: the answer has no reference" in command("grade", "a.csv", status=2)
    Path("b.csv").write_text("said,wanted,n\nParis it is,Paris,1\n")
    assert "--answer and --reference" in command("grade", "b.csv", status=2)


def test_calibrate_sets_the_pass_mark(model):
    calibrated = treesim.load()
    found = calibrated.calibrate(*COLUMNS[:2], [case["right"] for case in HARD], precision=0.8, questions=COLUMNS[2])
    assert (
        calibrated.settings.pass_from == found.threshold and calibrated.settings.same_from == model.settings.same_from
    )


def test_the_pipeline_reports_agreement_and_watches_a_pass_rate(model, workspace):
    (workspace.path / "corpus").mkdir()
    pd.DataFrame(ROWS).to_json(workspace.path / "corpus" / "labelled.jsonl", orient="records", lines=True)
    pd.DataFrame(ROWS).drop(columns="label").to_csv(workspace.path / "corpus" / "nightly.csv", index=False)
    output = workspace.luigi("DailyEvaluation", "--corpus", "corpus", "--fail-below", 0.8, succeeds=False)
    assert "grade on nightly.csv is 0.5000, below --fail-below 0.8" in output
    assert workspace.results["grade", "labelled.jsonl", "agreement"] == 1


def test_a_reference_in_capitals_is_graded_like_any_other(model):
    answers, questions = ["Baku is the largest."] * 2, ["Which is the largest city on the Caspian Sea?"] * 2
    shouted, plain = model.grade(answers, ["BAKU", "Baku"], questions)
    assert shouted.passed and shouted.probability == plain.probability


@pytest.mark.parametrize("answer", ["Good question!", "OK", "Let me see."])
def test_what_the_judge_knows_itself_passes_no_answer(model, answer):
    questions = ["Who wrote Hamlet?", "What is an archipelago?"]
    assert not any(model.grade([answer] * 2, ["Shakespeare", "A group of islands."], questions))
