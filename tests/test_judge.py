"""A judge in use: its graph, long texts, its card, and a model that has none."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import treesim
from support import ROOT
from treesim.config.judges import judge_folder, read_card
from treesim.config.presets import load_settings
from treesim.config.profiles import DEFAULT_NLI
from treesim.config.settings import SHIPPED_JUDGES
from treesim.errors import InputError, UnavailableError, UnreliableScoreWarning
from treesim.jobs.check import serves
from treesim.judge.networks import fetch_judge
from treesim.judge.parts import parts_of
from treesim.languages.english import ENGLISH
from treesim.neural.adapter import TASKS, adapter_of
from treesim.neural.network import load_network
from treesim.training import recipes

STORED = ROOT / "tests" / "stored" / "trained-v1"


@pytest.mark.parametrize("name", SHIPPED_JUDGES)
def test_a_shipped_judge_is_small_and_has_the_card_of_its_recipe(name):
    card, recipe = read_card(name), recipes.recipe(name)
    assert sum(file.stat().st_size for file in judge_folder(name).iterdir()) <= 5e6
    assert (card.base, card.revision, card.int8) == (recipe["base"], recipe["revision"], True)
    assert {source.name for source in card.data} == {
        source for each in recipes.rounds(name) for source, count in each["mix"].items() if count
    }
    assert all(source.credit and source.licence for source in card.data)
    assert card.joins.keys() == set(TASKS) and load_settings(name).judge == name


def test_the_graph_with_its_adapter_merged_is_the_network_that_was_trained(model):
    from treesim.neural.torch_judge import TorchJudge

    judge = fetch_judge(load_settings(STORED))
    ours, theirs = load_network(judge), TorchJudge.of(judge.location, adapter_of(judge))
    generator = np.random.default_rng(0)
    for shape in ((1, 3), (3, 17), (1, 300)):
        inputs = generator.integers(1000, 20000, shape), generator.integers(0, 12, shape)
        for found, expected in zip(ours.run(*inputs), theirs.run(*inputs), strict=True):
            np.testing.assert_allclose(found, expected, atol=2e-3)


def test_a_stored_judge_gives_the_verdicts_that_it_gave(model):
    pairs = json.loads((STORED / "verdicts.json").read_bytes())
    verdicts = treesim.load(STORED).check([a for a, _, _ in pairs], [b for _, b, _ in pairs])
    assert [v.probability for v in verdicts] == pytest.approx([probability for *_, probability in pairs], abs=0.005)


SENTENCES = st.lists(
    st.sampled_from(
        "Pay now.|Go home, and wait.|It is so.|Word word word word word word word word word end.".split("|")
    )
)


@given(SENTENCES.filter(bool), SENTENCES.filter(bool), st.integers(12, 40))
def test_the_parts_of_a_long_pair_fit_the_window_and_keep_every_new_word(a, b, window):
    def length(*texts):
        return sum(len(text.split()) for text in texts)

    pair = " ".join(a), " ".join([*b[::2], "Zebra here.", *b[1::2]])
    parts = parts_of(pair, ENGLISH, length, window, is_whole=False)
    assert all(all(part) and length(*part) <= window for part in parts)
    assert any("Z" in second for _, second in parts)


@pytest.mark.parametrize("edit", ["added", "dropped", "exchanged"])
def test_whole_sentences_count_in_a_long_text(model, edit):
    steps = [f"Step {number} is to wait for the lamp." for number in range(30)]
    cut, drain = "Then switch off the power.", "Then open the casing."
    before, after = {
        "added": ([cut], [cut, drain]),
        "dropped": ([cut, drain], [drain]),
        "exchanged": ([cut, drain], [drain, cut]),
    }[edit]
    pair = " ".join(steps + before), " ".join(steps + after)
    ((x, y),) = parts_of(pair, ENGLISH, lambda *texts: sum(map(len, texts)) // 4, 512, is_whole=False)
    assert x != y and max(len(x), len(y)) < 100
    assert edit == "exchanged" or not model.check(*pair)


def test_background_in_a_query_is_harmless_and_a_narrower_condition_is_not(model):
    stored = ["How do I reset my password?"] * 2 + ["Where is order 17?"]
    queries = [
        "hi, got a new laptop yesterday and cant get in. how do i reset my pasword",
        "How do I reset my password without access to my email?",
        "Where is order 71?",
    ]
    assert list(map(bool, serves(model.tools, stored, queries))) == [True, False, False]


def test_another_entailment_model_is_judged_by_its_own_odds_and_the_exact_checks(model, tmp_path):
    default = load_settings("default")
    other = default.changed(same_from=0.9).changed(nli="some/other-model")
    assert (other.judge, other.same_from, other.nli_revision) == ("none", 0.9, "")
    assert other.changed(nli=DEFAULT_NLI) == default.changed(same_from=0.9, judge="fast")
    with pytest.warns(UnreliableScoreWarning, match="has no judge.*pipeline Train"):
        verdicts = treesim.load("fast", judge="none").check(
            ["He bought a car.", "He bought a red car.", "Take 5 mg."],
            ["He purchased a car.", "He bought a car.", "Take 5 g."],
        )
    assert [(v.label, v.relation) for v in verdicts] == [
        ("same", "equivalent"),
        ("different", "omits"),
        ("different", "contradicts"),
    ]
    assert verdicts[1].differences[0].message == "red was left out"


def test_a_copy_of_a_judges_base_in_a_folder_serves_as_that_base(model, tmp_path):
    for file in Path(fetch_judge(load_settings("fast")).location).iterdir():
        (tmp_path / file.name).symlink_to(file)
    judge = fetch_judge(load_settings("default").changed(nli=tmp_path))
    assert (judge.adapter, judge.location) == ("fast", str(tmp_path))


def test_a_judge_that_is_misnamed_damaged_or_replaced_is_refused(model, tmp_path):
    with pytest.raises(InputError, match="Did you mean 'fast'"):
        treesim.load("fast", judge="fsat").check("A.", "B.")
    folder = shutil.copytree(STORED, tmp_path / "mine")
    judge = fetch_judge(load_settings(folder))
    (folder / "adapter.safetensors").write_bytes(b"half")
    with pytest.raises(UnavailableError, match="is not the adapter that this run began with"):
        adapter_of(judge)
    with pytest.raises(UnavailableError, match="safetensors is damaged"):
        treesim.load(folder).check("A dog.", "A cat.")
    (folder / "judge.json").write_text('{"format_version": 1, "base": "x", "joins": {"same": {"weights": {"y": 1}}}}')
    with pytest.raises(InputError, match="json is not a judge's card"):
        treesim.load(folder).check("A dog.", "A cat.")
