"""Finding or fetching Stanza's English models."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from treesim import environment
from treesim.errors import UnavailableError, notify
from treesim.resources import Resource, installed_version
from treesim.storage.atomic import new_folder
from treesim.storage.download import unreachable
from treesim.storage.hashing import digest

STANZA_PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "depparse", "constituency")
_STANZA_STALL_SECONDS = 120


def find_stanza(configured: Path | None) -> Resource | None:
    usual = [
        os.environ.get("STANZA_RESOURCES_DIR"),
        environment.cache() / "models" / "stanza",
        platformdirs.user_cache_path("stanza", "StanfordNLP", _stanza_release()) / "resources",
        Path.home() / "stanza_resources",
    ]
    for folder in [configured] if configured else [Path(path) for path in usual if path]:
        with suppress(OSError, ValueError, KeyError):
            english = json.loads((folder / "resources.json").read_bytes())["en"]
            models = {name: english["packages"]["default"][name] for name in STANZA_PROCESSORS}
            if all((folder / "en" / name / f"{model}.pt").is_file() for name, model in models.items()):
                checksums = digest([english[name][model] for name, model in models.items()])[:8]
                return Resource("stanza", f"Stanza {installed_version('stanza')}, en ({checksums})", str(folder))
    if configured:
        raise UnavailableError(f"TREESIM_STANZA_DIR is {configured}, which lacks Stanza's English models.")
    return None


def fetch_stanza(target: Path) -> None:
    probe = f"https://huggingface.co/stanfordnlp/stanza-en/resolve/v{_stanza_release()}/models/default.zip"
    if reason := unreachable(probe):
        raise UnavailableError(f"Stanza's English models are not on disk and cannot be fetched ({reason}).")
    notify("Downloading Stanza's English models, once.")
    script = "import stanza, sys; stanza.download('en', model_dir=sys.argv[1], processors=sys.argv[2])"
    with new_folder(target) as folder:
        # Stanza's download has no timeout, so it runs in a process that can be stopped.
        staging = {**os.environ, "HF_HUB_CACHE": str(folder / "hub")}
        command = [sys.executable, "-c", script, str(folder), ",".join(STANZA_PROCESSORS)]
        with subprocess.Popen(command, env=staging) as process:
            _stop_when_stalled(process, folder)
        if process.returncode:
            raise UnavailableError("Stanza's download failed or stalled. Run again, or use --parser spacy.")
        shutil.rmtree(folder / "hub", ignore_errors=True)


def _stanza_release() -> str:
    return ".".join([*installed_version("stanza").split(".")[:2], "0"])


def _stop_when_stalled(process: "subprocess.Popen[bytes]", folder: Path) -> None:
    size, grew = -1, time.monotonic()
    while process.poll() is None:
        time.sleep(0.5)
        with suppress(FileNotFoundError):
            if (now := sum(path.stat().st_size for path in folder.rglob("*"))) != size:
                size, grew = now, time.monotonic()
        if time.monotonic() - grew > _STANZA_STALL_SECONDS:
            process.kill()
