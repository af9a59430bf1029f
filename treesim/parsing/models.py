"""Finding or fetching a parser's model, and settling what `auto` means."""

import importlib.util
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
from treesim.storage.atomic import new_folder, scratch_beside
from treesim.storage.download import RemoteFile, download, extract, unreachable
from treesim.storage.hashing import digest
from treesim.storage.manifest import read_versioned, write_versioned

SPACY_MODEL, SPACY_MODEL_VERSION = "en_core_web_sm", "3.8.0"
STANZA_PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "depparse", "constituency")
_SPACY_RELEASE = f"{SPACY_MODEL}-{SPACY_MODEL_VERSION}"
_SPACY_WHEEL = RemoteFile(
    f"models/{_SPACY_RELEASE}-py3-none-any.whl",
    f"https://github.com/explosion/spacy-models/releases/download/{_SPACY_RELEASE}/{_SPACY_RELEASE}-py3-none-any.whl",
)
_STANZA_STALL_SECONDS = 120


def resolve_auto(record: Path) -> str:
    """The parser that `auto` stands for. It is written to `record`, so it never flips unnoticed."""
    if record.exists():
        return recorded_choice(record)
    try:
        choice = fetch_parser("stanza").kind
    except UnavailableError as error:
        notify(f"Using spaCy. {error}")
        choice = fetch_parser("spacy").kind
    with suppress(OSError):  # a read-only cache must not stop the API
        write_versioned(record, {"parser": choice})
    return choice


def recorded_choice(record: Path) -> str:
    return str(read_versioned(record, "a record of the chosen parser")["parser"])


def find_parser(name: str, folder: Path | None = None) -> Resource | None:
    """The model in `folder` if that exists, or else in the configured folder or the usual places."""
    folder = folder if folder and folder.exists() else None
    if name == "stanza":
        return _find_stanza(folder or environment.stanza_models())
    return _find_spacy(folder or environment.spacy_model())


def fetch_parser(name: str) -> Resource:
    if not (found := find_parser(name)):
        (_fetch_stanza if name == "stanza" else _fetch_spacy)(environment.cache() / "models" / name)
        found = find_parser(name)
    if not found:
        raise UnavailableError(f"The download of {name}'s English model is incomplete. Run again.")
    return found


def _spacy_folder(root: Path) -> Path | None:
    """The model itself, which a package or an environment holds a few folders down."""
    candidates = (path for depth in range(6) for path in sorted(root.glob("*/" * depth + "config.cfg")))
    return next((path.parent for path in candidates if path.with_name("meta.json").is_file()), None)


def _find_spacy(configured: Path | None) -> Resource | None:
    if configured:
        if not (folder := _spacy_folder(configured)):
            raise UnavailableError(f"TREESIM_SPACY_MODEL is {configured}, which holds no spaCy model.")
    else:
        package = importlib.util.find_spec(SPACY_MODEL)
        installed = Path(package.origin).parent if package and package.origin else None
        if not (folder := _spacy_folder(installed or environment.cache() / "models" / "spacy")):
            return None
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
        name = f"{meta['lang']}_{meta['name']} {meta['version']}"
    except (ValueError, KeyError) as error:
        raise UnavailableError(f"The spaCy model in {folder} is damaged. Delete or reinstall it.") from error
    return Resource("spacy", f"spaCy {installed_version('spacy')}, {name} ({digest(meta)[:8]})", str(folder))


def _fetch_spacy(target: Path) -> None:
    with scratch_beside(target) as scratch:
        try:
            download(_SPACY_WHEEL, scratch / "model.whl")
            extract(scratch / "model.whl", scratch / "unpacked")
        except UnavailableError as error:
            _spacy_from_conda(scratch / "unpacked", str(error).partition(" Try again")[0])
        if model := _spacy_folder(scratch / "unpacked"):
            with new_folder(target, keep_existing=lambda: bool(_spacy_folder(target))) as folder:
                shutil.copytree(model, folder, dirs_exist_ok=True)


def _spacy_from_conda(prefix: Path, earlier_failure: str) -> None:
    tool = (
        None if environment.offline() else next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    )
    if tool:
        package = f"spacy-model-{SPACY_MODEL}={SPACY_MODEL_VERSION}"
        command = [tool, "create", "-y", "-q", "--no-deps", "--override-channels", "-c", "conda-forge", "-p"]
        with suppress(subprocess.SubprocessError):
            subprocess.run([*command, str(prefix), package], check=True, capture_output=True, timeout=600)
            return
    raise UnavailableError(
        f"spaCy's English model is missing. {earlier_failure} Nor could conda-forge supply it. Run "
        f"`python -m spacy download {SPACY_MODEL}`, or set TREESIM_SPACY_MODEL to a folder that holds the model."
    )


def _stanza_release() -> str:
    return ".".join([*installed_version("stanza").split(".")[:2], "0"])


def _find_stanza(configured: Path | None) -> Resource | None:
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


def _fetch_stanza(target: Path) -> None:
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


def _stop_when_stalled(process: "subprocess.Popen[bytes]", folder: Path) -> None:
    size, grew = -1, time.monotonic()
    while process.poll() is None:
        time.sleep(0.5)
        with suppress(FileNotFoundError):
            if (now := sum(path.stat().st_size for path in folder.rglob("*"))) != size:
                size, grew = now, time.monotonic()
        if time.monotonic() - grew > _STANZA_STALL_SECONDS:
            process.kill()
