"""A model by its name or from what was saved of it, and what is saved."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from treesim import __version__
from treesim.analysis.toolkit import Toolkit
from treesim.config import environment
from treesim.config.presets import anchored, is_saved_model, load_settings, preset_names
from treesim.errors import InputError
from treesim.parsing.models import kept_parser
from treesim.registry import DEFAULT_LANGUAGE, ENGLISH_FIRST
from treesim.settings import Settings
from treesim.storage.manifest import read_versioned
from treesim.weights.schemes import TagVectors
from treesim.weights.statistics import Statistics

SAVED_NAME = "model.json"


class Definition(NamedTuple):
    settings: Settings
    statistics: Statistics | None = None
    tag_vectors: TagVectors | None = None


def definition_of(model: str | Path, overrides: Mapping[str, Any]) -> Definition:
    """Of a preset, a TOML file or a saved model."""
    overrides, path = anchored(overrides, Path()), Path(model).expanduser()
    if str(model) not in preset_names() and is_saved_model(path / SAVED_NAME):
        path /= SAVED_NAME
    if not is_saved_model(path):
        kept = "" if "parser" in overrides else kept_parser(environment.home())
        return Definition(load_settings(model, kept_parser=kept).changed(**overrides))
    settings, statistics, tag_vectors = restored(read_versioned(path, "a saved model"), str(path))
    return Definition(
        settings.changed(**overrides),
        None if "statistics" in overrides else statistics,
        None if "tag_vectors" in overrides else tag_vectors,
    )


def restored(saved: Mapping[str, Any], name: str) -> Definition:
    try:
        statistics = Statistics(**saved["statistics"]) if saved["statistics"] else None
        settings = Settings().changed(**saved["settings"])
        if settings.language == DEFAULT_LANGUAGE and not saved.get("language_is_chosen"):
            settings = settings.changed(language=ENGLISH_FIRST)  # up to 0.2, English was the default
        return Definition(settings, statistics, saved["tag_vectors"])
    except (KeyError, TypeError) as error:
        raise InputError(f"{name} is not a saved model. Write one with model.save(path).") from error


def to_save(tools: Toolkit) -> dict[str, Any]:
    statistics = tools.trees.corpus_statistics()
    return {
        "treesim": __version__,
        "settings": tools.pinned_settings().as_dict(),
        "language_is_chosen": True,
        "statistics": statistics and statistics.as_dict(),
        "tag_vectors": tools.trees.tag_vectors,
    }
