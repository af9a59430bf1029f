"""Neural models are whole, and of the revision that was asked for."""

import json
import shutil
from pathlib import Path

import pytest

import treesim
from treesim.config import load_settings
from treesim.config.resources import Resource
from treesim.errors import UnavailableError
from treesim.neural.exports import exported
from treesim.neural.hub import fetch_model, local_copy, revision_of

OLD, NEW = "a" * 40, "b" * 40
FILES = ["config.json", "model.safetensors", "tokenizer.json", "1_Pooling/config.json"]


@pytest.fixture
def cached(tmp_path, monkeypatch):
    """Put a snapshot into an empty cache of the hub's, as its main branch."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))

    def put(repository, revision, files=FILES):
        folder = tmp_path / f"models--{repository.replace('/', '--')}"
        for name, content in {"refs/main": revision, **{f"snapshots/{revision}/{n}": "{}" for n in files}}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(content)

    return put


@pytest.mark.parametrize(("kept", "lacking"), [(1, "weights"), (2, "tokenizer"), (3, "pooling")])
def test_a_partial_snapshot_is_refused(kept, lacking, cached):
    cached("sentence-transformers/tiny", OLD, FILES[:kept])
    with pytest.raises(UnavailableError, match=f"lacks its {lacking}"):
        fetch_model("encoder", "sentence-transformers/tiny")


def test_a_short_name_gets_a_prefix_only_if_it_needs_one(cached):
    cached("sentence-transformers/tiny", OLD)
    cached("bert-base-uncased", OLD)
    assert fetch_model("encoder", "tiny").identity.startswith("sentence-transformers/tiny@")
    assert fetch_model("encoder", "bert-base-uncased").identity.startswith("bert-base-uncased@")


def test_a_pinned_revision_wins_and_a_worker_takes_no_other(cached, caplog):
    cached("some/tiny", NEW)
    clients = Resource("encoder", f"some/tiny@{OLD[:12]}", f"/elsewhere/{OLD}")
    assert revision_of(fetch_model("encoder", "some/tiny", OLD)) == NEW and "cannot be had" in caplog.text
    with pytest.raises(UnavailableError, match="A worker has"):
        local_copy(clients)
    cached("some/tiny", OLD)
    cached("some/tiny", NEW)
    assert revision_of(local_copy(clients)) == OLD


def test_a_revision_goes_with_its_encoder_and_is_saved(encoder, tmp_path):
    assert load_settings("default").encoder_revision
    assert not load_settings("default").changed(encoder="another").encoder_revision
    treesim.load("acvt", vectors="contextual").save(tmp_path / "m.json")
    saved = json.loads((tmp_path / "m.json").read_text())["settings"]
    assert (saved["parser"], len(saved["encoder_revision"])) == ("spacy", 40)


def test_an_export_follows_the_files_and_is_checked(encoder, tmp_path):
    shutil.copytree(encoder.location, tmp_path / "copy")
    (tmp_path / "copy" / "tokenizer.json").unlink()
    (tmp_path / "copy" / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n")
    assert Path(exported(encoder), "model.onnx").exists()
    with pytest.raises(UnavailableError, match="tokenizer cannot read"):
        exported(Resource("encoder", encoder.identity, str(tmp_path / "copy")))
