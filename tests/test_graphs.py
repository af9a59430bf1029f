"""Our own graphs give what the reference implementations do, and need no torch."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer

import treesim
from treesim.config.resources import Resource
from treesim.errors import UnavailableError
from treesim.judge.networks import fetch_cross_encoder
from treesim.neural.graphs.preparation import has_own_graph
from treesim.neural.network import load_network
from treesim.neural.pieces import PieceTokenizer

ONLY_IN_THE_WHOLE = ("torch", "transformers", "sentence_transformers", "stanza", "gensim", "luigi", "pandas", "scipy")


def batches(window):
    generator = np.random.default_rng(0)
    return [generator.integers(1000, 20000, shape) for shape in ((1, 3), (3, 17), (1, window))]


def test_the_encoder_is_that_of_sentence_transformers(encoder):
    from treesim.neural.torch_encoder import TorchEncoder

    ours, theirs = load_network(encoder), TorchEncoder(encoder.location, "cpu")
    assert has_own_graph(encoder) and ours.window == theirs.model.max_seq_length
    for ids in batches(ours.window):
        for found, expected in zip(ours.run(ids), theirs.run(ids), strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_classifier_is_that_of_transformers(model):
    from treesim.neural.torch_classifier import TorchClassifier

    judge = fetch_cross_encoder(model.settings, "nli")
    ours, theirs = load_network(judge), TorchClassifier(judge.location, "cpu")
    assert has_own_graph(judge)
    for ids in batches(ours.window):
        np.testing.assert_allclose(ours.run(ids, 0 * ids)[0], theirs.run(ids, 0 * ids)[0], atol=1e-4)


def test_in_integers_the_logits_stay_near_and_do_not_depend_on_the_batch(model):
    exact, rounded = (load_network(fetch_cross_encoder(model.settings.changed(int8=on), "nli")) for on in (False, True))
    rounded = rounded.run
    ids = np.array(
        [exact.tokenizer.encode("The shop is open.", f"The shop is {word}.").ids for word in ("shut", "big")]
    )
    np.testing.assert_allclose(rounded(ids)[0], exact.run(ids)[0], atol=0.75)
    np.testing.assert_allclose(rounded(ids)[0][:1], rounded(ids[:1])[0], atol=1e-4)


def test_int8_and_exact_results_are_cached_apart(model):
    pair = "The shop opens at nine.", "At nine the store is opened."
    exact, rounded = (treesim.load("nli", int8=on, cache=True).score(*pair)[0] for on in (False, True))
    assert 0 < abs(rounded - exact) < 0.1
    assert treesim.load("multilingual").settings.int8 and not treesim.load("multilingual", int8=False).settings.int8


@pytest.fixture(scope="module")
def both_tokenizers(model):
    judge = fetch_cross_encoder(model.settings, "nli")
    return load_network(judge).tokenizer, Tokenizer.from_file(f"{judge.location}/tokenizer.json")


ODD_WORDS = ["[SEP]", " [MASK]", "unbelievably", " ", "三天", "🙂🙂", "1000000"]
ODD_TEXTS = st.lists(st.text() | st.sampled_from(ODD_WORDS))


@given(a=ODD_TEXTS.map("".join), b=ODD_TEXTS.map("".join))
@example(a="0.3333333333,", b="1111111111111111")  # whose cuts tie
def test_words_are_cut_into_the_pieces_of_the_models_own_tokenizer(both_tokenizers, a, b):
    ours, theirs = (tokenizer.encode(a, b) for tokenizer in both_tokenizers)
    assert isinstance(both_tokenizers[0], PieceTokenizer)
    assert (ours.ids, ours.type_ids) == (theirs.ids, theirs.type_ids)


def test_another_layout_is_left_to_the_export(encoder, tmp_path):
    for file in Path(encoder.location).iterdir():
        (tmp_path / file.name).symlink_to(file)
    config = json.loads((tmp_path / "config.json").read_bytes())
    (tmp_path / "config.json").unlink()
    (tmp_path / "config.json").write_text(json.dumps(config | {"hidden_act": "relu"}))
    assert not has_own_graph(Resource("encoder", "other", str(tmp_path)))


def test_a_device_that_cannot_run_is_named(model, monkeypatch):
    monkeypatch.setenv("TREESIM_DEVICE", "cuda:99")
    with pytest.raises(UnavailableError, match=r"TREESIM_DEVICE=cuda:99 cannot be used .*set it to onnx"):
        treesim.load(cache=False).score("A dog.", "A cat.")
    monkeypatch.setenv("TREESIM_DEVICE", "onnx")
    assert not load_network(fetch_cross_encoder(model.settings, "nli")).uses_torch


def test_without_the_heavy_packages_models_are_prepared_and_what_needs_one_says_so(model, tmp_path):
    script = f"""
import sys
sys.modules.update(dict.fromkeys({ONLY_IN_THE_WHOLE}))
from treesim_tasks.cli import main
for command in (["download"], ["check", "It is on.", "It is off."], ["clean", "--cache"], ["status"],
                ["compare", "a", "b", "--parser", "stanza"]):
    print("status", main(command))
"""
    env = {**os.environ, "TREESIM_CACHE": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", script], env=env, cwd=tmp_path, capture_output=True, text=True)
    assert [line[-1] for line in run.stdout.splitlines() if line.startswith("status")] == list("01011"), run.stderr
    assert f"probability {model.check('It is on.', 'It is off.').probability:.2f}" in run.stdout
    assert len(list(tmp_path.glob("encoders/*/model.onnx"))) == 2  # the encoder and the judge
    assert "pip install luigi" in run.stderr and "pip install stanza" in run.stderr
