"""Outputs destroy nothing."""

import io
import json
import shutil
from pathlib import Path

import docx
import pandas as pd
import pytest

from support import ROOT
from treesim.errors import InputError
from treesim.storage.outputs import check_document, write_document

PAIRS = "text_a,text_b\nA dog ran.,A cat ran.\n"


def word_file(text):
    document = docx.Document()
    document.add_paragraph(text)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_text_document_replaces_only_an_unedited_one_of_ours(tmp_path):
    path = tmp_path / "summary.md"
    path.touch()  # as mktemp leaves it
    write_document(path, "# First\n")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    write_document(path, "# Second\n")
    ours = path.read_text()
    for edited in ("# Mine\n", ours.replace("Second", "second"), f"{ours}A note.\n", f"A note.\n{ours}"):
        path.write_text(edited)
        with pytest.raises(InputError, match="--force"):
            write_document(path, "# Third\n")
        assert path.read_text() == edited
    write_document(path, "# Third\n", force=True)
    assert path.read_text().startswith("# Third\n\n<!--")


def test_a_word_file_is_ours_until_it_is_saved_again(tmp_path):
    path = tmp_path / "redline.docx"
    write_document(path, word_file("First"))
    write_document(path, word_file("Second"))
    document = docx.Document(path)
    assert document.paragraphs[0].text == "Second"
    document.add_paragraph("My own remark")
    document.save(path)
    with pytest.raises(InputError, match="has been edited"):
        check_document(path)


def test_a_stored_document_is_still_known_as_ours(tmp_path):
    path = Path(shutil.copy(ROOT / "tests" / "stored" / "output-v1.md", tmp_path))
    write_document(path, "New")
    assert path.read_text().startswith("New")


def test_a_page_does_not_replace_the_users_own(command):
    Path("index.html").write_text("<p>My site</p>")
    assert "--force" in command("explain", "A dog.", "A cat.", "--html", "index.html", status=1)
    assert Path("index.html").read_text() == "<p>My site</p>"
    command("explain", "A dog.", "A cat.", "--html", "index.html", "--force")
    command("explain", "A dog.", "A hen.", "--html", "index.html")
    assert "hen" in Path("index.html").read_text()


def test_a_table_replaces_any_file_but_a_read_only_one(command):
    Path("pairs.csv").write_text(PAIRS)
    Path("out.csv").write_text("mine")
    Path("out.csv").chmod(0o444)
    assert "read-only" in command("score", "pairs.csv", "-o", "out.csv", status=1)
    assert Path("out.csv").read_text() == "mine"
    command("score", "pairs.csv", "-o", "out.csv", "--force")
    assert "similarity" in Path("out.csv").read_text()


@pytest.mark.parametrize(
    ("name", "encoding", "lines"),
    [
        ("f.csv", "cp1252", ["id;answer;reference", '007;"-5 °C";-5 °C', "=1+1; Paris ;Lyon", "Total;;"]),
        ("f.csv", "utf-8-sig", ['"answer","reference",fee', '"Oslo",Oslo,1.50', "@Bern,Rome"]),
        ("f.tsv", "utf-16", ["answer\treference", '"Emma" it is\tEmma', "Bern\tRome"]),
    ],
)
def test_a_table_that_is_graded_in_place_only_gains_columns(model, command, name, encoding, lines):
    Path(name).write_bytes("".join(f"{line}\r\n" for line in lines).encode(encoding))
    command("grade", name, "-o", name, status=1)
    after = Path(name).read_bytes().decode(encoding).split("\r\n")
    assert [new[: len(old)] for old, new in zip([*lines, ""], after, strict=True)] == [*lines, ""]
    delimiter = after[0].partition("verdict")[0][-1]
    place = after[0].split(delimiter).index("verdict")
    assert [line.split(delimiter)[place] for line in after[1:3]] == ["pass", "fail"]


def test_scoring_in_place_twice_keeps_cells_of_several_lines_and_the_earlier_scores(command):
    Path("f.csv").write_text('text_a,text_b\n"A dog\n\nran.",A dog ran.\n\nA cat.,A cat.')
    for _ in range(2):
        command("score", "f.csv", "-o", "f.csv")
    assert Path("f.csv").read_text() == (
        'text_a,text_b,similarity_input,similarity\n"A dog\n\nran.",A dog ran.,1.0,1.0\n\nA cat.,A cat.,1.0,1.0'
    )


def test_records_that_are_scored_in_place_keep_their_fields_and_types(command):
    records = ['{"text_a":"A cat.","text_b":"A cat.","fee":1.50}', '{"text_b": "\\u00e9", "text_a": "\\u00e9"}']
    Path("f.jsonl").write_text("\n".join(records))
    command("score", "f.jsonl", "-o", "f.jsonl")
    assert Path("f.jsonl").read_text().split("\n") == [f'{record[:-1]}, "similarity": 1.0}}' for record in records]
    frame = pd.DataFrame(map(json.loads, records)).astype({"fee": "float32", "text_a": "category"})
    frame.to_parquet("f.parquet")
    command("score", "f.parquet", "-o", "f.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("f.parquet"), frame.assign(similarity=1.0))


def test_a_lookup_in_an_index_replaces_no_read_only_file(command):
    command("index", "add", "faq", "texts.txt")
    Path("out.csv").touch(0o444)
    assert "read-only" in command("index", "lookup", "faq", "A dog.", "-o", "out.csv", status=2)


def test_a_warning_goes_into_the_saved_page(model, command):
    Path("a.csv").write_text("answer,source\nTea is free.,\n")
    command("verify", "a.csv", "--html", "page.html", status=1)
    assert "have an empty source" in Path("page.html").read_text()


def test_tune_refuses_a_read_only_config_before_the_work(workspace):
    (workspace.path / "mine.toml").touch(0o444)
    assert "read-only" in workspace.luigi("Tune", "--model", "acvt", "--out", "mine.toml", succeeds=False)


@pytest.mark.parametrize(
    "arguments",
    [
        "score pairs.csv -o BAD.csv",
        "check --file pairs.csv -o BAD.csv",
        "check a b --html BAD.html",
        "grade pairs.csv -o BAD.csv",
        "verify pairs.csv --html BAD.html",
        "verify --answer a --source texts.txt --html BAD.html",
        "diff texts.txt pairs.csv --docx BAD.docx",
        "diff texts.txt pairs.csv --markdown BAD.md",
        "dedupe texts.txt --groups BAD.csv",
        "gram texts.txt -o BAD.npy",
    ],
)
@pytest.mark.parametrize(("stem", "message"), [("texts.txt/out", "cannot be written"), ("folder", "is a folder")])
def test_a_path_that_cannot_be_written_fails_before_the_work(arguments, stem, message, command):
    Path("pairs.csv").write_text(PAIRS)
    words = arguments.replace("BAD", stem).split()
    Path("folder").with_suffix(Path(words[-1]).suffix).mkdir()
    status = 1 if words[0] in ("score", "dedupe", "gram") else 2
    # Were the model loaded first, its name would be the error.
    assert message in command(*words, "--model", "no-such-model", status=status)
