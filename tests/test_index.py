"""The stored index."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import treesim
from support import ROOT, sentence_pairs
from treesim.config.stage_versions import STAGE_VERSIONS
from treesim.errors import InputError
from treesim.jobs.search.store import FILE_NAME, Store
from treesim_tasks.cli import main

FAQ = {
    "on": "How do I enable two-factor authentication?",
    "refund": "Can I get a refund within 30 days?",
    7: "Where is my order?",
}
TEXTS = list(dict.fromkeys(text for row in sentence_pairs(150, seed=5) for text in row[:2]))


@pytest.fixture(autouse=True)
def short_tail(monkeypatch):
    """So that a few hundred entries are searched through the graph."""
    monkeypatch.setattr("treesim.jobs.search.candidates.LONGEST_TAIL", 50)
    monkeypatch.setattr("treesim.jobs.search.candidates._ROWS_PER_NODE", 0.25)


def test_lookup_answers_only_what_means_the_same(model, tmp_path):
    with treesim.Index(tmp_path) as index:
        index.add(list(FAQ.values()), list(FAQ), [{"n": n} for n in range(3)])
        hit = index.lookup("How can I turn on two-factor authentication?")
        assert (hit.id, hit.payload) == ("on", {"n": 0})
        assert hit.score == pytest.approx(
            model.score("How can I turn on two-factor authentication?", FAQ["on"])[0], abs=1e-4
        )
        for query in ("How do I disable two-factor authentication?", "Can I get a refund within 90 days?", "", "Hello"):
            assert index.lookup(query) is None
        assert index.search("How do I disable two-factor authentication?", k=1)[0].id == "on"


def test_add_replace_and_remove(tmp_path):
    with treesim.Index(tmp_path, "fast") as index:
        assert index.search("anything") == [] and index.add(["A dog barks.", "Shares fell."]) == [0, 1]
        index.add("A cat purrs.", 0, payloads={"pet": True})
        assert [(hit.id, hit.text, hit.payload) for hit in index.search("A dog barks.", k=1)] == [
            (0, "A cat purrs.", {"pet": True})
        ]
        assert (index.remove([1, "unknown"]), len(index), index.add("More.")) == (1, 1, [2])
        assert index.search("Shares fell.", min_score=0.9) == []
        for arguments, message in [
            ((["a", "b"], [1, 1]), "none twice"),
            ((["a"], None, [{1}]), "JSON"),
            (([" "],), "is empty"),
        ]:
            with pytest.raises(InputError, match=message):
                index.add(*arguments)
        assert len(index) == 2


@pytest.fixture
def filled(tmp_path):
    with treesim.Index(tmp_path / "index", "fast") as index:
        for start in range(0, len(TEXTS), 70):
            index.add(TEXTS[start : start + 70])
        index.remove(range(10))
    return tmp_path / "index"


@pytest.mark.parametrize(
    "event", ["nothing", "moved", "vectors cut", "vectors gone", "analysis damaged", "new version"]
)
def test_search_is_exhaustive_whatever_befalls_what_is_derived(event, filled, fast, monkeypatch):
    (graph,) = filled.glob("vectors-*/graph.usearch")
    if event == "moved":
        filled = shutil.copytree(filled, filled.with_name("copy"), copy_function=shutil.copy)
    elif event == "vectors cut":
        graph.write_bytes(graph.read_bytes()[:999])
    elif event == "vectors gone":
        shutil.rmtree(graph.parent)
    elif event == "new version":
        monkeypatch.setitem(STAGE_VERSIONS, "AssembleTrees", 0)
    elif event == "analysis damaged":
        with closing(sqlite3.connect(filled / "entries.sqlite")) as database, database:
            database.execute("UPDATE derived SET analysis = x'00' WHERE key = 20")
    with treesim.Index(filled) as index:
        found = index.search(TEXTS[3], k=5)
    assert [hit.score for hit in found] == pytest.approx(
        sorted(fast.score([TEXTS[3]] * len(TEXTS[10:]), TEXTS[10:]))[:-6:-1]
    )
    (rebuilt,) = filled.glob("vectors-*/graph.usearch")
    assert rebuilt.stat().st_size > 999 and (event != "new version" or rebuilt != graph)


def test_another_model_or_a_newer_format_is_an_error(tmp_path):
    treesim.Index(tmp_path, "fast").close()
    treesim.Index(tmp_path, treesim.load("fast", same_from=0.9)).close()
    with pytest.raises(InputError, match="was made with the model 'fast'"):
        treesim.Index(tmp_path, "acvt")
    with closing(sqlite3.connect(tmp_path / "entries.sqlite")) as database, database:
        database.execute("UPDATE facts SET value = '3' WHERE name = 'format_version'")
    with pytest.raises(InputError, match="Upgrade treesim"):
        treesim.Index(tmp_path)


WRITER = """
import sys, treesim, treesim.jobs.search.candidates as candidates
candidates.LONGEST_TAIL = 20
with treesim.Index(sys.argv[1], "fast") as index:
    for batch in range(len(index) // 8, 10**6):
        index.add([f"Ticket {batch} has part {part}." for part in range(8)], [f"{batch}.{part}" for part in range(8)])
        print(batch, flush=True)
"""


@pytest.mark.parametrize("kills", [1, pytest.param(20, marks=pytest.mark.full)])
def test_an_add_that_returned_survives_a_kill_and_readers_go_on(kills, tmp_path):
    for seed in range(kills):
        with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path], stdout=subprocess.PIPE, text=True) as writer:
            try:
                acknowledged = [int(writer.stdout.readline())]
                with treesim.Index(tmp_path) as reader:
                    assert all(reader.search("Ticket 0 has part 1.", k=1)[0].id == "0.1" for _ in range(3))
                time.sleep(random.Random(seed).random() / 4)
            finally:
                writer.kill()
            last = [*acknowledged, *map(int, writer.stdout)][-1]
        with treesim.Index(tmp_path) as index:
            assert len(index) in (8 * last + 8, 8 * last + 16)
            assert index.search(f"Ticket {last} has part 7.", k=1)[0].id == f"{last}.7"
        assert not list(tmp_path.glob(".tmp-*"))


def test_the_commands(model, command):
    Path("faq.csv").write_text(
        "id,question,answer\n1,How do I reset my password?,Use the link.\nb,Where is my order?,See Orders.\n"
    )
    command("index", "add", "faq", "faq.csv")
    found = json.loads(command("index", "lookup", "faq", "How can I reset my password?", "--json"))
    assert (found["id"], found["payload"]) == ("1", {"answer": "Use the link."})
    assert "No entry" in command("index", "lookup", "faq", "How do I reset my router?", status=1)
    command("index", "remove", "faq", "1")
    assert command("index", "search", "faq", "password").splitlines()[1].startswith("b\t")
    assert "no entry with the id 1" in command("index", "remove", "faq", "1", status=2)
    assert "holds no index" in command("index", "search", "gone", "x", status=2) and not Path("gone").exists()


def test_a_file_of_queries_gets_a_row_each(model, command):
    Path("faq.csv").write_text("id,question,answer\nreset,How do I reset my password?,Use the link.\n")
    Path("asked.txt").write_text("How can I reset my password?\n\nHow do I reset my router?\n")
    command("index", "add", "faq", "faq.csv")
    rows = command("index", "lookup", "faq", "--queries", "asked.txt", status=1, stream="out").splitlines()
    assert [row.split("\t")[:3:2] for row in rows] == [["line", "id"], ["1", "reset"], ["3", ""]]
    assert "one query, or else" in command("index", "lookup", "faq", "Hi", "--queries", "asked.txt", status=2)


def test_a_setting_on_the_command_line_changes_the_model_that_the_index_has(command):
    Path("faq.txt").write_text("How do I reset my password?\n")
    command("index", "add", "faq", "faq.txt", "--model", "fast")
    lookup = ["index", "lookup", "faq", "How can I reset my password?", "--set"]
    assert [main([*lookup, setting]) for setting in ("lookup_from=0.01", "lookup_from=1", "min_match=0.9")] == [0, 1, 2]


def test_an_index_in_a_read_only_folder_is_read_and_not_written(tmp_path, monkeypatch):
    folder = shutil.copytree(ROOT / "tests" / "stored" / "index-v1", tmp_path / "index")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    folder.chmod(0o555)
    access = os.access  # which lets root write anywhere
    monkeypatch.setattr(os, "access", lambda path, *mode, **how: path != folder and access(path, *mode, **how))
    with treesim.Index(folder) as index:
        assert index.search("Where is my parcel?", k=1)[0].id == "order"
        with pytest.raises(InputError, match="read-only"):
            index.add("More.")
        assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_simultaneous_first_opens_all_succeed(tmp_path):
    def open_together(folder, start):
        start.wait()
        Store(folder).close()

    with ThreadPoolExecutor(8) as threads:
        for round in range(60):
            (folder := tmp_path / str(round)).mkdir()
            list(threads.map(open_together, [folder] * 8, [threading.Barrier(8)] * 8))
            assert (folder / FILE_NAME).stat().st_size


@pytest.mark.parametrize("change", [lambda index: index.remove("code"), lambda index: index.add("Gone.", "code")])
def test_a_removed_text_is_in_no_file(change, tmp_path):
    def is_on_disk():
        return any(b"swordfish" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())

    with treesim.Index(tmp_path, "fast") as index:
        index.add(["The password is swordfish.", "Hello."], ["code", "other"])
        assert is_on_disk()
        change(index)
        assert not is_on_disk()


def test_copies_of_one_text_hide_no_other(tmp_path):
    with treesim.Index(tmp_path, "fast") as index:
        index.add([TEXTS[0]] * 1500 + TEXTS[1:100])
        assert all(text in [hit.text for hit in index.search(text, k=3)] for text in TEXTS[1:100:7])
        assert [hit.text for hit in index.search(TEXTS[0], k=3)] == [TEXTS[0]] * 3


def test_another_writer_does_not_change_what_an_add_counts(tmp_path):
    def add(name):
        with treesim.Index(tmp_path, "fast") as index:
            return index.add(TEXTS[:30], ["shared", *(f"{name}{number}" for number in range(29))]).replaced

    with ThreadPoolExecutor(2) as writers:
        assert sorted(writers.map(add, "ab")) == [0, 1]
