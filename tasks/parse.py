"""Parse: each shard's distinct texts, parsed through the sentence cache."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treesim.config.resources import Resource
from treesim.parsing.parse import Parse as ParsedText
from treesim.parsing.parse import distinct
from treesim.parsing.parse_texts import load_parses, serialised_parses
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

        def parse_shard(shard: int) -> None:
            columns = self.source.shard(shard)
            cells = zip(columns["text_a"] + columns["text_b"], columns["parse_a"] + columns["parse_b"])
            texts, places = distinct(ParsedText.loads(parsed) if parsed else text for text, parsed in cells)
            parses = serialised_parses(texts, self.parser, cache, self.site.workers)
            (folder / f"parses-{shard:05}.jsonl").write_bytes(b"\n".join(parses))
            np.save(folder / f"pairs-{shard:05}.npy", np.reshape(places, (2, -1)).T)

        self.each_shard(parse_shard, self.source.shards())
        facts.update(shards=len(self.source.shards()), parsed=cache.computed)

    def serialised(self, shard: int) -> bytes:
        """A line for each parse. Workers read it, so that a cluster's client need not."""
        return (self.path / f"parses-{shard:05}.jsonl").read_bytes()

    def parses(self, shard: int) -> list[ParsedText]:
        return load_parses(self.serialised(shard))

    def pairs(self, shard: int) -> "Integers":
        """For each pair of the shard, where its two texts are in `parses`."""
        import numpy as np

        pairs: Integers = np.load(self.path / f"pairs-{shard:05}.npy")
        return pairs
