"""The exact checks: values as each country writes them, placeholders, questions, and what English cannot read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treesim
from support import cases
from treesim.languages import language_named
from treesim.languages.placeholders import placeholders
from treesim.languages.spelling import tidy
from treesim.meaning.checks import messages, values
from treesim.meaning.comparison import Comparison
from treesim.meaning.mentions import match_mentions
from treesim.parsing.models import fetch_parser
from treesim.parsing.plain_parser import parse_plainly
from treesim.parsing.reading import Reading
from treesim.parsing.spacy_parser import parse_batch

CHECKS = {
    "quantity": values.other_quantity,
    "date": values.other_date,
    "identifier": values.other_identifier,
    "accent": values.other_accent,
    "unknown-word": values.other_unknown_word,
    "placeholder": messages.other_placeholder,
    "question": messages.became_question,
}
pytestmark = pytest.mark.filterwarnings("ignore::treesim.errors.UnreliableScoreWarning")


def read_plainly(text, code):
    language = language_named(code)
    return Reading(parse_plainly(language.respell(tidy(text)), language))


@pytest.fixture(scope="module")
def read(other_parsers):
    def parsed(text, code):
        language = language_named(code)
        if not language.has_grammar:
            return read_plainly(text, code)
        return Reading(parse_batch(fetch_parser("spacy", code).location, [language.respell(tidy(text))], language)[0])

    return parsed


@pytest.fixture(scope="module")
def english(model):
    return treesim.load(language="en", jobs=1)


@pytest.mark.parametrize("case", cases("values"), ids=lambda case: f"{case['a']} / {case['b']}")
def test_each_check_fires_on_its_own_kind_alone(read, case):
    codes = case["languages"].split()
    a, b = read(case["a"], codes[0]), read(case["b"], codes[-1])
    for pair in (Comparison(a, b), Comparison(b, a)):
        assert {name for name, check in CHECKS.items() if any(check(pair))} == {case["rule"]} - {"none", "equal"}
    if case["rule"] == "equal":
        assert a.mentions and match_mentions(a, b).lacking == ([], [])


def in_characters(number, digits="零一二三四五六七八九", marks_gaps=True):
    for scale, name in ((10**8, "億"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        count, rest = divmod(number, scale)
        if count:
            gap = digits[0] * (marks_gaps and 0 < rest < scale // 10)
            lead = "" if count == 1 and scale < 10**4 and not marks_gaps else in_characters(count, digits, marks_gaps)
            return lead + name + gap + (in_characters(rest, digits, marks_gaps) if rest else "")
    return digits[number]


@given(st.integers(2, 10**12 - 1))
def test_myriads_in_characters_and_in_digits(number):
    groups = zip((number // 10**8, number // 10**4 % 10**4, number % 10**4), ("億", "万", ""))
    mixed = "".join(f"{count}{name}" for count, name in groups if count)
    spellings = [("zh", in_characters(number)), ("ja", in_characters(number, marks_gaps=False)), ("ja", mixed)]
    for code, written in [*spellings, ("ko", mixed.replace("億", "억 ").replace("万", "만 "))]:
        assert [each.written for each in read_plainly(f"{written}人", code).quantities] == [str(number)], written


@pytest.mark.parametrize("text", ["四川很远", "千万不要去", "十分重要", "乱七八糟", "几十天", "便宜一点", "三四线城市"])
def test_characters_that_count_nothing_exactly(text):
    reading = read_plainly(text, "zh")
    assert (reading.text, reading.quantities) == (text, [])


@pytest.mark.parametrize(
    "written",
    """{name} {0} {} {price:.2f} {user.name} {{name}} ${name} %{name} #{name} {$name} %s %d %.2f %lld %@ %1$s %2$@
    %(name)s %1 %NAME% $NAME$ $name :name <0> {n,number}""".split(),
)
def test_the_common_formats_of_placeholders(written):
    text = f"Send {written} now."
    assert [text[each.start : each.end] for each in placeholders(text, "en")] == [written]


@pytest.mark.parametrize(
    "text",
    [
        "50% off, 5%off or 100%safe",
        r"\frac{a}{b} + x^{2} + a_{n} in $xy$",
        "Pay $5 or $US 6 for $AAPL at 10:30: that is all",
        "See https://example.org/a%d0%b1",
        'Send {"a": 1} or {1, 2}',
    ],
)
def test_what_only_looks_like_a_placeholder(text):
    assert not list(placeholders(text, "en"))


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        ("Enter code 007.", "Enter code 7.", "007 became 7"),
        ("approved.", "approved?", "approved. became approved?"),
        ("Hello {name}, it is ready.", "Hello {user}, it is ready.", "{name} became {user}"),
        ("5 semaines", "5 jours", "5 semaines became 5 jours"),
        ("Tengo 5 años.", "Tengo 5 anos.", "años became anos"),
        ("Die Gebühr beträgt 1.000 Euro.", "Die Gebühr beträgt 1 Euro.", "1.000 Euro became 1 Euro"),
    ],
)
def test_the_english_networks_do_not_call_these_the_same(english, a, b, reason):
    verdict = english.check(a, b)
    assert verdict.label != "same" and verdict.differences[0].message == reason
    assert english.deduplicate([a, b]).kept == [0, 1]


def test_an_answer_read_as_english(english):
    rows = [
        ("5 semaines", "5 jours", False),
        ("5 semaines", "5 days", False),
        ("5 anos", "5 años", False),
        ("anos", "años", False),
        ("1 Euro", "1.000 Euro", False),
        ("2134", "02134", False),
        ("5", "5 jours", True),
        ("It takes 5 jours.", "5 jours", True),
        ("Pele", "Pelé", True),
        ("Gabriel Garcia Marquez", "Gabriel García Márquez", True),
        ("1", "1.000", True),
        (r"So the sum is \boxed{25}.", "025", True),
        ("150000", "1,50,000", True),
    ]
    answers, references, expected = zip(*rows)
    assert [(grade.answer, grade.passed) for grade in english.grade(answers, references)] == [*zip(answers, expected)]


def test_values_and_placeholders_on_the_default_model(model, multilingual):
    rows = cases("check-more")
    verdicts = model.check([row["a"] for row in rows], [row["b"] for row in rows])
    allowed = {"same": {"same"}, "not-same": {"different", "unsure"}, "not-different": {"same", "unsure"}}
    wrong = [
        (row, verdict.label) for row, verdict in zip(rows, verdicts) if verdict.label not in allowed[row["expected"]]
    ]
    assert len(wrong) <= 2, wrong
    assert [row for row, label in wrong if label == "same"] == []
