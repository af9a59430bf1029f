"""Download: one pinned file of the catalogue."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from treesim.download import RemoteFile, download
from treesim_tasks.records import record
from treesim_tasks.stage import Facts, Stage


class Download(Stage):
    file: RemoteFile = record(RemoteFile)

    @property
    def label(self) -> str:
        return self.file.path

    @property
    def downloaded(self) -> Path:
        return self.path / Path(self.file.path).name

    def settings(self) -> Mapping[str, Any]:
        return {"sha256": self.file.sha256}

    def build(self, folder: Path, facts: Facts) -> None:
        download(self.file, folder / self.downloaded.name)
