"""Nothing lost, nothing leaked, no wrong number in silence, and limits that hold."""

import gzip
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import treesim
from support import sentence_pairs, write_pairs
from treesim.config import environment
from treesim.config.dataset import ReadOptions
from treesim.config.presets import load_settings
from treesim.config.registry import PENALTIES
from treesim.datasets.user_files import read_pairs
from treesim.errors import InputError
from treesim.evaluation.history import failed_gates, sketch
from treesim.evaluation.tuning import Labelled, fit_penalties, keep_untested
from treesim.kernels.aligned.measures import combine
from treesim.storage.sentence_cache import SentenceCache

PAIRS = "text_a,text_b\nA dog ran.,A cat ran.\n"


def test_an_output_that_would_lose_input_is_refused(command):
    book = openpyxl.Workbook()
    for row in PAIRS.split():
        book.active.append(["text_a", "text_b"] if "text" in row else [row, row])
    book.create_sheet("notes").append(["keep me"])
    book.save("book.xlsx")
    Path("titled.csv").write_text("My pairs\n\n" + PAIRS)
    Path("link.txt").symlink_to("texts.txt")
    for name, file, output in [
        ("duplicates", "texts.txt", "link.txt"),
        *(("score", f, f) for f in ("book.xlsx", "titled.csv")),
    ]:
        before = Path(file).read_bytes()
        assert "is an input" in command(name, file, "-o", output, status=1)
        assert Path(file).read_bytes() == before


def test_an_overwritten_file_keeps_its_mode_and_a_link_its_target(command):
    Path("pairs.csv").write_text(PAIRS)
    Path("pairs.csv").chmod(0o640)
    Path("link.csv").symlink_to("pairs.csv")
    command("score", "pairs.csv", "-o", "link.csv")
    assert Path("link.csv").is_symlink() and Path("pairs.csv").stat().st_mode & 0o777 == 0o640
    assert Path("pairs.csv").read_text().startswith("text_a,text_b,similarity\nA dog ran.,A cat ran.,0.")


def test_the_apis_cache_is_private_and_off_unless_asked_for(tmp_path, monkeypatch):
    monkeypatch.setenv("TREESIM_CACHE", str(tmp_path))
    treesim.load("fast").score("A secret.", "Another.")
    with monkeypatch.context() as patch:
        patch.setenv("TREESIM_SENTENCE_CACHE", "off")
        treesim.load("fast", cache=True).score("A secret.", "Another.")
    assert not list(tmp_path.rglob("*.sqlite")) and not Path("off").exists()
    treesim.load("fast", cache=True).score("A secret.", "Another.")
    assert environment.sentence_cache(None).stat().st_mode & 0o777 == 0o600


def test_the_least_recently_used_go_first_and_the_pipelines_stay(tmp_path):
    def compute(missing):
        return [[(index, b"x" * 5000) for index in missing]]

    SentenceCache(tmp_path / "c").through("", ["pipeline"], compute)
    cache = SentenceCache(tmp_path / "c", limit=300_000)
    for number in range(200):
        cache.through("", ["favourite", str(number)], compute)
    cache.through("", ["pipeline", "199"], compute)
    assert cache.computed == 201 and (tmp_path / "c").stat().st_size < 400_000
    with closing(sqlite3.connect(tmp_path / "c")) as database:
        assert database.execute("SELECT count(*) FROM sentences").fetchone()[0] < 60


def test_a_text_cannot_command_the_terminal(command, monkeypatch):
    Path("p.jsonl").write_text(json.dumps({"a": "x \x9b2J", "b": "y", "note": "\x1b]0;title\x07"}))
    assert "\x1b]0" in command("score", "p.jsonl")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    for printed in (command("score", "p.jsonl"), command("explain", "x \x9b2J", "y")):
        assert "\\x9b2J" in printed and not {"\x1b", "\x9b", "\x07"} & set(printed)


def test_doubtful_numbers_come_with_a_warning(command):
    assert "treesim diff" in command("compare", "texts.txt", "texts.txt", stream="err")
    assert "suits sentences" in command("compare", "dog " * 150, "cat", "--model", "acvt", stream="err")
    Path("qa.jsonl").write_text('{"question": "Who is it?", "references": ["Tom"], "answer": "It is Tom."}')
    assert "comparing 'question' and 'answer', and passing over 'references'" in command(
        "score", "qa.jsonl", stream="err"
    )


def test_a_cross_encoder_is_no_encoder(encoder, tmp_path):
    folder = shutil.copytree(encoder.location, tmp_path / "m", symlinks=False, ignore=shutil.ignore_patterns("1_*"))
    (folder / "config.json").write_text('{"architectures": ["BertForSequenceClassification"]}')
    with pytest.raises(InputError, match="is a cross-encoder"):
        treesim.load(encoder=folder).score("a", "b")


def test_tuning_keeps_a_penalty_that_the_data_never_tries():
    start, names = load_settings("default"), ["soft_cosine", "best_match", *(penalty.name for penalty in PENALTIES)]
    parts = dict(zip(names, np.random.default_rng(0).random((len(names), 400)))) | {"swap": np.zeros(400)}
    data = [Labelled(parts, combine(parts, start.changed(order_penalty=0)), "pearson", 1)]
    tuned, kept = keep_untested(data, fit_penalties(data, start), start)
    assert (kept, tuned.swap_penalty, tuned.order_penalty) == (["swap_penalty"], start.swap_penalty, 0)


def test_tuning_at_chance_says_so(workspace):
    write_pairs(workspace.path / "p.csv", [(a, b, -gold) for a, b, gold in sentence_pairs(30)])
    assert "no better than chance" in workspace.luigi("Tune", "--model", "fast", "--datasets", "p.csv")


def test_max_drop_follows_a_file_by_its_texts():
    def run(name, texts, value):
        files = {"files": {name: name}, "texts": {name: sketch(map(str, texts))}}
        return {"date": "then", "passed": True, "scores": {"m": {name: value}}, **files}

    before = [run("a", range(100), 0.86)]
    assert "m on b fell from 0.8600" in failed_gates(run("b", range(10, 105), -0.04), before, None, 0.1)[0]
    assert not failed_gates(run("b", range(100), 0.85), before, None, 0.1)
    assert "a has gone" in failed_gates(run("b", range(200, 300), 0.9), before, None, 0.1)[0]


def test_over_long_rows_are_all_listed_and_may_be_skipped(command):
    write_pairs(Path("p.csv"), [("_" * 49000, "x", 1), ("A dog.", "A dog.", 2), ("x", "word " * 6000, 3)])
    assert "lines 2, 4. --skip-bad-rows" in command("score", "p.csv", status=1)
    printed = command("score", "p.csv", "--skip-bad-rows")
    assert [line.rpartition("\t")[2] for line in printed.splitlines()] == ["similarity", "", "1.0", ""]


def test_what_would_fill_the_memory_is_refused(command):
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=9) as book:
        book.writestr("xl/sharedStrings.xml", b"a" * 70_000_000)
    Path("bomb.csv.gz").write_bytes(gzip.compress(b"a" * 70_000_000))
    Path("cell.csv").write_text(PAIRS + "x," + "a" * 2_000_000)
    Path("lines.csv").write_text(PAIRS + 'x,"' + "a b\n" * 500_000 + '"')
    for file, message in [
        ("bomb.xlsx", "unpacks"),
        ("bomb.csv.gz", "unpacks"),
        ("cell.csv", "line 3: over"),
        ("lines.csv", "line 3: "),
    ]:
        assert message in command("score", file, status=1)
    assert "over 1,000,000 bytes" in command("compare", "a", "b", "--set", "vectors=bomb.csv.gz", status=1)


@pytest.mark.parametrize("value", ["1e999", "nan", "9" * 400, "9" * 5000, "1e300", "[" * 2000], ids=range(6))
def test_absurd_numbers_are_refused(value, command):
    for key in ("swap_penalty", "dimensions"):
        assert f"{key} must be a" in command("compare", "a", "b", "--set", f"{key}={value}", status=1)


def test_a_far_empty_cell_and_gzip_are_ordinary(tmp_path):
    book = openpyxl.Workbook()
    for number, row in enumerate([("text_a", "text_b"), *[("A dog.", "A cat.")] * 50], 1):
        book.active.append(row)
        book.active[f"XFD{number}"].number_format = "0.0"
    book.save(tmp_path / "wide.xlsx")
    (tmp_path / "p.csv.gz").write_bytes(gzip.compress(PAIRS.encode()))
    for name, size in (("wide.xlsx", 50), ("p.csv.gz", 1)):
        table, pairs = read_pairs(tmp_path / name, ReadOptions())
        assert (table.columns, len(pairs)) == (["text_a", "text_b"], size)
