"""The file of a saved model: its settings, its statistics, and the place of a judge of its own."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from treesim.config.migration import SETTINGS_VERSION, from_version_1
from treesim.config.registry import DEFAULT_LANGUAGE, ENGLISH_FIRST
from treesim.config.settings import Settings
from treesim.errors import InputError

SAVED_NAME = "model.json"
_OPENING = re.compile(rb'\s*\{\s*"format_version": \d+,\s*"treesim":')


class Loaded(NamedTuple):
    settings: Settings
    not_applied: Mapping[str, Any] = {}  # what an earlier release stored, and this one has no use for


def saved_file(path: Path) -> Path | None:
    """Of a model that is named by a file or a folder, unless that is a config."""
    path = path / SAVED_NAME if path.is_dir() else path
    return path if _opening(path).lstrip().startswith(b"{") else None


def holds_statistics(path: Path) -> bool:
    """Whether what the setting `statistics` names is a saved model, and not a corpus."""
    return bool(_OPENING.match(_opening(path)))


def _opening(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(64)


def is_outdated(saved: Mapping[str, Any]) -> bool:
    return "settings_version" not in saved


def saved_settings(saved: Mapping[str, Any], place: Path) -> Loaded:
    """`place` is the file, or the folder of an index. The path of a judge starts from there."""
    if saved.get("settings_version", 1) > SETTINGS_VERSION:
        raise InputError(f"{place} has settings of version {saved['settings_version']}. Upgrade treesim to open it.")
    try:
        table, not_applied = dict(saved["settings"]), saved.get("not_applied", {})
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{place} is not a saved model. Write one with model.save(path).") from error
    if is_outdated(saved):
        table, not_applied = from_version_1(table)
        if table.get("language") == DEFAULT_LANGUAGE:  # which was the default
            table["language"] = ENGLISH_FIRST
    settings = Settings().changed(**table)
    if settings.has_own_judge:
        folder = place if place.is_dir() else place.parent
        settings = settings.changed(judge=(folder / settings.judge).resolve())
    return Loaded(settings, not_applied)
