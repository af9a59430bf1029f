"""The scores that the papers print."""

from statistics import fmean

from treesim.datasets.catalogue import members
from treesim_configs import shipped


def methods(table: str) -> list[str]:
    return list(shipped("published")["tables"][table]["scores"])


def suite_of(table: str) -> str:
    return str(shipped("published")["tables"][table]["datasets"])


def quoted(table: str, method: str, dataset: str) -> float | None:
    """A printed score, or for a suite the mean of its members' if all were printed."""
    scores = dict(zip(members(suite_of(table)), shipped("published")["tables"][table]["scores"][method], strict=True))
    wanted = members(dataset)
    return fmean(scores[name] for name in wanted) if wanted and set(wanted) <= set(scores) else None


def source_of(preset: str) -> tuple[str, str] | None:
    """The table and method that a preset reproduces."""
    source = shipped("published")["presets"].get(preset)
    return (source["table"], source["method"]) if source else None
