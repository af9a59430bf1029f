"""Neural models are whole, and of the revision that was asked for."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import treesim
from treesim.config.presets import load_settings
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


FETCH = f"""
from treesim.neural.hub import fetch_model
try:
    fetch_model("encoder", "some/tiny", "{OLD}")
except Exception as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("status", "code", "offline", "said", "asks_for_main"),
    [
        (500, "", "", "answered HTTP 500", False),
        (403, "GatedRepo", "", "it is gated", False),
        (404, "RepoNotFound", "", "no model of that name", False),
        (404, "RevisionNotFound", "", "answered HTTP 404", True),
        (500, "", "1", "HF_HUB_OFFLINE is set", False),
    ],
)
def test_a_pin_gives_way_only_if_the_hub_lacks_it(status, code, offline, said, asks_for_main, tmp_path):
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(status)
            self.send_header("X-Error-Code", code)
            self.send_header("Content-Length", "0")
            self.end_headers()

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": str(tmp_path)}
        env = os.environ | hub | {"TREESIM_OFFLINE": "", "HF_HUB_OFFLINE": offline, "no_proxy": "127.0.0.1"}
        printed = subprocess.check_output([sys.executable, "-c", FETCH], env=env, text=True)
        server.shutdown()
    assert said in printed and bool(asked) != bool(offline)
    assert any("tiny" in path and OLD not in path for path in asked) == asks_for_main
