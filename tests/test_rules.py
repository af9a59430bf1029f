"""One way from evidence to a verdict: rules, profiles, and the keys that depend on them."""

import csv
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import treesim
from support import write_pairs
from treesim.config.dataset import Dataset
from treesim.config.presets import load_settings
from treesim.config.profiles import Profile
from treesim.config.rules import CONFLICT, RULES, rules_digest
from treesim.config.stage_versions import STAGE_VERSIONS
from treesim.errors import InputError
from treesim.judge.entailment.classifier import log_odds
from treesim.meaning.comparison import Edit
from treesim.meaning.decide import decide
from treesim.meaning.evidence import SETTLED, Evidence, Finding
from treesim.parsing.reading import Reading
from treesim_tasks.check import Check
from treesim_tasks.grade import Grade
from treesim_tasks.planning.planner import Planner
from treesim_tasks.stage import Site

BOUNDED = "Guests must be at least 18.", "Guests must be over 18."


@given(st.sampled_from(RULES), st.floats(-30, 30), st.floats(0.001, 1))
def test_a_finding_is_never_the_same_whatever_the_threshold(rule, odds, threshold):
    evidence = Evidence({SETTLED: odds}, [Finding(rule, Edit())])
    label = decide(evidence, Profile({}, 0, threshold, 0)).label
    assert label == ("different" if rule.strength == CONFLICT else "unsure")


def test_an_exact_check_holds_under_a_low_threshold_until_its_rule_is_off(model):
    assert treesim.load("fast", same_from=0.001, different_below=0).check(*BOUNDED).label == "different"
    assert treesim.load("fast", same_from=0.001, rules_off=["inclusive-bound"]).check(*BOUNDED).label == "same"
    assert load_settings("default").changed(rules_off="unit, date").rules_off == ("date", "unit")
    with pytest.raises(InputError, match="Did you mean 'date'"):
        treesim.load(rules_off=["dates"])


def test_each_text_is_read_once_for_a_verdict_and_its_reasons(model, monkeypatch):
    read, real = Counter(), Reading.quantities.func
    model.check("A.", "B.")
    monkeypatch.setattr(Reading.quantities, "func", lambda reading: read.update([reading.text]) or real(reading))
    assert model.check("Pay 5 euros now.", "Pay 6 euros soon.").differences
    assert read == {"Pay 5 euros now.": 1, "Pay 6 euros soon.": 1}


def test_with_two_labels_contradiction_never_rises_with_entailment():
    odds = log_odds(np.column_stack([np.linspace(-9, 9, 19), np.zeros(19)]), 0, None)
    assert (np.diff(odds[:, 1]) <= 0).all() and odds[:, 1].max() <= 0


def test_keys_follow_the_rules_and_the_entailment_stage(model, tmp_path, monkeypatch):
    site = Site(str(tmp_path))

    def keys(**changes):
        Check.clear_instance_cache()
        recipes = (Planner(site).recipe(model.settings.changed(**changes), job) for job in ("check", "grade"))
        return [stage(site=site, dataset=Dataset("lee"), recipe=r).key for stage, r in zip((Check, Grade), recipes)]

    seen = [keys(), keys(rules_off=["date"])]
    monkeypatch.setitem(STAGE_VERSIONS, "Entail", 99)
    seen.append(keys())
    monkeypatch.setattr("treesim.config.rules.RULES", RULES[1:])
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
    assert table["inclusive-bound"]["precision"] == "1.000"
    verdicts = treesim.load(workspace.path / "lax.toml").check(*list(zip(*rows))[:2])
    assert workspace.results["check: lax", "pairs.csv", "yes_rate"] == np.mean(list(map(bool, verdicts))) == 0.25


def test_the_digest_follows_every_module_but_those_that_only_show(tmp_path, monkeypatch):
    monkeypatch.setattr(treesim, "__file__", str(tmp_path / "__init__.py"))

    def digest_with(name):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("LIMIT = 1")
        return rules_digest.__wrapped__()

    digests = list(map(digest_with, ["meaning/verify/exact.py", "datasets/transcripts.py", "config/judges.py"]))
    assert len(set(digests)) == 3
    assert digest_with("cli/verify.py") == digests[-1]
