"""CorpusStats: document frequencies and word probabilities."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from treesim.config.resources import installed_version
from treesim.datasets.catalogue import WIKIPEDIA_COUNTS, remote_file
from treesim.parsing.parse_texts import load_parses
from treesim.weights.statistics import Statistics, Tally, estimate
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
        settings, parsed = self.recipe.settings, self.parsed

        def tally_shard(shard: int) -> Tally:
            return self.site.workers.call(
                _tally, parsed.serialised(shard), parsed.pairs(shard).ravel().tolist(), settings.lowercase
            )

        total = Tally()
        for shard_tally in self.site.workers.each_shard(tally_shard, parsed.shards(), repr(self)):
            total.add(shard_tally)
        if settings.statistics in ("wordfreq", "wikipedia"):
            statistics = estimate(
                total.occurrences, settings, self.word_counts.downloaded if self.word_counts else None
            )
        else:
            statistics = total.statistics()
        (folder / "statistics.json").write_bytes(orjson.dumps(statistics.as_dict()))

    def load(self) -> Statistics:
        return Statistics(**orjson.loads((self.path / "statistics.json").read_bytes()))


def _tally(parses: bytes, places: list[int], lowercase: bool) -> Tally:
    """Both texts of every pair count, repeats included."""
    forms = [parse.forms(lowercase) for parse in load_parses(parses)]
    return Tally.of(forms[place] for place in places)
