import json
import subprocess
import sys

import numpy as np
import pytest

import treesim
from support import EXAMPLE


def test_compare_prints_the_apis_number(command):
    printed = command(
        "compare", "A dog ran.", "A cat ran.", "--model", "acvt", "--set", "mu=0.5", "--set", "weights=sif"
    )
    assert printed == f"{treesim.load('acvt', mu=0.5, weights='sif').score('A dog ran.', 'A cat ran.')[0]:.4f}\n"


def test_explain(command, tmp_path):
    texts = ("The dog chased the cat.", "The cat chased the dog.")
    assert "swap: dog, cat changed places" in command("explain", *texts, "--html", "why.html")
    assert "<svg" in (tmp_path / "why.html").read_text()
    assert json.loads(command("explain", *texts, "--json"))["penalties"][0]["name"] == "swap"


def test_score_prints_tsv(command):
    header, *rows = (line.split("\t") for line in command("score", EXAMPLE).splitlines())
    assert header == ["id", "text_a", "text_b", "score", "similarity"]
    assert [row[0] for row in rows] == [str(number) for number in range(1, 13)]


def test_search_duplicates_and_gram(command):
    assert (
        command("search", "texts.txt", "Stocks fell.", "-k", 1)
        .splitlines()[1]
        .startswith("Stocks fell.\t1\t3\tShares fell.\t0.")
    )
    assert command("duplicates", "texts.txt").splitlines()[1:] == ["1\t4\tThe dog barked.\tThe dog barked!\t1.0"]
    command("gram", "texts.txt", "--psd", "-o", "gram.npy")
    np.testing.assert_allclose(np.load("gram.npy"), np.loadtxt(command("gram", "texts.txt", "--psd").splitlines()))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score gone.csv", "gone.csv: no such file"),
        ("score .", "a folder"),
        ("score texts.txt", "cannot tell which two columns"),
        ("score texts.txt -o out.pdf", "End the name in one of"),
        ("compare a b --model acv", "Did you mean 'acvt'"),
        ("compare a b --set mu", "KEY=VALUE"),
        ("compare a b --set vectors=glov", "Did you mean 'glove'"),
        ("compare a b --set weights=pos", "needs trained tag vectors"),
        ("compare a b --parser stanza", "Stanza's English models"),
        ("explain a b --html texts.txt/why.html", "texts.txt"),
        ("search texts.txt", "Give a query"),
        ("search texts.txt dog -k 0", "at least 1"),
        ("duplicates texts.txt --threshold 90", "from 0 to 1"),
    ],
)
def test_a_mistake_is_a_message(arguments, message, command):
    assert message in command(*arguments.split(), status=1)


@pytest.mark.parametrize("code", ["from treesim_tasks.cli import main; main(['--version'])", "import pipeline"])
def test_starting_up_imports_nothing_heavy(code):
    probe = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {code}"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()
    assert "treesim" in loaded
    assert not {"numpy", "pandas", "numba", "torch", "spacy"} & set(loaded)
