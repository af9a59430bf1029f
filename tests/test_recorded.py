"""Each case's result is on record in tests/recorded/, so that a change of behaviour shows as a diff.

After a change that is meant, run `TREESIM_RECORD=1 make test ARGS="-k recorded"` and read what git shows.
"""

import json
import os

import msgspec
import pytest

import treesim
from support import ROOT, cases
from treesim.config.judges import card_of, copy_judge

RECORDS = bool(os.environ.get("TREESIM_RECORD"))


def reasons(result):
    return [f"{difference.kind}: {difference.message}" for difference in result.differences]


def verdicts(model, pairs):
    return [
        {"case": [v.a, v.b], "label": v.label, "relation": v.relation, "p": v.probability, "reasons": reasons(v)}
        for v in model.check(*zip(*pairs))
    ]


def grades(model, rows):
    references, questions = [row["reference"].split("|") for row in rows], [row["question"] for row in rows]
    return [
        {"case": [question, g.reference, g.answer], "passed": g.passed, "p": g.probability, "reasons": reasons(g)}
        for question, g in zip(questions, model.grade([row["answer"] for row in rows], references, questions))
    ]


def supports(model, rows):
    answers, sources = ([row[name].replace("\\n", "\n") for row in rows] for name in ("answer", "sources"))
    found = model.verify(answers, [cell.split("|") for cell in sources], [row["question"] for row in rows])
    return [
        {"case": claim.statement, "status": claim.status, "p": claim.probability, "reasons": reasons(claim)}
        for support in found
        for claim in support.claims
    ]


def changes(model, name):
    old, new = (ROOT / "tests" / "cases" / "documents" / f"{name}-{version}.txt" for version in ("old", "new"))
    return [
        {"case": [c.old, c.new], "status": c.status, "moved": c.moved, "note": c.note, "reasons": reasons(c)}
        for c in model.diff(old, new).changes
    ]


def pairs_of(name):
    return [(row["a"], row["b"]) for row in cases(name)]


RESULTS = {
    "triples": lambda model: verdicts(
        model, [(row["text"], row[side]) for row in cases("triples") for side in ("same", "different")]
    ),
    "reading": lambda model: verdicts(model, pairs_of("reading")),
    "check": lambda model: verdicts(model, pairs_of("check")),
    "pairs": lambda model: verdicts(model, pairs_of("pairs")),
    "answers": lambda model: grades(model, cases("answers")),
    "grade": lambda model: grades(model, cases("grade")),
    "support": lambda model: supports(model, cases("support")),
    "lease": lambda model: changes(model, "lease"),
    "notes": lambda model: changes(model, "notes"),
}


@pytest.fixture(scope="module")
def unrounded(model, tmp_path_factory):
    """`default` without 8-bit integers, in which one processor may tip a close call that another does not."""
    folder = tmp_path_factory.mktemp("unrounded")
    copy_judge(model.settings, folder, msgspec.structs.replace(card_of(model.settings), int8=False))
    return treesim.load(judge=folder)


@pytest.mark.parametrize("name", RESULTS)
def test_each_case_gives_the_recorded_result(unrounded, name):
    path, found = ROOT / "tests" / "recorded" / f"{name}.jsonl", RESULTS[name](unrounded)
    if RECORDS:
        rounded = (row | {"p": round(row["p"], 3)} if "p" in row else row for row in found)
        path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rounded), "utf-8")
    recorded = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    assert found == [row | {"p": pytest.approx(row["p"], abs=0.005)} if "p" in row else row for row in recorded]
