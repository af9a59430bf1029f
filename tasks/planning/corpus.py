"""Which files of a folder a daily evaluation reads."""

import re
from pathlib import Path

from treesim.config import environment
from treesim.errors import InputError
from treesim.storage.decoding import format_suffix
from treesim_tasks.planning import workspace
from treesim_tasks.stage import Site

DAILY_MODELS = ("default",)
_SUFFIXES = ".csv .tsv .txt .jsonl .ndjson .json .parquet .xlsx .xls .conllu .mrg .ptb .trees".split()
_NOT_DATA = re.compile(r"[.~]|(\d+-)?(readme|licen[cs]e|changelog|notes)\.txt$|.*\.gs\.", re.IGNORECASE)


def corpus_files(corpus: str, site: Site) -> dict[str, Path]:
    """Each file under its name within the folder. A workspace inside the folder is left out."""
    folder = Path(corpus).expanduser().resolve()
    if not corpus or not folder.is_dir():
        raise InputError(f"--corpus must name a folder of files, which {corpus!r} is not.")
    ours = {site.reports, environment.parser_record(Path(site.home)), *workspace.stage_folders(site)}
    files = {
        path.relative_to(folder).as_posix(): path
        for path in sorted(folder.rglob("*"))
        if format_suffix(path) in _SUFFIXES
        and not path.is_dir()
        and not _NOT_DATA.match(path.name)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and ours.isdisjoint([path, *path.parents])
    }
    if not files:
        raise InputError(f"{folder} holds no files to evaluate ({', '.join(_SUFFIXES)}).")
    return files
