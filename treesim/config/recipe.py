"""A model's settings together with the identity of everything they refer to."""

from dataclasses import dataclass
from pathlib import Path

from treesim.config.dataset import Dataset
from treesim.config.identities import content_hash
from treesim.config.options import is_plugin
from treesim.config.resources import Resource, find_plugin
from treesim.config.settings import STATISTICS, Settings
from treesim.errors import InputError, unknown


@dataclass(frozen=True)
class Recipe:
    settings: Settings
    parser: Resource
    vectors: Resource
    weighting: str = ""  # see `weighting_identity`
    corpus: Dataset | None = None  # of the statistics, if it is a file
    network: Resource | None = None  # the judge or cross-encoder that the score, verdict or grade needs


def corpus_path(settings: Settings) -> Path | None:
    if settings.statistics in STATISTICS:
        return None
    path = Path(settings.statistics).expanduser()
    if not path.is_file():
        raise unknown("statistics", settings.statistics, [*STATISTICS, "or the path of a corpus file"])
    return path


def weighting_identity(settings: Settings) -> str:
    """The hash of the user's file that the weights come from, if any."""
    if is_plugin(settings.weights):
        return find_plugin(settings.weights).identity
    if settings.weights == "pos" and settings.tag_vectors:
        if not Path(settings.tag_vectors).is_file():
            raise InputError(f"tag_vectors is {settings.tag_vectors}, which is no file.")
        return content_hash(Path(settings.tag_vectors))
    return ""
