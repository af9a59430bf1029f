"""`verify` on files: the command, its page, and the pipeline."""

import csv
import json
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest

import treesim
from support import cases, rendered, shared, write_frame
from treesim.api import Model
from treesim.config.dataset import ReadOptions
from treesim.config.profiles import BASELINES
from treesim.datasets import catalogue
from treesim.datasets.benchmarks import read_benchmark
from treesim.datasets.transcripts import turns_of
from treesim.datasets.user_files import read_pairs
from treesim.evaluation.baselines import weigh_plainly
from treesim.evaluation.verify_threshold import best_threshold
from treesim.languages.english import ENGLISH

SOURCES = ['We open at noon, "sharp".', "Tea costs $2. It's green."]
ROWS = [("What does tea cost?", "Tea costs $2.", SOURCES), ("What does tea cost?", "Tea costs $3.", SOURCES)]
RAGAS = ["user_input", "response", "retrieved_contexts"]
DEEPEVAL = ["input", "actual_output", "retrieval_context"]
PLAIN = ["question", "answer", "contexts"]


def written(path):
    return list(map(json.loads, Path(path).read_text().splitlines()))


@pytest.mark.parametrize(
    ("name", "columns", "as_cell"),
    [
        ("a.jsonl", RAGAS, list),
        ("a.parquet", DEEPEVAL, list),
        ("python.csv", PLAIN, str),
        ("json.csv", RAGAS, json.dumps),
        ("numpy.csv", DEEPEVAL, lambda items: str(np.array(items, object))),
        ("a.xlsx", PLAIN, str),
    ],
)
def test_files_of_other_tools_need_no_flags(model, command, name, columns, as_cell):
    write_frame(pd.DataFrame([(*row[:2], as_cell(row[2])) for row in ROWS], columns=columns), name)
    assert "1 of 2 answers are supported" in command("verify", name, "-o", "out.jsonl", status=1)
    first, second = written("out.jsonl")
    assert list(first) == [*columns, "verdict", "probability", "share", "claims", "reason"]
    assert (first["verdict"], second["verdict"]) == ("supported", "contradicted")
    assert second["reason"] == "Tea costs [$3]. (the source says $2, not $3)"
    command("verify", name, "--fail-below", 0.5)


def test_a_missing_column_is_named_and_an_empty_source_is_warned_of(model, command):
    Path("a.csv").write_text("question,answer,notes\nWhy?,Tea is free.,\nWhy?,Tea is free.,Tea is free.\n")
    assert "sources is missing. Call it retrieved_contexts" in command("verify", "a.csv", status=2)
    assert "a.csv, line 2: 1 of 2 answers have an empty source" in command(
        "verify", "a.csv", "--source", "notes", status=1
    )


def test_a_refusal_fails_the_gate_unless_it_is_allowed(model, command):
    write_frame(pd.DataFrame([ROWS[0], ("Why?", "Sorry, the passages do not say.", SOURCES)], columns=RAGAS), "a.jsonl")
    assert "as a refusal does: 1. These fail" in command("verify", "a.jsonl", "-o", "out.jsonl", status=1)
    assert [row["verdict"] for row in written("out.jsonl")] == ["supported", "unchecked"]
    command("verify", "a.jsonl", "--allow-unchecked")


def test_a_chat_in_a_file_keeps_the_earlier_turns(tmp_path):
    roles, texts = ["user", "assistant"] * 2, ["I am 70.", "Noted.", "What do I pay?", "You pay $2."]
    messages = [{"role": role, "content": text} for role, text in zip(roles, texts)]
    (tmp_path / "a.jsonl").write_text(json.dumps({"messages": messages, "contexts": SOURCES, "supported": 1}))
    (pair,) = read_pairs(tmp_path / "a.jsonl", ReadOptions())[1]
    assert [*(turn.text for turn in turns_of(pair.question)), pair.b] == texts


def test_one_answer_is_verified_against_documents(model, command):
    document = docx.Document()
    document.add_paragraph("Tea costs $2.")
    document.save("menu.docx")
    Path("shop.json").write_text('{"name": "Leaf", "parking": false}')
    flags = "--source", "menu.docx", "shop.json", "--json"
    assert json.loads(command("verify", "--answer", "Tea costs $2.", *flags))["supported"]
    (claim,) = json.loads(command("verify", "--answer", "Leaf has parking.", *flags, status=1, stream="out"))["claims"]
    assert list(claim["evidence"][0].values()) == [1, [17, 33], '"parking": false', "Leaf: parking: false"]
    assert "is an input" in command("verify", "--answer", "Tea.", *flags, "--html", "shop.json", status=2)


def test_an_interrupted_run_goes_on_and_its_page_has_the_earlier_rows(model, command, monkeypatch):
    write_frame(pd.DataFrame([ROWS[1], *ROWS[:1] * 69], columns=RAGAS), "a.jsonl")
    sizes, verify = [], Model.verify

    def interrupted_once(self, answers, *rest):
        sizes.append(len(answers))
        if len(sizes) == 2:
            raise KeyboardInterrupt
        return verify(self, answers, *rest)

    monkeypatch.setattr(Model, "verify", interrupted_once)
    arguments = "verify", "a.jsonl", "-o", "out.jsonl", "--html", "page.html"
    command(*arguments, status=130)
    assert "Going on" in command(*arguments, status=1)
    assert sizes[:3] == [64, 6, 6] and len(written("out.jsonl")) == 70 and "not $3" in Path("page.html").read_text()


def test_the_page_opens_on_the_worst_claim_and_keeps_text_as_text(model, command, tmp_path):
    rows = [ROWS[0], ("<script>document.body.remove()</script>", "We open at noon. Tea costs $3.", SOURCES)]
    write_frame(pd.DataFrame(rows, columns=RAGAS), "a.jsonl")
    command("verify", "a.jsonl", "--html", "page.html", status=1)
    page = rendered(tmp_path / "page.html", tmp_path / "profile")
    assert page.index("Line 2") < page.index("Line 1") and "&lt;script&gt;" in page
    assert '<span class="claim contradicted chosen"' in page
    assert '<span class="excerpt chosen closest" data-best="1" data-claims="1">Tea costs </span>' in page


@pytest.mark.parametrize(
    ("header", "is_verified"),
    [
        ("question,answer,contexts", True),
        ("reference,response,retrieved_contexts", False),
        ("reference,response,retrieved_contexts,supported", True),
        ("context,response,label", False),
    ],
)
def test_the_pipeline_still_grades_and_scores_what_it_did(tmp_path, header, is_verified):
    cells = {"supported": "1", "label": "1"}
    row = ",".join(cells.get(name, "Some words of a text.") for name in header.split(","))
    (tmp_path / "a.csv").write_text(f"{header}\n{row}\n")
    (pair,) = read_pairs(tmp_path / "a.csv", ReadOptions())[1]
    assert (pair.a == "") == is_verified


def test_the_pipeline_gives_the_apis_verdicts_and_tune_sets_the_threshold(fast, workspace):
    rows = [
        (c["question"], c["answer"], c["sources"].split("|"), int(c["status"] == "supported")) for c in cases("support")
    ]
    write_frame(pd.DataFrame(rows[:20], columns=[*PLAIN, "supported"]), workspace.path / "a.jsonl")
    workspace.luigi("Tune", "--model", "fast", "--datasets", "a.jsonl", "--out", "tuned.toml")
    assert "Verify" in workspace.run["executed"] and "Parse" not in workspace.run["executed"]
    questions, answers, sources, labels = zip(*rows[:20])
    found = fast.verify(answers, sources, questions)
    np.testing.assert_allclose(workspace.scores("a.jsonl")[:, 0], [each.probability for each in found], atol=1e-4)
    right = np.array([each.supported for each in found]) == labels
    balanced = np.mean([right[np.equal(labels, label)].mean() for label in (0, 1)])
    assert workspace.results["fast", "a.jsonl", "balanced_accuracy"] == pytest.approx(balanced, abs=1e-4)
    with next(workspace.latest.glob("tables/*rules-of*")).open() as file:
        assert {row["rule"]: row["precision"] for row in csv.DictReader(file)}["claim-figure"] == "1.000"
    tuned = treesim.load(workspace.path / "tuned.toml").verify(answers, sources, questions)
    right = np.array([each.supported for each in tuned]) == labels
    assert np.mean([right[np.equal(labels, label)].mean() for label in (0, 1)]) >= balanced


def test_the_best_threshold_counts_both_labels_alike():
    scores, gold = np.array([0.1, 0.45, 0.4, 0.6, 0.7, 0.8, 0.0]), np.array([0, 0, 1, 1, 1, 1, np.nan])
    assert best_threshold([scores], [gold], [0.3, 0.5, 0.65]) == 0.5


@pytest.mark.parametrize("baseline", ["sentence-entailment", "word-overlap"])
def test_each_baseline_prefers_what_the_source_says(model, baseline):
    answers = [("Tea costs $2.", SOURCES), ("Tea comes from Kenya.", SOURCES)]
    true, invented = weigh_plainly(baseline, answers, ENGLISH, model.tools.cross_encoder())
    assert true.measures["settled"] > 0 > invented.measures["settled"]


@pytest.mark.parametrize("name", ["ragtruth-qa", "begin"])
def test_the_halves_of_a_set_share_no_source(name):
    entries = [catalogue.entry(f"{name}-{half}") for half in ("dev", "test")]
    files = [shared(f"data/{file}") for file in entries[0]["files"]]
    dev, test = ({pair.references for pair in read_benchmark(entry, files)} for entry in entries)
    assert dev and test and dev.isdisjoint(test)


@pytest.mark.full
def test_verify_beats_both_baselines(model, workspace):
    workspace.env["TREESIM_MIRROR"] = shared("data")
    process = workspace.start("luigi", "EvaluateAll", "--datasets", "grounded")
    output = process.communicate()[0]
    assert process.returncode == 0, output
    ours, *baselines = (workspace.results[name, "grounded", "balanced_accuracy"] for name in ("verify", *BASELINES))
    assert ours > max(baselines)
