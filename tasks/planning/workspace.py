"""The workspace as a whole: its stage folders, what is in use, and cleaning."""

import re
from collections.abc import Iterator
from pathlib import Path

from treesim.config.stage_versions import STAGE_VERSIONS
from treesim.errors import InputError
from treesim.storage import atomic
from treesim.storage.manifest import read_versioned
from treesim_tasks.stage import Site, folder_name

STAGES = tuple(STAGE_VERSIONS)


def stage_folders(site: Site) -> list[Path]:
    return [site.data / folder_name(stage) for stage in STAGES]


def outputs(folder: Path) -> list[Path]:
    """Only names that end in a key are ours."""
    return sorted(
        path for path in folder.glob("*-*") if re.fullmatch(r"[\w.-]*-[0-9a-f]{16}", path.name) and path.is_dir()
    )


def sweep(site: Site) -> None:
    """Remove what killed runs left behind."""
    for folder in (site.data, *stage_folders(site), site.reports, *site.reports.glob("history/*")):
        atomic.sweep(folder)


def unused(site: Site) -> Iterator[Path]:
    """Outputs that neither the latest run nor the latest run of any corpus needs. Downloads are inputs."""
    if busy := [path for folder in (site.data, *stage_folders(site)) for path in atomic.in_progress(folder)]:
        raise InputError(f"A run seems to be under way. Wait for it, or if it has died, delete {busy[0]}.")
    records = list(site.reports.glob("latest/run.json"))
    for corpus in site.reports.glob("history/*"):
        records += sorted(corpus.glob("[0-9]*/run.json"))[-1:]
    used = {site.data / name for path in records for name in read_versioned(path, "the record of a run")["outputs"]}
    for folder in stage_folders(site)[1:]:
        yield from (path for path in outputs(folder) if path not in used)
