"""Parse: each shard's distinct texts, parsed through the sentence cache."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treesim.config.resources import Resource
from treesim.parsing.parse import Parse as ParsedText
from treesim.parsing.parse import distinct
from treesim.runtime import parse as batches
from treesim_tasks.fetch_model import FetchModel
from treesim_tasks.read_pairs import DatasetStage, ReadPairs
from treesim_tasks.records import record
from treesim_tasks.stage import Facts, Stage

if TYPE_CHECKING:
    from treesim.kernels.leaves import Integers


class Parse(DatasetStage):
    parser: Resource = record(Resource)

    @cached_property
    def source(self) -> ReadPairs:
        return ReadPairs(site=self.site, dataset=self.dataset)

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {"pairs": self.source, "parser": FetchModel(site=self.site, model=self.parser)}

    def settings(self) -> Mapping[str, Any]:
        return {"parser": self.parser.identity}

    def build(self, folder: Path, facts: Facts) -> None:
        import numpy as np

        cache = self.site.sentence_cache()
        for shard, frame in enumerate(self.source.frames()):
            cells = zip([*frame["text_a"], *frame["text_b"]], [*frame["parse_a"], *frame["parse_b"]])
            texts, places = distinct(ParsedText.loads(parsed) if parsed else text for text, parsed in cells)
            parses = batches.parse_texts(texts, self.parser, cache, self.site.workers)
            batches.save_parses(folder / f"parses-{shard:05}.json", parses)
            np.save(folder / f"pairs-{shard:05}.npy", np.reshape(places, (2, -1)).T)
        facts.update(shards=len(self.source.shards()), parsed=cache.computed)

    def parses(self, shard: int) -> list[ParsedText]:
        return batches.load_parses(self.path / f"parses-{shard:05}.json")

    def pairs(self, shard: int) -> "Integers":
        """For each pair of the shard, where its two texts are in `parses`."""
        import numpy as np

        pairs: Integers = np.load(self.path / f"pairs-{shard:05}.npy")
        return pairs

    def every_text(self) -> Iterator[ParsedText]:
        """Both texts of every pair, repeats included."""
        for shard in self.shards():
            parses = self.parses(shard)
            yield from (parses[place] for place in self.pairs(shard).ravel())
