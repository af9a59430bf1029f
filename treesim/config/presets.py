"""Presets, TOML files and saved models, read into settings and written back."""

import json
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from treesim.config.migration import SETTINGS_VERSION, from_version_1, names_what_is_gone
from treesim.config.options import is_plugin
from treesim.config.saved_models import Loaded, is_outdated, saved_file, saved_settings
from treesim.config.settings import NO_JUDGE, SHIPPED_JUDGES, STATISTICS, Settings
from treesim.errors import InputError, unknown
from treesim.storage.decoding import read_text
from treesim.storage.manifest import read_versioned
from treesim_configs import shipped

_PATH_SETTINGS = ("vectors", "statistics", "encoder", "nli", "cross_encoder", "tag_vectors", "weights", "judge")


def preset_names() -> list[str]:
    return list(shipped("models")["models"])


def load_settings(name: str | Path) -> Settings:
    """The settings of a preset, a TOML file or a saved model."""
    return load_model(name).settings


def load_model(name: str | Path, folder: Path = Path(), _seen: tuple[Path, ...] = ()) -> Loaded:
    if str(name) in preset_names():
        return from_table(shipped("models")["models"][str(name)])
    path = folder / Path(name).expanduser()
    if saved := saved_file(path):
        return _of_saved_model(saved)
    if not path.is_file():
        if path.suffix == ".toml":
            raise InputError(f"{path}: no such file.")
        raise unknown("model", str(name), [*preset_names(), "or the path of a TOML file or a saved model"])
    if path.resolve() in _seen:
        raise InputError(f"{path} extends itself.")
    table, not_applied = read_config(path)
    try:
        settings, inherited = from_table(table, path.parent, (*_seen, path.resolve()))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return Loaded(settings, {**inherited, **not_applied})


def _of_saved_model(path: Path) -> Loaded:
    """What it has learnt of a corpus stays in its file, which the settings then name."""
    saved = read_versioned(path, "a saved model")
    settings, not_applied = saved_settings(saved, path)
    held = {name: path.resolve() for name in ("statistics", "tag_vectors") if saved.get(name)}
    return Loaded(settings.changed(**held), not_applied if is_outdated(saved) else {})


def from_table(table: Mapping[str, Any], folder: Path = Path(), _seen: tuple[Path, ...] = ()) -> Loaded:
    changes = dict(table)
    parent = changes.pop("extends", None)
    base = Loaded(Settings()) if parent is None else load_model(str(parent), folder, _seen)
    return base._replace(settings=base.settings.changed(**changes))


def read_config(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """A config file's keys, with the paths in it taken from the file's own folder; and those that are not applied."""
    try:
        table = tomllib.loads(read_text(path.expanduser()).replace("\r\n", "\n").replace("\r", "\n"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'{path} is not valid TOML: {error}. Write lines such as weights = "sif".') from error
    version = table.pop("version", 1 if names_what_is_gone(table) else SETTINGS_VERSION)
    if version not in (1, SETTINGS_VERSION):
        raise InputError(f"{path} has version {version!r}; this treesim reads versions 1 and {SETTINGS_VERSION}.")
    table = anchored(table, path.expanduser().parent)
    return from_version_1(table) if version == 1 else (table, {})


def anchored(table: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Make absolute the values that name files in `folder`."""
    result = dict(table)
    reserved = {"wordllama", "none", "contextual", "", *STATISTICS, *shipped("vectors")["sources"]}
    for name in _PATH_SETTINGS:
        value = result.get(name)
        value = str(value) if isinstance(value, Path) else value
        if name == "judge" and value in (*SHIPPED_JUDGES, NO_JUDGE):
            continue
        if not isinstance(value, str) or value in reserved or (name == "weights" and not is_plugin(value)):
            continue
        file, colon, function = value.rpartition(":") if is_plugin(value) else (value, "", "")
        path = folder / Path(file).expanduser()
        if path.exists() and (not colon or file.endswith(".py")):
            result[name] = f"{path.resolve()}{colon}{function}"
    return result


def to_toml(settings: Settings, comment: str = "", folder: Path = Path()) -> str:
    """Every setting in effect is spelt out, so the file keeps its meaning if a preset is retuned.

    `folder` is where the file will lie.
    """
    lines = [f"# {line}" for line in comment.splitlines()] + [f"version = {SETTINGS_VERSION}"]
    values = settings.in_effect()
    if settings.kernel_entry.has_penalties:
        values |= {
            "nli": settings.nli,
            "nli_revision": settings.nli_revision,
            "judge": os.path.relpath(settings.judge, folder.resolve()) if settings.has_own_judge else settings.judge,
            **settings.in_effect("Check", "Grade", "Verify", "Rules"),
        }
    lines += [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in values.items()]
    return "\n".join(lines) + "\n"
