"""CorpusStats: document frequencies and word probabilities."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from treesim.config.resources import installed_version
from treesim.datasets.catalogue import WIKIPEDIA_COUNTS, remote_file
from treesim.weights.statistics import Statistics, count, estimate
from treesim_tasks.download import Download
from treesim_tasks.model_stage import ModelStage
from treesim_tasks.stage import Facts, Stage


class CorpusStats(ModelStage):
    """Counts the data set's words, or looks them up in a background source."""

    @cached_property
    def word_counts(self) -> Download | None:
        listed = self.recipe.settings.statistics == "wikipedia"
        return Download(site=self.site, file=remote_file(WIKIPEDIA_COUNTS)) if listed else None

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {"parses": self.parsed, **({"counts": self.word_counts} if self.word_counts else {})}

    def settings(self) -> Mapping[str, Any]:
        settings = self.recipe.settings.in_effect("Words", "CorpusStats")
        if settings["statistics"] == "wordfreq":
            settings["wordfreq"] = installed_version("wordfreq")
        return settings | ({"statistics": "corpus"} if self.recipe.corpus else {})

    def build(self, folder: Path, facts: Facts) -> None:
        settings, texts = self.recipe.settings, self.parsed.every_text()
        if settings.statistics in ("wordfreq", "wikipedia"):
            statistics = estimate(texts, settings, self.word_counts.downloaded if self.word_counts else None)
        else:
            statistics = count(parse.forms(settings.lowercase) for parse in texts)
        (folder / "statistics.json").write_bytes(orjson.dumps(statistics.as_dict()))

    def load(self) -> Statistics:
        return Statistics(**orjson.loads((self.path / "statistics.json").read_bytes()))
