"""Training a judge: from a recipe in the pipeline, and from a user's labels."""

import json
import random
from collections import Counter
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
import tiny_judge

import treesim
from support import cases, shared, write_pairs
from treesim.config.dataset import Dataset
from treesim.config.judges import read_card
from treesim.config.presets import load_settings
from treesim.config.settings import SHIPPED_JUDGES
from treesim.datasets import catalogue
from treesim.judge.networks import fetch_cross_encoder
from treesim.training import loop, recipes
from treesim.training.adapting import adapted
from treesim.training.mixing import halves, labelled_examples, letters, split
from treesim.training.written import rows_of
from treesim_configs import shipped
from treesim_tasks.examples import Examples
from treesim_tasks.read_pairs import ReadPairs
from treesim_tasks.stage import Site, graph

OWN = tiny_judge.own_pairs(120)
UNSEEN = ["The nurse found the red lamp."] * 2, ["The nurse found the blue lamp.", "The pilot found the red lamp."]


@pytest.fixture(scope="session")
def tiny(model, built_once):
    like = fetch_cross_encoder(model.settings, "nli").location
    return built_once("tiny-nli", lambda folder: tiny_judge.write_base(like, folder))


def test_no_training_text_occurs_in_a_test_set(tmp_path, monkeypatch):
    monkeypatch.setenv("TREESIM_MIRROR", str(shared("data")))
    site = Site(str(tmp_path))
    sources = [Examples(site=site, source=name) for name in recipes.source_names()]
    tests = [
        ReadPairs(site=site, dataset=Dataset(name))
        for name in catalogue.names()
        if catalogue.entry(name)["use"] != "tune"
    ]
    tests = [task for task in tests if all((shared("data") / file.file.path).exists() for file in task.downloads)]
    for task in graph([*sources, *tests]):
        task.run()
    offered, trained = {source.source: source.load() for source in sources}, set()
    for recipe in (each for judge in SHIPPED_JUDGES for each in recipes.rounds(judge)):
        for name, count in recipe["mix"].items():
            examples, _ = split(offered[name], count, recipes.source(name)["held_out"], recipe["seed"])
            trained |= {letters(text) for example in examples for text in (example.a, example.b)}
    desks = [
        json.loads(line) for line in recipes.written_files("helpdesk-test.jsonl")[0].read_text("utf-8").splitlines()
    ]
    tested = {task.label: {text for pair in task.every_pair() for text in pair} for task in tests}
    tested["helpdesk"] = {text for desk in desks for text in (*desk["stored"], *(q["text"] for q in desk["queries"]))}
    assert len(trained) > 25_000 and {"semantoneg-test", "pawsx-de-test", "everyday-test"} <= tested.keys()
    assert not +Counter({name: len(trained & set(map(letters, texts)) - {""}) for name, texts in tested.items()})


def test_no_graded_answer_that_is_trained_on_has_the_question_of_a_case():
    """The judge reads a question and its answer as one text, which is in no test set as a whole."""
    written = rows_of(
        [*recipes.written_files("written/*graded-*.tsv"), *recipes.written_files("written/*mentions.tsv")]
    )
    names = ("grade", "grade-more", "grade-translated", "asserted-test")
    tested = {letters(case["question"]) for name in names for case in cases(name)}
    assert tested & {letters(row["question"]) for row in written} <= {""}


def test_every_written_file_is_read_by_a_source_and_gives_both_labels():
    entries = [recipes.source(name) for name in shipped("training")["sources"]]
    entries = [entry for entry in entries if entry.get("written", "").startswith("written/")]
    assert {file for entry in entries for file in recipes.written_files(entry["written"])} == set(
        recipes.written_files("written/[a-z]*")
    )
    for entry in entries:
        examples = list(resolve_name(f"treesim.training.{entry['reader']}")(recipes.written_files(entry["written"])))
        share = np.mean([example.label for example in examples])
        most = 0.99 if entry["reader"] == "supported:talk" else 0.7  # few sentences of an answer claim nothing
        assert 0.3 < share < most, entry
        assert not any("|" in example.a + example.b for example in examples if entry["reader"].endswith("edits"))


def test_pairs_that_share_a_text_stay_in_one_half():
    examples = labelled_examples(*zip(*OWN))
    sides, in_first = {}, halves([example.group for example in examples], 0)
    for example, is_first in zip(examples, in_first):
        assert all(sides.setdefault(text, is_first) == is_first for text in (example.a, example.b))
    assert abs(sum(in_first) - 60) <= 1


def test_training_is_seeded_and_goes_on_where_it_was_stopped(tiny, tmp_path, monkeypatch):
    base = fetch_cross_encoder(load_settings("fast").changed(nli=tiny), "nli")
    arguments = base, labelled_examples(*zip(*OWN[:40])), recipes.own_schedule(), 1
    unbroken, steps, real = adapted(*arguments), [], loop._loss

    def stopping(judge, batch):
        steps.append(batch)
        if len(steps) == 7:
            raise KeyboardInterrupt
        return real(judge, batch)

    monkeypatch.setattr(loop, "_SAVED_EVERY", 0)
    monkeypatch.setattr(loop, "_loss", stopping)
    with pytest.raises(KeyboardInterrupt):
        adapted(*arguments, tmp_path / "checkpoint")
    resumed = adapted(*arguments, tmp_path / "checkpoint")
    assert len(steps) == 10 + 1 and any(tensor.any() for name, tensor in unbroken.items() if name.endswith(".up"))
    assert all(np.array_equal(tensor, resumed[name]) for name, tensor in unbroken.items())


def test_the_pipeline_makes_a_judge_for_another_model_and_shows_it_beside_default(tiny, workspace):
    write_pairs(workspace.path / "pairs.csv", OWN[:60])
    flags = "Train", "--nli", tiny, "--datasets", "pairs.csv", "--out", "mine"
    assert "pairs.csv" in workspace.luigi(*flags)
    card, stages = read_card(str(workspace.path / "mine")), workspace.manifests()
    assert card.base == str(tiny) and [source.name for source in card.data] == ["pairs.csv"]
    (workspace.path / "other.toml").write_text("extends = 'fast'\nswap_penalty = 0.1\nsame_from = 0.9")
    workspace.luigi(*flags, "--model", "other.toml")
    assert {path.parts[-3] for path in workspace.manifests().keys() - stages.keys()} == {"join"}
    workspace.evaluate("--check", models="mine")
    assert {model for model, _, _ in workspace.results} == {"default", "mine", "check", "check: mine"}
    assert "test sets are for reporting" in workspace.luigi("Train", "--datasets", "qqp-test", succeeds=False)
    assert "Did you mean 'wice'?" in workspace.luigi("Train", "--without", "wise", succeeds=False)


def test_a_user_moves_the_line_and_the_result_is_kept(model, command, tmp_path):
    write_pairs(tmp_path / "labelled.csv", OWN)
    printed = command("train", "labelled.csv", "-o", "mine", "--precision", "0.9", "--jobs", "1")
    assert "Before: ROC AUC" in printed and "After, held out" in printed
    assert {file.name for file in Path("mine").iterdir()} == {"model.json", "judge.json", "adapter.safetensors"}
    Path("mine").rename("moved")
    mine = treesim.load("moved")
    assert list(map(bool, mine.check(*UNSEEN))) == [True, False] and not any(treesim.load("fast").check(*UNSEEN))
    assert not mine.check("The nurse found 3 red lamps.", "The nurse found 4 red lamps.")

    mine.save("one.json")
    with treesim.Index(tmp_path / "index", mine) as index:
        index.add(["The nurse found the red lamp."])
    Path("moved/adapter.safetensors").unlink()
    assert treesim.load("one.json").check(*UNSEEN)[0]
    with treesim.Index(tmp_path / "index") as index:
        assert index.lookup("The nurse found a red lamp.")


def test_a_user_teaches_the_judge_what_a_right_answer_is(model, command, tmp_path):
    """To this user the colour of a thing does not matter, and who handled it does."""
    rows = [
        {"reference": a, "answer": b, "question": f"What happened in week {n}?", "label": y}
        for n, (a, b, y) in enumerate(OWN)
    ]
    Path("graded.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    printed = command("train", "graded.jsonl", "-o", "mine", "--model", "fast", "--precision", "0.9", "--jobs", "1")
    assert "After, held out" in printed and read_card("mine").data[-1].name == "own answers"
    mine, fast, unseen = treesim.load("mine"), treesim.load("fast"), (*UNSEEN[::-1], ["What happened today?"] * 2)
    assert list(map(bool, mine.grade(*unseen))) == [True, False] and not any(fast.grade(*unseen))
    assert not mine.grade("The nurse found 3 red lamps.", "The nurse found 4 red lamps.")[0]
    assert mine.check("The dog chased the cat.", "The cat was chased by the dog.")


def test_labels_that_teach_nothing_leave_the_model_alone(tiny):
    a, b, labels = zip(*OWN)
    mine = treesim.load("fast", nli=tiny, jobs=1)
    before = mine.settings
    with pytest.warns(UserWarning, match="has no judge"):
        found = mine.train(a, b, random.Random(0).sample(labels, len(labels)), precision=0.9)
    assert not found.applied and mine.settings == before and "unchanged" in found.message


def test_calibrate_reports_the_recall_that_the_model_then_has(model, command, tmp_path):
    texts = [f"We shipped order {number} today." for number in range(100, 140)]
    same = [(text, text.replace("shipped", "sent"), 1) for text in texts[:30]]
    vetoed = [(text, text.replace(" 1", " 2"), 1) for text in texts[30:]]
    rows = same + vetoed + [(text, text.replace("shipped", "lost"), 0) for text in texts[:20]]
    write_pairs(tmp_path / "labelled.csv", rows)
    printed = command("calibrate", "labelled.csv", "-o", "mine.json", "--precision", "0.6")
    accepted = np.mean(list(map(bool, treesim.load("mine.json").check(*list(zip(*rows[:40]))[:2]))))
    assert f"recall {accepted:.3f}" in printed and accepted == 0.75


def test_a_file_without_usable_labels_is_refused_and_nothing_is_written(command, tmp_path):
    write_pairs(tmp_path / "graded.csv", [("A dog.", "A cat.", 1), ("A dog.", "A hound.", 4.5)])
    write_pairs(tmp_path / "few.csv", OWN[:6])
    assert "graded.csv, line 3: the label is 4.5" in command("train", "graded.csv", "-o", "mine", status=2)
    assert "is an input" in command("calibrate", "few.csv", "-o", "few.csv", status=2)
    assert "Too few labels" in command("train", "few.csv", "-o", "mine", status=1, stream="out")
    assert not Path("mine").exists()
