"""A model by its name or from what was saved of it, and what is saved."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from treesim import __version__
from treesim.analysis.toolkit import Toolkit
from treesim.common.notices import notify
from treesim.config.judges import copy_judge
from treesim.config.migration import SETTINGS_VERSION, notice
from treesim.config.presets import anchored, load_model, preset_names
from treesim.config.saved_models import SAVED_NAME, is_outdated, saved_file, saved_settings
from treesim.config.settings import Settings
from treesim.errors import InputError
from treesim.storage.manifest import read_versioned, write_versioned
from treesim.weights.schemes import TagVectors
from treesim.weights.statistics import Statistics


class Definition(NamedTuple):
    settings: Settings
    statistics: Statistics | None = None
    tag_vectors: TagVectors | None = None
    not_applied: Mapping[str, Any] = {}

    def changed(self, overrides: Mapping[str, Any]) -> "Definition":
        return Definition(
            self.settings.changed(**anchored(overrides, Path())),
            None if "statistics" in overrides else self.statistics,
            None if "tag_vectors" in overrides else self.tag_vectors,
            self.not_applied,
        )


def definition_of(model: str | Path, overrides: Mapping[str, Any]) -> Definition:
    """Of a preset, a TOML file or a saved model."""
    path = None if str(model) in preset_names() else saved_file(Path(model).expanduser())
    if path is None:
        settings, not_applied = load_model(model)
        if not_applied:
            notify(notice(model, not_applied))
        return Definition(settings, not_applied=not_applied).changed(overrides)
    return restored(read_versioned(path, "a saved model"), path).changed(overrides)


def restored(saved: Mapping[str, Any], place: Path) -> Definition:
    settings, not_applied = saved_settings(saved, place)
    if not_applied and is_outdated(saved):
        notify(notice(place, not_applied))
    try:
        statistics = Statistics(**saved["statistics"]) if saved["statistics"] else None
        return Definition(settings, statistics, saved["tag_vectors"], not_applied)
    except (KeyError, TypeError) as error:
        raise InputError(f"{place} is not a saved model. Write one with model.save(path).") from error


def to_save(tools: Toolkit, folder: Path, judge_name: str = "judge") -> dict[str, Any]:
    """What is to be written in `folder`. A judge of the model's own is copied there now."""
    statistics, settings = tools.trees.corpus_statistics(), tools.pinned_settings()
    if settings.has_own_judge:
        copy_judge(settings, folder / judge_name)
        settings = settings.changed(judge=judge_name)
    return {
        "treesim": __version__,
        "settings_version": SETTINGS_VERSION,
        "settings": settings.as_dict(),
        "statistics": statistics and statistics.as_dict(),
        "tag_vectors": tools.trees.tag_vectors,
    }


def model_file(target: Path) -> Path:
    """Where a model is saved under this name. A name without a suffix is a folder's."""
    is_folder = target.is_dir() or not (target.suffix or target.exists())
    return target / SAVED_NAME if is_folder else target


def save_model(tools: Toolkit, path: Path, not_applied: Mapping[str, Any]) -> None:
    judge_name = "." if path.name == SAVED_NAME else f"{path.stem}.judge"
    saved = to_save(tools, path.parent, judge_name) | ({"not_applied": not_applied} if not_applied else {})
    write_versioned(path, saved, indent=None)
