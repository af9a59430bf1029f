"""What a reviewer is shown: every edit, the weightiest first, in words that read."""

import io
import re
from pathlib import Path

import docx
import pytest

from document_files import paragraph, write_word
from support import shared
from treesim import Change
from treesim.jobs.diff.stakes import topics_of
from treesim.languages.english import ENGLISH

SOFTENINGS = [
    ("Any such transfer is void.", "Any such transfer is voidable."),
    (
        "They shall ensure that the site is safe.",
        "They shall endeavour to ensure that the site is safe.",
    ),
    ("We share data after obtaining consent.", "We share data after requesting consent."),
    ("The landlord repairs the roof.", "The roof is repaired by the landlord."),
]


def written(old, new):
    Path("a.txt").write_text(old)
    Path("b.txt").write_text(new)
    return "a.txt", "b.txt", "--model", "default"


@pytest.mark.parametrize(("old", "new"), SOFTENINGS)
def test_any_edit_fails_and_is_in_every_summary(model, command, old, new):
    files = written(old, new)
    printed = command("diff", *files, "--markdown", "a.md", "--docx", "a.docx", status=1, stream="out")
    (word, *_) = (word for word in re.findall(r"\w+", new) if word not in re.findall(r"\w+", old))
    summary = next(iter(docx.Document("a.docx").comments)).text
    assert all(word in form for form in (printed, Path("a.md").read_text(), summary))
    assert "<details>" not in Path("a.md").read_text()


def test_other_wrapping_passes_and_without_strict_a_rewording_does(model, command):
    assert command("diff", *written("Pay the rent\nin March.", "Pay the\nrent in March.")) == "No changes\n"
    assert command("diff", *written("He said “no”.", 'He said "no".'), "--no-strict").startswith("1 reworded")
    command("diff", *written("He said “no”.", 'He said "no".'), status=1)


def test_peoples_own_files_are_not_replaced(model, command):
    files = written("Pay 5 euros.", "Pay 9 euros.")
    Path("README.md").write_text("Mine.")
    mine = write_word(Path("v3.docx"), paragraph("Mine.")).read_bytes()
    for flag, name in (("--docx", "v3.docx"), ("--markdown", "README.md")):
        assert "--force" in command("diff", *files, flag, name, status=2)
    assert (Path("README.md").read_text(), Path("v3.docx").read_bytes()) == ("Mine.", mine)
    for force in (["--force"], []):  # the second run replaces our own
        command("diff", *files, "--docx", "v3.docx", "--markdown", "README.md", *force, status=1)


USES = "You shall copy the Program. We shall test the Program. They shall sell the Program for $5."


@pytest.mark.parametrize(
    "definition", ["“Program” means the software.", 'We license the software (the "Program").', "Program means it."]
)
def test_a_defined_term_that_is_renamed_is_reported_once(model, definition):
    old = f"{definition} {USES}"
    diff = model.diff(old, old.replace("Program", "Library").replace("$5", "$9"))
    assert diff.renames == [("Program", "Library", 4)] and not diff.is_same
    assert [change.note for change in diff.changes] == ["renamed"] * 3 + [""]
    assert [old[slice(*difference.span_a)] for difference in diff.changes[3].differences] == ["$5"]


@pytest.mark.parametrize(
    ("opening", "old", "new"),
    [
        ("", "Program", "Library"),
        ("", "shall", "may"),
        ("“Program” means the software. “Library” means the books. ", "the Program", "the Library"),
        ("We buy from Program Ltd (“Program”). ", "Program", "Library"),
    ],
)
def test_any_other_replacement_throughout_is_a_change(model, opening, old, new):
    diff = model.diff(opening + USES, (opening + USES).replace(old, new))
    assert diff.renames == [] and [change.status for change in diff.changes[-3:]] == ["changed"] * 3


def test_another_law_and_another_party_throughout(model):
    diff = model.diff(*(shared(f"cases/exports/ren{number}.docx") for number in (1, 2)))
    assert (diff.counts["changed"], diff.renames) == (6, [])


@pytest.mark.parametrize(
    ("old", "new", "is_term"),
    [
        ("We protect all Personal Data.", "We protect all personal data.", True),
        ("Pay for the services now.", "Pay for the Services now.", True),
        ("You bear the Lender's costs.", "You bear the Lenders' costs.", True),
        ("You bear the Lenders’ costs.", "You bear the Lender’s costs.", True),
        ("Payment is due now.", "Now, payment is due.", False),
        ("# Late Payment\n\nPay now.", "# Late payment\n\nPay now.", False),
    ],
)
def test_the_capital_of_a_term_and_the_place_of_an_apostrophe_are_exact(model, old, new, is_term):
    change = model.diff(old, new).changes[0]
    assert ("term" in [found.kind for found in change.differences]) == is_term
    assert change.status == "changed" or not is_term


def test_a_term_is_named_by_itself_and_not_where_a_word_merely_comes_up_again(model):
    old = "Pay all fees during the Payment Period for the invoice."
    (change,) = model.diff(old, "Pay any prepaid Fees during the week before payment is due.").changes
    assert [found.message for found in change.differences if found.kind == "term"] == [
        "fees became Fees, with the capital of a defined term"
    ]


def test_a_rewritten_passage_is_quoted_whole(model):
    (change,) = model.diff("The cap applies per claim.", "The cap applies in the aggregate.").changes
    assert [found.message for found in change.differences] == ["per claim became in the aggregate"]


def test_a_line_of_the_summary_says_whether_a_clause_came_or_went(model):
    kept = "1. Rent. Pay in March.\n\n2. "
    diff = model.diff(f"{kept}Pets. No dogs are allowed.", f"{kept}Exit. Leaving costs $900.")
    summary = next(iter(docx.Document(io.BytesIO(diff.redline())).comments)).text
    assert summary.index("2 Exit: added “Exit. Leaving costs $900.”") < summary.index("2 Pets: removed “Pets. No dogs")


def test_the_weightiest_changes_of_a_contract_come_first(model):
    diff = model.diff(*(shared(f"cases/exports/msa-v{number}.docx") for number in (1, 2)))
    lines = [diff.changes[entry].summary for entry in diff.ranking]

    def place(words):
        return next(rank for rank, line in enumerate(lines) if words in line)

    assert place("$250,000") < 3 and max(map(place, ("per month", "non-exclusive", "Texas"))) < place("promptly")


CLAUSES = [
    ("The agent shall return the keys quietly.", "The agent shall hand back the spare keys."),
    ("Rent rises by 2% each year.", "Rent rises by 2% each month."),
    ("The deposit is a refundable sum.", "The deposit is a non-refundable sum."),
    ("Hearings are held in Lyon.", "Hearings are held in Porto."),
    ("Guests sign the book.", "Guests sign the book."),
    ("", "The tenant shall pay a cleaning charge of €900."),
]


def test_values_names_and_opposites_come_before_other_words():
    changes = [
        Change("unchanged" if old == new else "changed" if old else "added", False, old, new, None, None, "", "")
        for old, new in CLAUSES
    ]
    assert [entry for topic in topics_of(changes, ENGLISH) for entry in topic.entries] == [5, 1, 3, 2, 0]


def test_a_line_of_the_summary_has_its_own_number_and_whole_words(model):
    old = "1. Licence\n\n1.1 We grant you an exclusive licence for 5 years.\n\n1.2 Keep it safe."
    diff = model.diff(old, old.replace("an ", "a non-").replace("5", "9"))
    (change,) = (diff.changes[entry] for entry in diff.ranking)
    assert change.place == "1.1 Licence" and "an became a non" not in str(diff)
    assert "“We grant you an exclusive licence for 5 years.” became “We grant you a non-exclusive" in change.summary
