"""One way from evidence to a verdict: rules, profiles, and the keys that depend on them."""

import csv
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import treesim
from support import ROOT, write_pairs
from treesim.config import load_settings
from treesim.config.dataset import Dataset
from treesim.config.versions import STAGE_VERSIONS
from treesim.errors import InputError, UnreliableScoreWarning
from treesim.meaning.classifier import log_odds
from treesim.meaning.comparison import Edit
from treesim.meaning.decide import decide
from treesim.meaning.evidence import SETTLED, Evidence, Finding
from treesim.meaning.models import fetch_cross_encoder, require_verdicts
from treesim.parsing.reading import Reading
from treesim.profiles import DEFAULT_NLI, Profile
from treesim.rule_table import CONFLICT, RULES, rules_digest
from treesim_tasks.check import Check
from treesim_tasks.grade import Grade
from treesim_tasks.planning.planner import Planner
from treesim_tasks.stage import Site

BOUNDED = "The fee is $50.", "The fee is up to $50."


@given(st.sampled_from(RULES), st.floats(-30, 30), st.floats(0.001, 1))
def test_a_finding_is_never_the_same_whatever_the_threshold(rule, odds, threshold):
    evidence = Evidence({SETTLED: odds}, [Finding(rule, Edit())])
    label = decide(evidence, Profile({}, 0, threshold, 0)).label
    assert label == ("different" if rule.strength == CONFLICT else "unsure")


def test_a_doubt_holds_under_a_low_threshold_until_its_rule_is_off(model):
    assert treesim.load(same_from=0.01, different_below=0).check(*BOUNDED).label == "unsure"
    names = [rule.name for rule in RULES]
    assert treesim.load(same_from=0.01, rules_off=names).check(*BOUNDED).label == "same"
    assert load_settings("default").changed(rules_off="date, bound").rules_off == ("bound", "date")
    with pytest.raises(InputError, match="Did you mean 'bound'"):
        treesim.load(rules_off=["bounds"])


def test_each_text_is_read_once_for_a_verdict_and_its_reasons(model, monkeypatch):
    read, real = Counter(), Reading.quantities.func
    model.check("A.", "B.")
    monkeypatch.setattr(Reading.quantities, "func", lambda reading: read.update([reading.text]) or real(reading))
    assert model.check("Pay 5 euros now.", "Pay 6 euros soon.").differences
    assert read == {"Pay 5 euros now.": 1, "Pay 6 euros soon.": 1}


def test_another_entailment_model_gets_no_borrowed_weights(model, tmp_path):
    default = load_settings("default")
    other = default.changed(same_from=0.9).changed(nli="some/other-model")
    assert (other.check_shared, other.check_entailment, other.same_from, other.nli_revision) == (0, 1, 0.9, "")
    assert "Tune --model default --nli some/other-model --check" in require_verdicts(other, "check")
    assert other.changed(nli=DEFAULT_NLI) == default.changed(same_from=0.9)

    for file in (copy := Path(fetch_cross_encoder(default, "nli").location)).iterdir():
        (tmp_path / file.name).symlink_to(copy / file.name)
    assert default.changed(nli=tmp_path).profile("check") == default.profile("check")
    with pytest.warns(UnreliableScoreWarning, match="No weights were fitted"):
        treesim.load(**{name: getattr(other, name) for name in other.in_effect("Check")}).check("A.", "B.")


def test_a_saved_model_keeps_its_weights_with_another_entailment_model(tmp_path):
    saved = json.loads((ROOT / "tests" / "stored" / "model-v1-weights.json").read_bytes())
    saved["settings"]["nli"] = "some/other-model"
    (tmp_path / "m.json").write_text(json.dumps(saved))
    settings = treesim.load(tmp_path / "m.json").settings
    assert {name: getattr(settings, name) for name in saved["settings"]} == saved["settings"]
    weights = settings.profile("check").weights
    assert all(weight == 0 for name, weight in weights.items() if f"check_{name}" not in saved["settings"])
    assert (
        treesim.load(ROOT / "tests" / "stored" / "model-v1-weights.json").settings.profile("check").weights == weights
    )


def test_with_two_labels_contradiction_never_rises_with_entailment():
    odds = log_odds(np.column_stack([np.linspace(-9, 9, 19), np.zeros(19)]), 0, None)
    assert (np.diff(odds[:, 1]) <= 0).all() and odds[:, 1].max() <= 0


def test_keys_follow_the_rules_and_the_entailment_stage(model, tmp_path, monkeypatch):
    site = Site(str(tmp_path))

    def keys(**changes):
        Check.clear_instance_cache()
        recipe = Planner(site).recipe(model.settings.changed(**changes), "grade")
        return np.array([stage(site=site, dataset=Dataset("lee"), recipe=recipe).key for stage in (Check, Grade)])

    seen = [keys(), keys(rules_off=["date"])]
    monkeypatch.setitem(STAGE_VERSIONS, "Entail", 99)
    seen.append(keys())
    monkeypatch.setattr("treesim.rule_table.RULES", RULES[1:])
    rules_digest.cache_clear()
    seen.append(keys())
    rules_digest.cache_clear()
    assert len(set(np.concatenate(seen))) == 8


def test_the_report_measures_each_rule_on_the_labels_that_the_api_gives(model, workspace):
    rows = [(*BOUNDED, 0), ("It costs $5.", "It costs $6.", 0), ("It costs $7.", "It costs $8.", 1), ("Hi.", "Hi.", 1)]
    write_pairs(workspace.path / "pairs.csv", rows)
    (workspace.path / "lax.toml").write_text("extends = 'fast'\nsame_from = 0.2")
    workspace.evaluate("--check", models="lax.toml")
    with next(workspace.latest.glob("tables/*rules-of*")).open() as file:
        table = {row["rule"]: row for row in csv.DictReader(file)}
    assert (table["quantity"]["fired"], table["quantity"]["precision"], table["date"]["fired"]) == ("2", "0.500", "0")
    assert table["bound"]["precision"] == "1.000"
    verdicts = treesim.load(workspace.path / "lax.toml").check(*list(zip(*rows))[:2])
    assert workspace.results["check: lax", "pairs.csv", "yes_rate"] == np.mean(list(map(bool, verdicts))) == 0.25
