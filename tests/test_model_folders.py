"""What a model's folder says about itself is honoured, or the model is refused."""

import json
from pathlib import Path

import numpy as np
import pytest
from tokenizers import Tokenizer

from treesim.config.presets import load_settings
from treesim.config.resources import Resource
from treesim.errors import InputError
from treesim.judge.networks import fetch_judge, label_places
from treesim.neural.graphs.checkpoint import Checkpoint
from treesim.neural.graphs.normalising import write_tokenizer
from treesim.neural.graphs.preparation import has_own_graph
from treesim.neural.hub import fetch_model
from treesim.neural.network import load_network

TEXT = "The Café is Open"
POOLING, TOKENIZER, MODULE = "1_Pooling/config.json", "tokenizer_config.json", "sentence_bert_config.json"


def changed_copy(model, folder, changes):
    """It links to the files that stay."""
    for file in filter(Path.is_file, Path(model.location).rglob("*")):
        name = str(file.relative_to(model.location))
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name in changes:
            (folder / name).write_text(json.dumps(json.loads(file.read_bytes()) | changes[name]))
        else:
            (folder / name).symlink_to(file)
    return folder


@pytest.mark.parametrize(
    "changes",
    [
        {POOLING: {"pooling_mode": "cls"}, "config_sentence_transformers.json": {"truncate_dim": 32}},
        {POOLING: {"pooling_mode": ["mean"]}, TOKENIZER: {"do_lower_case": False, "strip_accents": True}},
        {TOKENIZER: {"strip_accents": False}},
        {TOKENIZER: {"do_lower_case": False}, MODULE: {"do_lower_case": True}},
    ],
)
def test_an_encoder_gives_the_vector_of_sentence_transformers(encoder, changes, tmp_path):
    from treesim.neural.torch_encoder import TorchEncoder

    changed = fetch_model("encoder", str(changed_copy(encoder, tmp_path, changes)))
    ours, under_torch = load_network(changed), TorchEncoder(changed.location, "cpu")
    ids, expected = np.array([ours.tokenizer.encode(TEXT).ids]), under_torch.model.encode([TEXT])
    assert has_own_graph(changed)
    np.testing.assert_allclose(ours.run(ids)[1], expected, atol=1e-4)
    np.testing.assert_allclose(under_torch.run(ids)[1], expected, atol=1e-4)


@pytest.mark.parametrize("mode", ["max", ["cls", "mean"]])
def test_other_pooling_is_left_to_sentence_transformers(encoder, mode, tmp_path):
    changed_copy(encoder, tmp_path, {POOLING: {"pooling_mode": mode}})
    assert not has_own_graph(Resource("encoder", "changed", str(tmp_path)))


def test_a_classifier_that_wants_lower_case_gets_it(model, tmp_path):
    judge = fetch_judge(load_settings("default"), "nli")
    folder = changed_copy(judge, tmp_path / "model", {TOKENIZER: {"do_lower_case": True}})
    write_tokenizer(Checkpoint(folder), tmp_path)
    ours, cased = (Tokenizer.from_file(str(place / "tokenizer.json")) for place in (tmp_path, folder))
    assert ours.encode(TEXT).ids == cased.encode(TEXT.lower()).ids != cased.encode(TEXT).ids


@pytest.mark.parametrize("kind", ["nli model", "cross_encoder model"])
def test_several_unnamed_labels_are_refused(kind, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"id2label": {n: f"LABEL_{n}" for n in range(3)}}))
    with pytest.raises(InputError, match="has LABEL_0, LABEL_1, LABEL_2"):
        label_places(Resource(kind, "mine", str(tmp_path)))


def test_the_one_label_of_a_cross_encoder_needs_no_name(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"id2label": {0: "LABEL_0"}}))
    assert label_places(Resource("cross_encoder model", "mine", str(tmp_path))) == (0, None)
