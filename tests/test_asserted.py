"""`grade` judges what an answer asserts: its choice, its final figure, and not what it only mentions."""

import datetime
import json
import random
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

from support import cases
from treesim.datasets.number_formats import with_format
from treesim.meaning.grade import formulas
from treesim.meaning.grade.formulas import are_equal


def graded(model, rows):
    answers = [row["answer"].replace("⏎", "\n") for row in rows]
    return model.grade(answers, [[row["reference"]] for row in rows], [row["question"] for row in rows])


def assert_quotes_are_in_place(grade):
    assert bool(grade.differences) != grade.passed
    for difference in grade.differences:
        assert not difference.span_a or grade.reference[slice(*difference.span_a)] == difference.a
        assert not difference.span_b or grade.answer[slice(*difference.span_b)] == difference.b


# For 1/3, +5 and TLS. The first is so close a call that processors differ on it.
MAY_BE_WRONG = {"0.33", "5", "HTTPS. It uses TLS to encrypt the traffic."}


def test_each_case_is_graded_as_it_is_labelled(model):
    rows = [*cases("grade"), *cases("asserted-dev"), *cases("asserted-more"), *cases("asserted-test")]
    grades = graded(model, rows)
    wrong = {row["answer"] for row, grade in zip(rows, grades) if grade.passed != (row["expected"] == "pass")}
    assert wrong <= MAY_BE_WRONG
    for grade in grades:
        assert_quotes_are_in_place(grade)
        assert grade.passed == (grade.probability >= model.settings.pass_from)


@pytest.mark.parametrize(
    ("reference", "answer", "quoted"),
    [
        ("72", "<think>\n9 * 8 = 72\n</think>\n\nIt is **74**.", "74"),
        ("56", "7 × 8 = 56.  Wait, let me recheck that. It is 54.", "54"),
        ("6", r"The side is $\left(6\sqrt{2}\right)$.", r"(6\sqrt{2}\right)"),
        ("Austen", "<think>Austen? Surely Austen.</think> Dickens did.", "Dickens did."),
    ],
)
def test_a_reason_quotes_what_the_answer_settles_on(model, reference, answer, quoted):
    (grade,) = model.grade([answer], [reference])
    assert [difference.b for difference in grade.differences] == [quoted]


def test_any_jumble_of_markup_gets_a_grade_and_a_reason(model):
    pieces = r"<think> </think> <answer> </answer> \boxed{ } $ \( \) \frac{1}{2} √ ^ - ± = 6 0 % | B (c) . , or".split()
    pieces += ["the answer is", "Wait, no.", "I cannot say", "\n", "Paris", "below zero", "km", "**", "e\u0301"]
    rng = random.Random(0)
    answers = [rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(60)]
    references = rng.choices(["B", "6", "Paris", r"\frac{1}{2}", "6 km", "y = 2x"], k=len(answers))
    for grade in model.grade(answers, references):
        assert_quotes_are_in_place(grade)


def test_formulas_agree_with_exact_arithmetic():
    rng = random.Random(0)

    def expression(depth):
        if not depth:
            number = rng.randint(1, 12)
            return str(number), Fraction(number)
        (a, x), (b, y) = expression(depth - 1), expression(rng.randrange(depth))
        return rng.choice(
            [
                (f"({a} + {b})", x + y),
                (rf"({a} \cdot {b})", x * y),
                (rf"\frac{{{a}}}{{{b}}}", x / y),
                (f"(({a})^{{2}})", x**2),
                (rf"\sqrt{{({a})²}}", x),
            ]
        )

    for _ in range(100):
        formula, value = expression(3)
        assert are_equal(formula, str(value)), formula
        assert not are_equal(formula, f"{value} + 1/1000"), formula


@pytest.mark.parametrize("formula", ["9^{9^{9^{9}}}", "(10^{9})!", "1/0", "(" * 5000 + "1", "exp(exp(exp(99)))"])
def test_a_formula_that_cannot_be_worked_out_equals_only_itself(formula):
    assert are_equal(formula, formula) and not are_equal(formula, f"{formula} + 0")


def test_a_formula_is_given_up_at_the_time_limit(monkeypatch):
    assert are_equal("701 + 1", "702")
    monkeypatch.setattr(formulas, "SECONDS", -1)
    assert not are_equal("703 + 1", "704")


def test_a_formula_is_never_run_as_code(model, tmp_path):
    code = f"__import__('pathlib').Path('{tmp_path / 'ran'}').touch() or 1"
    assert not are_equal(code, "1")
    model.grade([rf"$\boxed{{{code}}}$"], ["1"])
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.2, "0%", "20%"),
        (1, "0%", "100%"),
        (0.0725, "0.0%", "7.3%"),
        (-0.05, "0.00%;[Red]-0.00%", "-5.00%"),
        (1200, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$1,200.00"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (2.5, '0.0# "kg"', "2.5 kg"),
        (2134, "00000", "02134"),
        (0.2, "General", None),
        (1500, "#,##0,", None),
        (1500, "0.00E+00", None),
    ],
)
def test_a_number_is_shown_as_its_format_says(value, number_format, shown):
    cell = with_format(value, number_format)
    assert cell == value and getattr(cell, "shown", None) == shown


def test_a_workbook_is_graded_as_its_cells_are_shown_and_keeps_their_values(model, command):
    book = openpyxl.Workbook()
    book.active.append(["reference", "answer"])
    for value, number_format, answer in [
        (0.2, "0%", "It is 20%."),
        (0.2, "0%", "It is 0.2%."),
        (50, '"$"#,##0', "It is €50."),
        (datetime.date(2024, 5, 1), "d mmm yyyy", "On 1 May 2024."),
    ]:
        book.active.append([value, answer])
        book.active.cell(book.active.max_row, 1).number_format = number_format
    book.create_sheet("Read me").append(["The answers of May"])
    book.save("a.xlsx")
    for output in ("out.jsonl", "out.xlsx", "out.parquet"):
        command("grade", "a.xlsx", "-o", output, status=1)
    rows = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
    assert [(row["verdict"], row["reference_used"]) for row in rows] == [
        ("pass", "20%"),
        ("fail", "20%"),
        ("fail", "$50"),
        ("pass", "2024-05-01"),
    ]
    written = openpyxl.load_workbook("out.xlsx").active["A2"]
    assert (rows[0]["reference"], written.value, written.number_format) == (0.2, 0.2, "0%")
