"""Large files, in chunks."""

import json
from pathlib import Path

import pandas as pd
import pytest

from support import sentence_pairs, write_frame
from test_files import SAVED_AS
from treesim.api import Model
from treesim.config.dataset import ReadOptions
from treesim.datasets.chunks import Chunks
from treesim.datasets.table import known_text_columns
from treesim.datasets.user_files import read_pairs
from treesim.datasets.writing import write_table
from treesim.errors import InputError

FRAME = pd.DataFrame(sentence_pairs(30), columns=["text_a", "text_b", "n"]).assign(note='two\n"lines", é')


def in_small_chunks(monkeypatch, rows=7):
    monkeypatch.setattr("treesim.datasets.chunks.READ_WHOLE_BYTES", 0)
    monkeypatch.setattr("treesim.datasets.chunks._ROWS", rows)


def read(path):
    chunks = Chunks(path, ReadOptions(), known_text_columns)
    return chunks.head.columns, chunks.size, [row for chunk in chunks for row in chunk.rows]


@pytest.mark.parametrize("way", [*SAVED_AS, "f.csv", "f.tsv", "f.jsonl", "f.parquet", "late column"])
def test_chunks_hold_what_the_whole_file_does(way, tmp_path, monkeypatch):
    path = tmp_path / (way if way.startswith("f.") else "f.csv")
    if way in SAVED_AS:
        path.write_bytes(SAVED_AS[way].encode() if isinstance(SAVED_AS[way], str) else SAVED_AS[way])
    elif way == "late column":
        path.write_text("\n".join(map(json.dumps, [{"a": "x", "b": "y"}] * 20 + [{"b": "y", "c": 1, "a": "z"}])))
    else:
        write_frame(FRAME, path)
    whole = read(path)
    in_small_chunks(monkeypatch)
    assert read(path) == whole


def test_a_parquet_column_takes_the_type_of_all_its_rows(tmp_path, monkeypatch):
    monkeypatch.setattr("treesim.datasets.writing._ROWS_PER_GROUP", 2)
    write_table(tmp_path / "t.parquet", ["a", "b", "c"], iter([[None, 1, 1], [None, 2, 2], ["x", 2.5, "three"]]))
    assert pd.read_parquet(tmp_path / "t.parquet").fillna("").values.tolist() == [
        ["", 1, "1"],
        ["", 2, "2"],
        ["x", 2.5, "three"],
    ]


def test_an_interrupted_run_goes_on_where_it_stopped(command, monkeypatch):
    write_frame(FRAME, "in.csv")
    command("score", "in.csv", "-o", "whole.csv")
    in_small_chunks(monkeypatch, 20)
    calls, score = [], Model.score

    def interrupted_once(self, a, b):
        calls.append(len(a))
        if len(calls) == 3:
            raise KeyboardInterrupt
        return score(self, a, b)

    monkeypatch.setattr(Model, "score", interrupted_once)
    command("score", "in.csv", "-o", "out.csv", status=130)
    assert not Path("out.csv").exists()
    assert "Going on" in command("score", "in.csv", "-o", "out.csv", stream="err")
    assert sum(calls) == len(FRAME) + calls[2] and Path("out.csv").read_text() == Path("whole.csv").read_text()
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("kind", ["pairs", "answers", "gold apart"])
def test_the_pipelines_pairs_are_the_same_in_chunks(kind, tmp_path, monkeypatch):
    frame, options = FRAME.rename(columns={"n": "gold"}), ReadOptions()
    if kind == "answers":
        frame = frame.rename(columns={"text_a": "reference", "text_b": "answer"}).assign(gold=frame.index % 2)
    elif kind == "gold apart":
        (tmp_path / "gold.txt").write_text("\n".join(map(str, frame.pop("gold"))))
        options = ReadOptions(gold_file=str(tmp_path / "gold.txt"))
    write_frame(frame, tmp_path / "f.csv")
    whole = read_pairs(tmp_path / "f.csv", options)[1]
    in_small_chunks(monkeypatch)
    assert read_pairs(tmp_path / "f.csv", options)[1] == whole and len(whole) == len(FRAME)


def test_a_late_label_that_is_no_verdict_is_refused(tmp_path, monkeypatch):
    (tmp_path / "f.csv").write_text("reference,answer,label\n" + "Paris,It is Paris,1\n" * 20 + "Rome,Roma,0.5\n")
    in_small_chunks(monkeypatch)
    with pytest.raises(InputError, match="line 22: the labels above are 1 or 0"):
        read_pairs(tmp_path / "f.csv", ReadOptions())
