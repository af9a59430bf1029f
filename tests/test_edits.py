"""Small edits: which are harmless, and how the others are worded."""

import csv

import pytest

from support import ROOT, cases, sentence_pairs
from treesim.jobs.check import gather_evidence

CHANGES = [
    ("We have shipped your order.", "We will ship your order.", "tense: have shipped became will ship"),
    ("The patient smokes.", "The patient smoked.", "tense: smokes became smoked"),
    ("You must not sign.", "You need not sign.", "modality: must not became need not"),
    ("Can I bring a guest?", "Do I have to bring a guest?", "modality: Can became"),
    ("The drug causes nausea.", "The drug may cause nausea.", "modality: causes became may cause"),
    ("Not all tests passed.", "None of the tests passed.", "quantifier: Not all became None"),
    ("Sign before you pay.", "Sign after you pay.", "opposite: before became after"),
    ("We refund it if it is late.", "We refund it unless it is late.", "condition: if became unless"),
    ("If it rains, we stop.", "If we stop, it rains.", "role: rains and stop changed places"),
    ("Remove the file.", "Remove the files.", "quantifier: file became files"),
    ("We refund it.", "We refund it, unless it is used.", "condition: unless it is used was added"),
    ("We do not ship all items.", "We do not ship any items.", "quantifier: all became any"),
    ("He saw no sign that it works.", "He saw a sign that it does not work.", "negation: no became a"),
    ("Bring a passport and a visa.", "Bring a passport or a visa.", "other: and became or"),
    ("Do you ship to Peru?", "Do you ship from Peru?", "to became from"),
    ("We pay the postage.", "You pay the postage.", "We became You"),
    ("Only Ana read it.", "Ana only read it.", "scope: Only Ana became only read"),
    ("Members can vote.", "Only members can vote.", "quantifier: Only was added"),
    ("I did not promise to pay.", "I promised not to pay.", "scope: not promise became not to pay"),
    ("The form is valid.", "The form is not valid.", "negation: not was added"),
    ("When do you open?", "Why do you open?", "other: When became Why"),
    ("Can I return it?", "Where can I return it?", "Where"),
    (
        "We store and show your posts.",
        "We store, promote and show your posts.",
        "added: promote was added",
    ),
    ("We refund it.", "We refund it if the seal is intact.", "if"),
    ("Reset my admin password.", "Reset my password.", "omitted: admin was left out"),
    ("We will fix it.", "We will try to fix it.", "added: try to was added"),
    pytest.param(
        "Delete my account.",
        "Deactivate my account.",
        "Delete became Deactivate",
        marks=pytest.mark.xfail(reason="a near neighbour that the judge passes, as methods.md says", strict=True),
    ),
    ("The lender pays the broker.", "The broker pays the lender.", "role: lender and broker changed places"),
]


@pytest.mark.parametrize(("a", "b", "reason"), CHANGES)
def test_a_change_is_not_the_same_and_has_its_reason(model, a, b, reason):
    verdict = model.check(a, b)
    assert not verdict and reason in f"{verdict.differences[0].kind}: {verdict.differences[0].message}"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Where is my order?", "Could you please tell me where my order is?"),
        ("Send invoice to the client.", "Send the invoice to the client."),
        ("The board approved the plan.", "The plan was approved by the board."),
        ("If it rains, we stay home.", "We stay home if it rains."),
        ("They decided to wait.", "They made a decision to wait."),
        ("Tom lent the book to Eva.", "Eva borrowed the book from Tom."),
        ("Tea costs less than coffee.", "Coffee costs more than tea."),
        ("It was popular in the 80s.", "It was popular in the 1980s."),
    ],
)
def test_a_harmless_edit_is_the_same(model, a, b):
    assert all(model.check([a, b], [b, a]))


def test_a_converse_with_the_same_parties_is_no_rewording(model):
    assert not any(
        model.check(["Tom lent the book to Eva."] * 2, ["Tom borrowed the book from Eva.", "Eva lent it to Tom."])
    )


def test_each_listed_kind_gets_its_verdict(model):
    rows = cases("check")
    for row, verdict in zip(rows, model.check([row["a"] for row in rows], [row["b"] for row in rows])):
        is_denied, _, label = row["expected"].rpartition("-")
        assert (verdict.label == label) != bool(is_denied), row


def test_one_word_among_hundreds_is_not_lost(model):
    filler = " ".join(a for a, _, _ in sentence_pairs(70))
    verdict = model.check(*(f"{filler} The customer may {verb} more seats." for verb in ("purchase", "use")))
    assert not verdict and verdict.differences[0].message == "purchase became use"


@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        ("Not all tests passed.", "None of the tests passed.", "other"),
        ("We have shipped your order.", "We will ship your order.", "other"),
        ("We share it with partners.", "We share it with partners and advertisers.", "adds"),
    ],
)
def test_only_words_on_one_side_add_or_omit(model, a, b, relation):
    assert model.check(a, b).relation == relation


def test_a_conflict_is_only_a_doubt_among_other_new_words(model):
    a = "Swallow two tablets of 5 mg with water each morning."
    close, reworded = gather_evidence(model.tools, [a, a], [a.replace("mg", "g"), "At breakfast, gulp down 5 g."])
    assert close.has_conflict and reworded.findings and not reworded.has_conflict


def test_everyday_pairs_get_one_verdict_in_either_order(model):
    with (ROOT / "configs" / "everyday-dev.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[::6]
    a, b = [row["text"] for row in rows] * 2, [row[side] for side in ("same", "different") for row in rows]
    forward, backward = model.check(a, b), model.check(b, a)
    assert [(v.label, pytest.approx(v.probability)) for v in forward] == [(v.label, v.probability) for v in backward]
    assert sum(map(bool, forward[: len(rows)])) >= 0.8 * len(rows) and sum(map(bool, forward[len(rows) :])) <= 2
