"""Verdicts, their reasons, `careful`, and calibration."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treesim
from support import cases, rendered, sentence_pairs, write_pairs
from treesim.config.judges import card_of
from treesim.errors import InputError, UnavailableError
from treesim.evaluation.calibration import calibrate
from treesim.evaluation.tuning import Labelled
from treesim.evaluation.verdicts import calibration_error
from treesim.evaluation.weight_fitting import fit_weights
from treesim.judge.entailment.windows import passages
from treesim.judge.networks import fetch_cross_encoder, label_places
from treesim.languages.english import ENGLISH
from treesim.neural.network import load_network


def test_rewordings_are_the_same_and_changes_are_not(model):
    triples = cases("triples")
    same, changed = (
        model.check([t["text"] for t in triples], [t[key] for t in triples]) for key in ("same", "different")
    )
    assert sum(map(bool, same)) >= 35 and sum(map(bool, changed)) <= 1


@pytest.mark.parametrize(
    ("a", "b", "label", "marked"),
    [
        ("Reduce the dose by 5 mg.", "Reduce the dose to 5 mg.", "different", "to 5 mg"),
        ("Children under 12 travel free.", "Children 12 and under travel free.", "different", "12 and under"),
        ("Delivery is by 1 May.", "Delivery is on 1 May.", "different", "on 1 May"),
        ("Pay before 1 May.", "Pay on or before 1 May.", "different", "on or before 1 May"),
        ("The fee is $50.", "The fee is up to $50.", "different", "up"),
        ("It rose from 5 to 9, by 4.", "It rose by 4, from 5 to 9.", "same", ""),
        ("It rose by 5 to 5 points.", "It went up by 5 to 5 points.", "same", ""),
        ("Send at most 5 files.", "Send up to 5 files.", "same", ""),
    ],
)
def test_one_value_in_two_senses_is_not_the_same(model, a, b, label, marked):
    for verdict in model.check([a, b], [b, a]):
        assert bool(verdict) == (label == "same")
    assert not marked or marked in model.check(a, b).differences[0].b


def test_a_change_that_the_models_cannot_read_is_never_the_same(model):
    for a, b, changed in [
        ("I love it 👍", "I love it 👎", "👎"),
        ("The shop is open.", "The shop is 暂停 open.", "暂停"),
    ]:
        verdict = model.check(a, b)
        assert not verdict and changed in verdict.differences[0].b
    assert model.check("The invoice was paid by 王小明 this morning 👍", "王小明 paid the invoice this morning 👍🏽")


@pytest.mark.parametrize(
    ("a", "b", "relation", "kind", "message"),
    [
        (
            "Cancel my order before it ships.",
            "Cancel my order after it ships.",
            "contradicts",
            "opposite",
            "before became after",
        ),
        ("The tenant shall pay the fee.", "The tenant may pay the fee.", "other", "modality", "shall became may"),
        ("We  **DO** sell it.", "We DON’T sell it.", "contradicts", "negation", "DON’T was added"),
        (
            "Pay within 30 days.",
            "Pay within 30 months.",
            "contradicts",
            "quantity",
            "within 30 days became within 30 months",
        ),
        ("It ends on 2024-03-05.", "It ends on 3 May 2024.", "contradicts", "date", "2024-03-05 became 3 May 2024"),
        ("She moved to Lisbon.", "She moved to Porto.", "other", "name", "Lisbon became Porto"),
        ("The dog chased the cat.", "The cat chased the dog.", "contradicts", "role", "dog and cat changed places"),
        ("All guests left.", "Some guests left.", "other", "quantifier", "All became Some"),
        ("He bought a car.", "He bought a stolen car.", "adds", "added", "stolen was added"),
        ("He bought a stolen car.", "He bought a car.", "omits", "omitted", "stolen was left out"),
        ("The dog chased the cat.", "Stocks fell sharply in Tokyo.", "other", "other", "the texts are unrelated"),
    ],
)
def test_a_difference_has_its_kind_words_and_place(model, a, b, relation, kind, message):
    verdict = model.check(a, b)
    first = verdict.differences[0]
    assert (bool(verdict), verdict.relation, first.kind, first.message) == (False, relation, kind, message)
    assert [text[slice(*span)] if span else "" for text, span in ((a, first.span_a), (b, first.span_b))] == [
        first.a,
        first.b,
    ]


def test_harmless_rewording_is_not_listed(model):
    verdict = model.check("The large firm purchased 3 lorries.", "The big firm bought 4 lorries.")
    assert [difference.message for difference in verdict.differences] == ["3 lorries became 4 lorries"]
    assert model.check("It takes 90 minutes.", "It takes an hour and a half.").to_dict()["differences"] == []


WORDS = "the dog cat chased was by and not 3 two km Paris must may in , . ? 😀 <b>".split()
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join)


@settings(max_examples=25)
@given(TEXTS, TEXTS)
def test_verdicts_and_careful_are_symmetric_and_bounded(model, a, b):
    forward, backward, same = model.check([a, b, a], [b, a, a])
    assert 0 <= forward.probability == pytest.approx(backward.probability) and same.probability == 1
    assert forward or forward.differences
    scores = treesim.load("careful").score([a, b, a], [b, a, a])
    assert 0 <= scores[0] == pytest.approx(scores[1]) and scores[0] <= model.score(a, b)[0] <= scores[2] == 1


def test_entailment_does_not_depend_on_the_batch(model):
    a, b, _ = zip(*sentence_pairs(24, seed=9))
    alone, together = (treesim.load("careful", cache=False).score(a[:size], b[:size])[0] for size in (1, 24))
    assert alone == pytest.approx(together, abs=1e-6)


def test_nli_is_the_published_model(model):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder, a, b = fetch_cross_encoder(model.settings, "nli").location, "A man plays 2 guitars.", "Someone makes music."
    inputs = AutoTokenizer.from_pretrained(folder)([a, b], [b, a], return_tensors="pt")
    entails = AutoModelForSequenceClassification.from_pretrained(folder)(**inputs).logits.softmax(1)[:, 1]
    assert treesim.load("nli").score(a, b)[0] == pytest.approx(torch.logit(entails).mean().sigmoid().item(), abs=1e-4)


def test_another_models_labels_are_read_from_its_config(model, tmp_path):
    judge = fetch_cross_encoder(model.settings, "nli")
    elsewhere = type(judge)(judge.kind, "other", str(tmp_path))
    (tmp_path / "config.json").write_text('{"id2label": {"0": "ENTAILMENT", "1": "NEUTRAL", "2": "CONTRADICTION"}}')
    assert (label_places(judge), label_places(elsewhere)) == ((1, 0), (0, 2))
    (tmp_path / "config.json").write_text('{"id2label": {"0": "LABEL_0"}}')
    with pytest.raises(InputError, match="needs a label `entailment`"):
        label_places(elsewhere)


@pytest.mark.full
def test_the_cross_encoder_is_the_published_model(monkeypatch):
    from sentence_transformers import CrossEncoder

    monkeypatch.delenv("TREESIM_OFFLINE")
    ours, a, b = treesim.load("cross-encoder"), "A man plays the guitar.", "Someone makes music."
    theirs = CrossEncoder(fetch_cross_encoder(ours.settings, "cross_encoder").location).predict([(a, b), (b, a)])
    assert min(theirs) - 1e-4 <= ours.score(a, b)[0] <= max(theirs) + 1e-4


def test_a_long_text_is_never_cut(model):
    opening = " ".join(a for a, _, _ in sentence_pairs(70))
    verdict = model.check(f"{opening} The door was open.", f"{opening} The door was shut.")
    assert (verdict.label, verdict.differences[0].message) == ("different", "open became shut")
    encode = load_network(fetch_cross_encoder(model.settings, "nli")).tokenizer.encode
    pieces = list(passages("a " * 900, "b " * 899 + "zebra", ENGLISH, encode, 512, False))
    assert max(map(len, pieces)) <= 512 and encode("zebra").ids[1] in pieces[-1].ids


def test_without_the_model_there_is_no_verdict(command):
    with pytest.raises(UnavailableError, match=r"Cannot get the nli model .*TREESIM_OFFLINE.*set `nli` to a folder"):
        treesim.load("fast", nli="nobody/nothing").check("A dog.", "A dog.")
    assert "Nothing weaker" in command("check", "a", "b", "--set", "nli=nobody/nothing", status=2)
    assert "need the aligned scorer" in command("check", "a", "b", "--model", "acvt", status=2)


def test_the_command_exits_as_diff_does(model, command, tmp_path):
    assert command("check", "The dog chased the cat.", "The cat was chased by the dog.").startswith("same")
    texts = ("<i>Open</i> the <script>x</script> door.", "<i>Close</i> the <script>x</script> door.")
    printed = json.loads(command("check", *texts, "--json", "--html", "v.html", status=1, stream="out"))
    assert (printed["label"], printed["differences"][0]["span_a"]) == ("different", [3, 7])
    page = rendered(tmp_path / "v.html", tmp_path / "profile")
    assert (
        "&lt;i&gt;<mark>Open</mark>" in page
        and "<script" not in page
        and page.index("Open became Close") < page.index("<svg")
    )
    write_pairs(Path("p.csv"), [("It is on.", "It is on.", 1), ("It is on.", "It is off.", 0)])
    assert "1 same, 1 different" in command("check", "--file", "p.csv", "-o", "out.csv", status=1)
    assert Path("out.csv").read_text().splitlines()[2].endswith(",contradicts,on became off")
    assert "Give two texts" in command("check", "alone", status=2)


def test_calibration_keeps_its_promise_on_new_pairs():
    generator = np.random.default_rng(0)
    chance = generator.random(6000)
    truth = (generator.random(6000) < chance**0.5).astype(float)
    found = calibrate(chance[:1000], truth[:1000], 0.9)
    assert (
        found.precision_interval[0]
        < truth[1000:][chance[1000:] >= found.threshold].mean()
        < found.precision_interval[1]
    )
    assert found.precision > 0.88 and found.recall_interval[0] < found.recall < found.recall_interval[1]
    assert "Too few labels" in calibrate(chance[:20], truth[:20], 0.9).message
    assert "cannot be had" in calibrate(1 - chance, truth, 0.9).message
    assert calibration_error(chance**0.5, truth) < 0.03 < calibration_error(chance, truth)


def test_calibrated_thresholds_are_saved(model, tmp_path):
    calibrated, triples = treesim.load(), cases("triples")
    a, b = [t["text"] for t in triples] * 2, [t[key] for key in ("same", "different") for t in triples]
    with pytest.warns(UserWarning, match="Too few labels"):
        assert not calibrated.calibrate(a[:5], b[:5], [True] * 5).applied
    found = calibrated.calibrate(a, b, ["same"] * 40 + ["different"] * 40, precision=0.9)
    calibrated.save(tmp_path / "m.json")
    assert treesim.load(tmp_path / "m.json").settings.same_from == found.threshold != model.settings.same_from


def test_a_fit_never_counts_similarity_against_a_pair():
    generator = np.random.default_rng(0)
    truth = generator.integers(2, size=800).astype(float)
    parts = {"helps": truth + generator.normal(size=800), "misleads": generator.normal(size=800) - truth}
    weights, _ = fit_weights([Labelled(parts, truth, "roc_auc", 1)], list(parts))
    assert weights["misleads"] == 0 and weights["helps"] == pytest.approx(1, abs=0.25)


def test_the_judge_is_a_stage_and_coefficients_run_no_model(model, workspace, tmp_path):
    triples = cases("triples")[:12]
    write_pairs(
        workspace.path / "pairs.csv",
        [(t["text"], t[k], int(k == "same")) for t in triples for k in ("same", "different")],
    )
    workspace.evaluate("--check", models="default,careful")
    assert Counter(workspace.run["executed"])["Judge"] == 1 and workspace.run["judged"] == 48 + 24
    assert (
        workspace.results["check", "pairs.csv", "roc_auc"] > 0.95 > workspace.results["default", "pairs.csv", "roc_auc"]
    )
    texts = triples[0]["text"], triples[0]["same"]
    assert workspace.scores()[0, 1:] == pytest.approx(
        [treesim.load("careful").score(*texts)[0], model.check(*texts).probability], abs=1e-4
    )
    page = (workspace.latest / "report.html").read_text()
    assert (
        all(f"pairs.csv: {chart}" in page for chart in ("ROC", "precision", "calibration"))
        and "Gold against" not in page
    )
    (workspace.path / "mine.toml").write_text("extends = 'careful'\nentailment = 0.5\nsame_from = 0.9")
    workspace.evaluate("--check", models="mine.toml")
    assert set(workspace.run["executed"]) == {"Score", "Check", "Evaluate", "Report"}
    workspace.luigi("Tune", "--model", "default", "--check", "--datasets", "pairs.csv", "--out", "tuned.toml")
    tuned = treesim.load(workspace.path / "tuned.toml").settings
    assert "Judge" not in workspace.run["executed"] and tuned.judge == str(workspace.path / "tuned.judge")
    assert card_of(tuned).joins["same"] != card_of(model.settings).joins["same"]
    workspace.evaluate("--check", models="tuned.toml")
    assert not {"Judge", "Train"} & set(workspace.run["executed"]) and "Check" in workspace.run["executed"]
