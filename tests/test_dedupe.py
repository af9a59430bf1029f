"""De-duplication."""

import csv
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import sentence_pairs

TEXTS = [text for row in sentence_pairs(12) for text in row[:2]] + ["", "Yes."]


def test_only_what_means_the_same_is_dropped(model):
    texts = [
        "Turn the alarm on.",
        "The dog chased the cat.",
        "Turn the alarm off.",
        "",
        "The cat was chased by the dog.",
        "",
        "Turn the  alarm on.",
    ]
    assert model.deduplicate(texts).groups == [[0, 6], [1, 4], [2], [3], [5]]
    found = model.deduplicate(texts[:3], against=["The cat was chased by the dog."])
    assert (found.groups, found.repeats) == ([[0], [2]], {1: 0})


@settings(max_examples=30)
@given(st.lists(st.sampled_from(TEXTS), max_size=30), st.sampled_from([0.5, 0.7, 0.9]))
@pytest.mark.filterwarnings("ignore:.*empty text")
def test_every_text_is_in_one_group_and_like_the_one_that_is_kept(fast, texts, threshold):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("treesim.jobs.search.deduplication._BLOCK", 7)
        groups = fast.deduplicate(texts, threshold=threshold).groups
    assert sorted(row for group in groups for row in group) == list(range(len(texts)))
    for kept, *dropped in groups:
        assert all(row > kept and fast.score(texts[kept], texts[row])[0] >= threshold - 1e-9 for row in dropped)
    kept = [texts[group[0]] for group in groups]
    assert not fast.duplicates(kept, threshold + 1e-6)


def test_the_command_writes_the_clean_table_and_the_groups(model, command):
    rows = [
        ["id", "text", "note"],
        ["a", "My card was\ncharged twice.", "=1"],
        ["b", "The app crashes.", ""],
        ["c", "My card was charged two times.", "x"],
    ]
    with Path("t.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    Path("test.txt").write_text("The app crashes!\n")
    assert "Kept 1 of 3" in command(
        "dedupe", "t.csv", "-o", "clean.csv", "--groups", "g.csv", "--against", "test.txt", "--verbatim", stream="err"
    )
    with Path("clean.csv").open() as clean, Path("g.csv").open() as groups:
        assert list(csv.reader(clean)) == rows[:2]
        assert [row[:4] for row in csv.reader(groups)][1:] == [
            ["1", "a", "True", "a"],
            ["1", "c", "False", "a"],
            ["test.txt", "b", "False", "1"],
        ]
    command("dedupe", "texts.txt", "-o", "clean.txt", "--threshold", 0.9)
    assert Path("clean.txt").read_text() == "The dog barked.\nShares fell.\n"
    assert "is an input" in command("dedupe", "t.csv", "-o", "t.csv", status=1)


def test_duplicates_warns_before_many_rows(command, monkeypatch):
    monkeypatch.setattr("treesim.cli.duplicates._MANY_ROWS", 4000)
    Path("same.txt").write_text("Hello there.\n" * 100)
    assert "writing 4,950 rows" in command("duplicates", "same.txt", "-o", "out.csv", stream="err")
    assert len(Path("out.csv").read_text().splitlines()) == 4951
