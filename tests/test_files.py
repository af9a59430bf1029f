"""Users' files, as people really save them."""

import contextlib
import csv
import io
import json
import math

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treesim
from support import shared
from treesim.config.dataset import ReadOptions
from treesim.datasets.user_files import read_pairs, read_texts
from treesim.datasets.writing import csv_text
from treesim.errors import InputError
from treesim.parsing.brackets import read_trees
from treesim_tasks.cli import main

HEADER = ["text_a", "text_b", "score"]
ROWS = [
    ("The café opens, at last.", 'He said "hi" twice.', 4.5),
    ("NA", "null", 1.0),
    ("007", "A spy; a number.", 2.25),
]


def table(rows=(HEADER, *ROWS), delimiter=",", **options):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator="\n", **options).writerows(rows)
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    def read_content(content, name="f.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [pair[:3] for pair in read_pairs(tmp_path / name, ReadOptions(**options))[1]]

    return read_content


DECIMAL_COMMAS = [(a, b, str(gold).replace(".", ",")) for a, b, gold in ROWS]
SAVED_AS = {
    "clean": table(),
    "bom": table().encode("utf-8-sig"),
    "utf-16": table(delimiter="\t").encode("utf-16"),
    "utf-16 without a mark": table().encode("utf-16-le"),
    "windows-1252": table().encode("cp1252"),
    "crlf": table().replace("\n", "\r\n"),
    "cr": table().replace("\n", "\r"),
    "decimal commas": table([HEADER, *DECIMAL_COMMAS], ";"),
    "decimal commas without a header": table(DECIMAL_COMMAS, ";"),
    "sep line": "sep=;\n" + table(delimiter=";"),
    "title": "My pairs, 2026\n\n" + table(),
    "no header": table(ROWS),
    "no header, with ids": table([(n, *row) for n, row in enumerate(ROWS)]),
    "header case and spaces": table([[" Sentence 1", "SENTENCE 2 ", "Gold Score"], *ROWS]),
    "blank rows": table().replace("\n", "\n\n,,\n"),
    "other order": table([row[::-1] for row in (HEADER, *ROWS)]),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "pasted with a fence": f"```csv\n{table()}```\n",
    "stray control codes": table().replace("spy", "\x1b[32mspy\x1b[0m\x00"),
    "joined files": table([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "unquoted tsv": "".join("\t".join(map(str, row)) + "\n" for row in (HEADER, *ROWS)),
    "json lines": "".join(json.dumps(dict(zip(HEADER, row))) + "\n" for row in ROWS),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_however_it_is_saved(way, read):
    assert read(SAVED_AS[way]) == ROWS


@pytest.mark.parametrize(("suffix", "write"), [("parquet", "to_parquet"), ("xlsx", "to_excel")])
def test_binary_formats(suffix, write, read):
    buffer = io.BytesIO()
    getattr(pd.DataFrame(ROWS, columns=HEADER), write)(buffer, index=False)
    assert read(buffer.getvalue(), f"f.{suffix}") == ROWS


@pytest.mark.parametrize("later", ["c d", 'c d"', '"c d"'])
def test_an_unbalanced_quote_in_tsv_swallows_nothing(later, read):
    pairs = read(f'text_a\ttext_b\tscore\n"a b\tx y\t1\n{later}\tx z\t2\ne f\tx w\t3\textra\tmore\n', "f.tsv")
    assert pairs == [('"a b', "x y", 1), (later, "x z", 2), ("e f", "x w", 3)]


def test_a_quoted_cell_may_span_lines(read):
    for delimiter in ",\t":
        assert read(table([HEADER, ("a\nb", "c", 1), ("d", "e", 2)], delimiter)) == [("a b", "c", 1), ("d", "e", 2)]


def test_gold_may_be_blank_binary_or_absent(read):
    assert [gold for *_, gold in read("a,b,label\nx,y,TRUE\nx,y,no\nx,y,\n")] == pytest.approx(
        [1, 0, math.nan], nan_ok=True
    )
    assert math.isnan(read("text1,text2\nx,y\n")[0][2])


def test_data_is_not_mistaken_for_a_header_or_title(read, tmp_path):
    assert len(read("old,new,r1,r2,score\na b,c d,A,C,1\ne f,g h,A,B,2\ni j,k l,C,B,3\n")) == 3
    assert [pair[:2] for pair in read("a b\t\nc d\te f\n", "f.tsv")] == [("a b", ""), ("c d", "e f")]
    assert len(read('He spoke\t"We will win\nIt is 12"\tA foot long\n', "f.tsv")) == 2
    for content, texts in [
        ("id,type,message\n1,bug,It broke\n2,question,How so\n3,bug,It hangs\n", ["It broke", "How so", "It hangs"]),
        ("text\nWell, the cat sleeps\n", ["Well, the cat sleeps"]),
        ("A dog\nA cow\nWell, a cat\n", ["A dog", "A cow", "Well, a cat"]),
    ]:
        (tmp_path / "c.csv").write_text(content)
        assert [text for _, text in read_texts(tmp_path / "c.csv", ReadOptions())] == texts


def test_a_row_of_totals_is_not_evaluated(read):
    assert len(read("id,a,b,score\n1,x,y,3\nTotal,,,3\n")) == 1


@pytest.mark.parametrize("row", ["Hello, world,Hello", "It costs 1,000,1000", "Hi,Hello,,Bye"])
def test_a_row_that_an_unquoted_comma_may_have_cut_is_refused(row, read, tmp_path):
    with pytest.raises(InputError, match="line 3: more cells than the header has"):
        read(f"text_a,text_b\nA dog.,A cat.\n{row}\n")
    (tmp_path / "c.csv").write_text(f"id,text\n1,A dog.\n{row}\n")
    with pytest.raises(InputError, match="line 3: more cells"):
        read_texts(tmp_path / "c.csv", ReadOptions())


@pytest.mark.parametrize("content", ["text_a,text_b,\nx,y,a note\n", "text_a,text_b,score\nx,y,3,a note\n"])
def test_a_note_beside_the_table_does_no_harm(content, read):
    assert [pair[:2] for pair in read(content)] == [("x", "y")]


def test_parallel_files(read, tmp_path):
    (tmp_path / "STS.gs.mine.txt").write_text("4.2\n\n1\n")
    golds = [gold for *_, gold in read("a b\tc d\ne f\tg h\ni j\tk l\n", "STS.input.mine.txt")]
    assert golds == pytest.approx([4.2, math.nan, 1], nan_ok=True)
    with pytest.raises(InputError, match="has 3 lines for the 1 of"):
        read("a b\tc d\n", "STS.input.mine.txt")


@pytest.mark.parametrize(
    ("content", "message", "flags"),
    [
        ("x,y,z\na b,c d,e f\n", "--header yes or no", {"text_a": "x", "text_b": "z"}),
        ("x,y,z,score\na b,c d,e f,1\n", "--text-a and --text-b", {"text_a": "1", "text_b": "y"}),
        ("a,b,score,label\nx,y,3,1\n", "'score' and 'label' could each be the gold score.*--gold", {"gold": "label"}),
        ("a,b,score\nx,y,3\nx,y,high\n", "f.csv, line 3: the gold score 'high'", {"gold": "none"}),
        ('a,b\nx,y\n"x,y\nz,w\n', "f.csv, line 3: .*--quoting none", {"quoting": "none"}),
        ("a b,c d;e f\ng h,i j;k l\n", "--delimiter", {"delimiter": ";"}),
        ("a,b,score\nx,y,3,5\n", "line 2: 3,5 could be one score", {"gold": "none"}),
        ("a,b\né,x\n".encode() + b"\xe9,y\n", "line 3: not valid utf-8.*--encoding", {"encoding": "latin-1"}),
    ],
)
def test_an_ambiguity_names_the_flag_that_settles_it(content, message, flags, read):
    with pytest.raises(InputError, match=message):
        read(content)
    assert read(content, **flags)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no rows"),
        ("text_a,text_b\n", "a header but no rows"),
        ('{"a": "x", "b": "y"}\n{"a": \n', "line 2: not valid JSON"),
        (f"a,b\nx,y\nx,{'word ' * 5001}\n", "line 3: the text has 5,001 words"),
        (b"PK\x03\x04 broken", "not a readable xlsx"),
        ("|BT| (S (N a)) |BT| " + "(S " * 5001 + "(N a)" + ")" * 5001 + " |ET|", "line 1: .* levels deep"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_by_line(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)


def test_brackets_inside_a_token_do_not_corrupt_a_tree():
    tree = "( (S (NP-SBJ (NNP Acme(r)) (-NONE- *T*)) (VP (VBZ (re)opens) (-LRB- () (CD 5:30) (-RRB- )) (SYM :)))))"
    ((_, parse),) = read_trees(tree, "tree")
    assert parse.words == ["Acme(r)", "(re)opens", "(", "5:30", ")", ":)"]
    assert parse.phrases == [("ROOT", 0, 6), ("S", 0, 6), ("NP", 0, 1), ("VP", 1, 6)]


def conllu(subject, target):
    rows = [
        (subject, "NOUN", "NNS", 2, "nsubj"),
        ("chased", "VERB", "VBD", 0, "root"),
        (target, "NOUN", "NNS", 2, "obj"),
    ]
    return "".join(f"{n}\t{w}\t{w}\t{p}\t{t}\t_\t{h}\t{r}\t_\t_\n" for n, (w, p, t, h, r) in enumerate(rows, 1)) + "\n"


TREE = "(ROOT (S (NP (NNS {})) (VP (VBD chased) (NP (NNS {})))))".format
PARSED = {
    "f.conllu": "# score = 2\n" + conllu("dogs", "cats") + conllu("cats", "dogs"),
    "f.mrg": TREE("dogs", "cats").replace(" (VP", "\n  (VP") + "\n" + TREE("cats", "dogs"),
    "f.tsv": f"tree1\ttree2\tscore\n{TREE('dogs', 'cats')}\t{TREE('cats', 'dogs')}\t2\n",
    "f.txt": f"2 |BT| {TREE('dogs:0.5', 'cats')} |BT| {TREE('cats:0.1', 'dogs:1e-2')} |ET|\n",
}


@pytest.mark.parametrize("name", PARSED)
@pytest.mark.parametrize("preset", ["acvt", "fast"])
def test_parsed_input_scores_like_its_text_without_a_parser(name, preset, read):
    ((a, b, gold),) = read(PARSED[name], name)
    assert gold == 2 or name == "f.mrg"
    expected = treesim.load(preset).score("dogs chased cats", "cats chased dogs")
    assert treesim.load(preset, parser="stanza").score(a, b) == pytest.approx(expected)


@pytest.mark.parametrize(("name", "size"), [("FNWN", 189), ("OnWN", 561), ("headlines", 750)])
def test_the_authors_trees_are_read(name, size):
    pairs = read_pairs(shared(f"reference/sts13-{name}.trees.txt"), ReadOptions())[1]
    assert len(pairs) == size
    assert all(len(pair.a.weights) == len(pair.a.words) for pair in pairs)


def test_a_corpus_is_lines_or_a_column(tmp_path):
    (tmp_path / "c.txt").write_text('One, "two\n\nthree\n')
    (tmp_path / "c.csv").write_text('id,Text\n1,"One, two"\n2,three\n')
    assert read_texts(tmp_path / "c.txt", ReadOptions()) == [(1, 'One, "two'), (3, "three")]
    assert read_texts(tmp_path / "c.csv", ReadOptions()) == [(2, "One, two"), (3, "three")]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_output_keeps_every_row_and_column_and_makes_no_formula(suffix, tmp_path):
    rows = [["007", "=1+1", "Two.", "x"], ["NA", "A dog.", "A dog.", "-3"], ["3", "", "@sum", "y"]]
    (tmp_path / "in.csv").write_text(table([["id", "text_a", "text_b", "note"], *rows]))
    out = tmp_path / f"out.{suffix}"
    assert main(["score", str(tmp_path / "in.csv"), "-o", str(out), "--model", "fast"]) == 0
    written = read_pairs(out, ReadOptions())[0]
    assert written.columns == ["id", "text_a", "text_b", "note", "similarity"]
    if suffix in ("csv", "tsv"):
        rows[0][1], rows[2][2] = "'=1+1", "'@sum"
    assert [[cell or "" for cell in cells[:4]] for _, cells in written.rows] == rows
    assert [float(cells[4]) for _, cells in written.rows][1:] == [1, 0]
    assert suffix != "xlsx" or openpyxl.load_workbook(out).active["B2"].data_type == "s"


PIECES = [
    *'()(),;|\t"\n\r :#[]{}',
    "(S ",
    "(NN a)",
    "(NN a:0.5)",
    "|BT|",
    "|ET|",
    "text_a",
    "text_b",
    "score",
    "1",
    "²",
    "0.5",
    "é",
    "sep=",
    "\t_" * 5 + "\t0\troot\t_\t_",
]
SEEDS = [*PARSED.values(), table(), table(delimiter="\t"), SAVED_AS["json lines"], ""]


@settings(max_examples=1200)
@given(
    st.sampled_from(SEEDS),
    st.lists(
        st.tuples(st.integers(0, 160), st.integers(0, 6), st.lists(st.sampled_from(PIECES), max_size=6)), max_size=5
    ),
    st.sampled_from(["f.csv", "f.tsv", "f.txt", "f.mrg", "f.conllu", "f.jsonl"]),
    st.one_of(st.just(b""), st.just(b""), st.binary(max_size=4)),
)
def test_fuzzed_files_give_a_result_or_our_own_error(tmp_path_factory, text, edits, name, prefix):
    for position, length, pieces in edits:
        text = text[:position] + "".join(pieces) + text[position + length :]
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(prefix + text.encode())
    with contextlib.suppress(InputError):
        assert read_texts(path, ReadOptions())
    with contextlib.suppress(InputError):
        found, pairs = read_pairs(path, ReadOptions())
        assert len(pairs) == len(found.rows) > 0
        if not isinstance(pairs[0].a, str) and not isinstance(pairs[0].b, str):
            assert math.isfinite(treesim.load("acvt", vectors="none").explain(*pairs[0][:2]).score)


def test_a_bare_carriage_return_neither_breaks_a_row_nor_starts_a_formula():
    rows = [["answer", "passed"], ["Fine.\r=cmd()", "yes"]]
    assert list(csv.reader(io.StringIO(csv_text(rows), newline=""))) == rows
