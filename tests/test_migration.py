"""Models, configs and indexes from before the trained judge open whole, and their files stay as they are."""

import json
import shutil

import pytest

import treesim
from support import ROOT, write_pairs
from treesim.config.presets import load_settings, to_toml
from treesim.errors import InputError

STORED = ROOT / "tests" / "stored"


def notices(caplog):
    return [record.message for record in caplog.records if "trained judge" in record.message]


@pytest.mark.parametrize("name", ["model-v1-tuned.json", "config-v1-tuned.toml"])
def test_what_was_tuned_stays_readable_and_one_notice_names_it(model, name, caplog, tmp_path):
    content, mine = (STORED / name).read_bytes(), treesim.load(STORED / name)
    settings, fast = mine.settings, load_settings("fast")
    assert (settings.judge, settings.same_from, settings.different_below) == ("fast", fast.same_from, 0.4)
    assert (settings.rules_off, settings.swap_penalty, settings.pass_from) == (("date",), 0.35, 0.5)
    assert mine.not_applied["pass_from"] == 0.45 and "grade_bias" not in mine.not_applied
    kept = {key: mine.not_applied[key] for key in ("same_from", "check_bias", "rules_off", "harmless_from")}
    assert kept == {"same_from": 0.41, "check_bias": 1.5, "rules_off": ["tense"], "harmless_from": 2}
    (notice,) = notices(caplog)
    assert all(part in notice for part in ("same_from = 0.41", "check_bias", "tense", "calibrate", "treesim train"))
    assert mine.check("The dog chased the cat.", "The cat was chased by the dog.")
    mine.save(tmp_path / "again.json")
    again = treesim.load(tmp_path / "again.json")
    assert (again.not_applied, again.settings) == (mine.not_applied, mine.tools.pinned_settings())
    assert (STORED / name).read_bytes() == content and len(notices(caplog)) == 1


def test_a_model_with_nothing_of_the_users_own_opens_in_silence_with_a_stricter_threshold(caplog, tmp_path):
    saved = json.loads((STORED / "model-v1-weights.json").read_bytes())
    saved["settings"]["same_from"] = 0.93
    (tmp_path / "m.json").write_text(json.dumps(saved))
    mine = treesim.load(tmp_path / "m.json")
    assert (mine.settings.judge, mine.settings.same_from, mine.not_applied) == ("default", 0.93, {})
    assert mine.settings.lookup_from == 0.93 and not notices(caplog)


def test_a_config_is_old_by_its_version_or_by_what_it_names(tmp_path):
    def loaded(*lines):
        (tmp_path / "m.toml").write_text("\n".join(["extends = 'fast'", "same_from = 0.5", *lines]))
        return treesim.load(tmp_path / "m.toml")

    assert loaded().settings.same_from == loaded("version = 2").settings.same_from == 0.5
    assert loaded("version = 1").not_applied == {"same_from": 0.5}
    assert loaded("rules_off = 'tense, date'").not_applied == {"same_from": 0.5, "rules_off": ["tense"]}
    graded = loaded("grade_bias = 1.5", "pass_from = 0.8", "rules_off = ['aside', 'choice']")
    assert graded.not_applied == {"same_from": 0.5, "grade_bias": 1.5, "rules_off": ["aside"]}
    assert (graded.settings.pass_from, graded.settings.rules_off) == (0.8, ("choice",))
    with pytest.raises(InputError, match="Unknown setting 'check_bias'"):
        loaded("version = 2", "check_bias = 1")
    (tmp_path / "new.toml").write_text(to_toml(load_settings("fast").changed(same_from=0.5)))
    assert (load_settings(tmp_path / "new.toml").same_from, load_settings(tmp_path / "new.toml").judge) == (0.5, "fast")


def test_an_old_index_answers_with_the_judge(model, tmp_path, caplog):
    with treesim.Index(shutil.copytree(STORED / "index-v1", tmp_path / "index")) as index:
        text = index.search("How do I?", k=1)[0].text
        assert index.lookup(f"Hello! {text}").text == text
    assert ["reworded_from = 0.75" in notice for notice in notices(caplog)] == [True]


def test_the_pipeline_takes_a_saved_model_with_its_statistics(model, workspace):
    rows = [("The bank sued the firm.", "The firm paid the bank.", 1), ("It rained.", "The bank closed.", 0)]
    write_pairs(workspace.path / "pairs.csv", rows)
    saved = STORED / "model-v1-tuned.json"
    assert workspace.evaluate(models=str(saved)).count("trained judge") == 1
    a, b, _ = zip(*rows)
    assert workspace.scores()[:, 1] == pytest.approx(treesim.load(saved).score(a, b), abs=1e-4)
    assert workspace.scores()[:, 1] != pytest.approx(treesim.load(saved, statistics="wordfreq").score(a, b), abs=1e-4)
