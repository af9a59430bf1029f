"""CorpusStats: document frequencies and word probabilities."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from treesim.config.resources import installed_version
from treesim.config.saved_models import holds_statistics
from treesim.datasets.catalogue import WIKIPEDIA_COUNTS, remote_file
from treesim.parsing.parse_texts import load_parses
from treesim.weights.statistics import Statistics, Tally, estimate, saved_statistics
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
    def saved_model(self) -> Path | None:
        """Which holds the counts, if `statistics` names one."""
        corpus = self.recipe.corpus
        return Path(corpus.path) if corpus and holds_statistics(Path(corpus.path)) else None

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        if self.saved_model:
            return {}
        return {"parses": self.parsed, **({"counts": self.word_counts} if self.word_counts else {})}

    def settings(self) -> Mapping[str, Any]:
        if self.saved_model:
            return {"saved": self.dataset.content}
        settings = self.recipe.settings.in_effect("Words", "CorpusStats")
        if settings["statistics"] == "wordfreq":
            settings["wordfreq"] = installed_version("wordfreq")
        return settings | ({"statistics": "corpus"} if self.recipe.corpus else {})

    def build(self, folder: Path, facts: Facts) -> None:
        statistics = saved_statistics(self.saved_model) if self.saved_model else self._counted()
        (folder / "statistics.json").write_bytes(msgspec.json.encode(statistics.as_dict()))

    def _counted(self) -> Statistics:
        settings, parsed = self.recipe.settings, self.parsed

        def tally_shard(shard: int) -> Tally:
            return self.site.workers.call(
                _tally, parsed.serialised(shard), parsed.pairs(shard).ravel().tolist(), settings.lowercase
            )

        total = Tally()
        for shard_tally in self.site.workers.each_shard(tally_shard, parsed.shards(), repr(self)):
            total.add(shard_tally)
        if settings.statistics in ("wordfreq", "wikipedia"):
            return estimate(total.occurrences, settings, self.word_counts.downloaded if self.word_counts else None)
        return total.statistics()

    def load(self) -> Statistics:
        return Statistics(**msgspec.json.decode((self.path / "statistics.json").read_bytes()))


def _tally(parses: bytes, places: list[int], lowercase: bool) -> Tally:
    """Both texts of every pair count, repeats included."""
    forms = [parse.forms(lowercase) for parse in load_parses(parses)]
    return Tally.of(forms[place] for place in places)
