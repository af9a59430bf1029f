"""Presets and TOML files, read into settings and written back."""

import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from treesim.errors import InputError, unknown
from treesim.options import is_plugin
from treesim.settings import STATISTICS, Settings
from treesim.storage.decoding import read_text
from treesim_configs import shipped

CONFIG_VERSION = 1
_PATH_SETTINGS = ("vectors", "statistics", "encoder", "nli", "cross_encoder", "tag_vectors", "weights")


def preset_names() -> list[str]:
    return list(shipped("models")["models"])


def is_saved_model(path: Path) -> bool:
    if str(path) in preset_names() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(64).lstrip().startswith(b"{")


def load_settings(
    name: str | Path, folder: Path = Path(), _seen: tuple[Path, ...] = (), *, kept_parser: str = ""
) -> Settings:
    """The settings of a preset or a TOML file. `kept_parser` takes the place of the parser that a preset names."""
    if str(name) in preset_names():
        preset = from_table(shipped("models")["models"][str(name)])
        return preset.changed(parser=kept_parser) if kept_parser and preset.parser != "auto" else preset
    path = folder / Path(name).expanduser()
    if not path.is_file():
        if path.suffix == ".toml":
            raise InputError(f"{path}: no such file.")
        raise unknown("model", str(name), [*preset_names(), "or the path of a TOML file"])
    if is_saved_model(path):
        raise InputError(f"{path} is a saved model. Here, give a TOML file whose `statistics` names the corpus.")
    if path.resolve() in _seen:
        raise InputError(f"{path} extends itself.")
    table = read_config(path)
    try:
        return from_table(table, path.parent, (*_seen, path.resolve()), kept_parser)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def from_table(
    table: Mapping[str, Any], folder: Path = Path(), _seen: tuple[Path, ...] = (), kept_parser: str = ""
) -> Settings:
    changes = dict(table)
    parent = changes.pop("extends", None)
    base = Settings() if parent is None else load_settings(str(parent), folder, _seen, kept_parser=kept_parser)
    return base.changed(**changes)


def read_config(path: Path) -> dict[str, Any]:
    """A config file's keys, with the paths in it taken from the file's own folder."""
    try:
        table = tomllib.loads(read_text(path.expanduser()).replace("\r\n", "\n").replace("\r", "\n"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'{path} is not valid TOML: {error}. Write lines such as weights = "sif".') from error
    version = table.pop("version", CONFIG_VERSION)
    if version != CONFIG_VERSION:
        raise InputError(f"{path} has version {version!r}; this treesim reads version {CONFIG_VERSION}.")
    return anchored(table, path.expanduser().parent)


def anchored(table: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Make absolute the values that name files in `folder`."""
    result = dict(table)
    reserved = {"wordllama", "none", "contextual", "", *STATISTICS, *shipped("vectors")["sources"]}
    for name in _PATH_SETTINGS:
        value = result.get(name)
        value = str(value) if isinstance(value, Path) else value
        if not isinstance(value, str) or value in reserved or (name == "weights" and not is_plugin(value)):
            continue
        file, colon, function = value.rpartition(":") if is_plugin(value) else (value, "", "")
        path = folder / Path(file).expanduser()
        if path.exists() and (not colon or file.endswith(".py")):
            result[name] = f"{path.resolve()}{colon}{function}"
    return result


def to_toml(settings: Settings, comment: str = "") -> str:
    """Every setting in effect is spelt out, so the file keeps its meaning if a preset is retuned."""
    lines = [f"# {line}" for line in comment.splitlines()] + [f"version = {CONFIG_VERSION}"]
    values = settings.in_effect()
    if settings.kernel_entry.has_penalties:
        values |= {
            "nli": settings.nli,
            "nli_revision": settings.nli_revision,
            **settings.in_effect("Check", "Grade", "Verify", "Rules"),
        }
    lines += [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in values.items()]
    return "\n".join(lines) + "\n"
