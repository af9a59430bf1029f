"""Finding or fetching spaCy's model for a language."""

import importlib.util
import json
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from treesim.common.hashing import digest
from treesim.config import environment
from treesim.config.registry import DEFAULT_LANGUAGE
from treesim.config.resources import Resource, installed_version
from treesim.download import RemoteFile, download
from treesim.errors import UnavailableError
from treesim.languages.language import Language, SpacyModel
from treesim.storage.atomic import new_folder, scratch_beside

_RELEASES = "https://github.com/explosion/spacy-models/releases/download"


def model_of(language: Language) -> SpacyModel:
    assert language.spacy_model
    return language.spacy_model


def find_spacy(configured: Path | None, language: Language) -> Resource | None:
    if configured:
        if not (folder := _spacy_folder(configured)):
            raise UnavailableError(f"TREESIM_SPACY_MODEL is {configured}, which holds no spaCy model.")
    else:
        package = importlib.util.find_spec(model_of(language).name)
        installed = Path(package.origin).parent if package and package.origin else None
        if not (folder := _spacy_folder(installed or environment.parser_folder("spacy", language.code))):
            return None
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
        name = f"{meta['lang']}_{meta['name']} {meta['version']}"
    except (ValueError, KeyError) as error:
        raise UnavailableError(f"The spaCy model in {folder} is damaged. Delete or reinstall it.") from error
    borrowed = "" if meta["lang"] == language.code else f", for {language.name}"
    identity = f"spaCy {installed_version('spacy')}, {name} ({digest(meta)[:8]}){borrowed}"
    return Resource("spacy", identity, str(folder), language.code)


def fetch_spacy(target: Path, language: Language) -> None:
    pinned = model_of(language)
    release = f"{pinned.name}-{pinned.version}"
    name = release + pinned.ending
    archive = RemoteFile(f"models/{name}", f"{_RELEASES}/{release}/{name}", pinned.sha256)
    with scratch_beside(target) as scratch:
        try:
            download(archive, scratch / name)
            shutil.unpack_archive(scratch / name, scratch / "unpacked", "zip" if name.endswith(".whl") else "gztar")
        except (UnavailableError, shutil.ReadError) as error:
            _spacy_from_conda(scratch / "unpacked", language, str(error).partition(" Try again")[0])
        if model := _spacy_folder(scratch / "unpacked"):
            with new_folder(target, keep_existing=lambda: bool(_spacy_folder(target))) as folder:
                shutil.copytree(model, folder, dirs_exist_ok=True)


def _spacy_folder(root: Path) -> Path | None:
    """The model itself, which a package or an environment holds a few folders down."""
    candidates = (path for depth in range(6) for path in sorted(root.glob("*/" * depth + "config.cfg")))
    return next((path.parent for path in candidates if path.with_name("meta.json").is_file()), None)


def _spacy_from_conda(prefix: Path, language: Language, earlier_failure: str) -> None:
    tool = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
    if tool and not environment.offline():
        package = f"spacy-model-{model_of(language).name}={model_of(language).version}"
        command = [tool, "create", "-y", "-q", "--no-deps", "--override-channels", "-c", "conda-forge", "-p"]
        command += [str(prefix), package]
        with suppress(subprocess.SubprocessError):
            subprocess.run(command, check=True, capture_output=True, timeout=600, env=environment.for_downloaders())
            return
    folder = environment.parser_folder("spacy", language.code)
    is_english = language.code == DEFAULT_LANGUAGE
    other_way = "set TREESIM_SPACY_MODEL to a folder that holds it" if is_english else f"copy it to {folder}"
    raise UnavailableError(
        f"spaCy's {language.name} model is missing. {earlier_failure} Nor could conda-forge supply it. Run "
        f"`python -m spacy download {model_of(language).name}`, or {other_way}."
    )
