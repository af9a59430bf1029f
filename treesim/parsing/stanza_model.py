"""Finding or fetching Stanza's models for a language."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from treesim.common.hashing import digest
from treesim.common.notices import notify
from treesim.common.optional import require
from treesim.config import environment
from treesim.config.resources import Resource, installed_version
from treesim.download import unreachable
from treesim.errors import UnavailableError
from treesim.languages.language import Language
from treesim.parsing.stanza_parser import STANZA_PROCESSORS
from treesim.storage.atomic import new_folder, write_bytes

_STANZA_STALL_SECONDS = 120


def find_stanza(configured: Path | None, language: Language) -> Resource | None:
    usual = [
        os.environ.get("STANZA_RESOURCES_DIR"),
        environment.parser_folder("stanza", language.code),
        platformdirs.user_cache_path("stanza", "StanfordNLP", _stanza_release()) / "resources",
        Path.home() / "stanza_resources",
    ]
    for folder in [configured] if configured else [Path(path).expanduser() for path in usual if path]:
        with suppress(OSError, ValueError, KeyError):
            listed = json.loads((folder / "resources.json").read_bytes())[language.code]
            models = {name: listed["packages"]["default"][name] for name in STANZA_PROCESSORS}
            if all((folder / language.code / name / f"{model}.pt").is_file() for name, model in models.items()):
                checksums = digest([listed[name][model] for name, model in models.items()])[:8]
                identity = f"Stanza {installed_version('stanza')}, {language.code} ({checksums})"
                if _loads(found := Resource("stanza", identity, str(folder), language.code), language):
                    return found
    if configured:
        raise UnavailableError(
            f"TREESIM_STANZA_DIR is {configured}, which lacks Stanza's {language.name} models for {_stanza_release()}. "
            "Download them there again, or unset it."
        )
    return None


def _loads(models: Resource, language: Language) -> bool:
    """Models carry no version, and an older Stanza's may not load. They are tried once, in a process of their own."""
    files = sorted(Path(models.location, language.code).rglob("*.pt"))
    state = [models.identity, [(str(file), file.stat().st_mtime_ns) for file in files]]
    passed = environment.cache() / "models" / "tried" / digest(state)
    if passed.exists():
        return True
    script = (
        "import sys; from treesim.languages import language_named; from treesim.parsing.stanza_parser import "
        "parse_batch; parse_batch(sys.argv[1], sys.argv[3:], language_named(sys.argv[2]))"
    )
    command = [sys.executable, "-c", script, models.location, language.code, *language.probe_sentences]
    if subprocess.run(command, capture_output=True, env={**os.environ, "TREESIM_DEVICE": "cpu"}).returncode:
        notify(f"Passing over the models in {models.location}, which do not load in Stanza {_stanza_release()}.")
        return False
    with suppress(OSError):
        write_bytes(passed, b"")
    return True


def fetch_stanza(target: Path, language: Language) -> None:
    probe = f"https://huggingface.co/stanfordnlp/stanza-{language.code}/resolve/v{_stanza_release()}/models/default.zip"
    if reason := unreachable(probe):
        raise UnavailableError(f"Stanza's {language.name} models are not on disk and cannot be fetched ({reason}).")
    notify(f"Downloading Stanza's {language.name} models, once.")
    script = "import stanza, sys; stanza.download(sys.argv[1], model_dir=sys.argv[2], processors=sys.argv[3])"
    with new_folder(target) as folder:
        # Stanza's download has no timeout, so it runs in a process that can be stopped.
        staging = {**environment.for_downloaders(), "HF_HUB_CACHE": str(folder / "hub")}
        command = [sys.executable, "-c", script, language.code, str(folder), ",".join(STANZA_PROCESSORS)]
        with subprocess.Popen(command, env=staging) as process:
            _stop_when_stalled(process, folder)
        if process.returncode:
            raise UnavailableError("Stanza's download failed or stalled. Run again, or use --parser spacy.")
        shutil.rmtree(folder / "hub", ignore_errors=True)


def _stanza_release() -> str:
    require("stanza", "The Stanza parser")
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
