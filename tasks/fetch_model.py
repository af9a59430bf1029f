"""FetchModel: a parser or a neural model made ready, once, before any worker needs it.

Models live in the user's cache. A key needs the model's identity, so a first download happens earlier,
while the goal plans; this stage checks the model, prepares it and records what was used.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from treesim.config.resources import Resource
from treesim.config.settings import PARSERS
from treesim.parsing.models import fetch_parser
from treesim_tasks.records import record
from treesim_tasks.stage import Facts, Stage


class FetchModel(Stage):
    model: Resource = record(Resource)

    @property
    def label(self) -> str:
        return self.model.kind

    def settings(self) -> Mapping[str, Any]:
        return {"model": self.model.as_run}

    def build(self, folder: Path, facts: Facts) -> None:
        if self.model.kind not in PARSERS:
            from treesim.neural.exports import exported

            exported(self.model)
        else:
            self.model.same_as(fetch_parser(self.model.kind, self.model.language_code))
        facts["location"] = self.model.location
