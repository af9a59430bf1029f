"""Embed: a vector for every word."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treesim_tasks.fetch_model import FetchModel
from treesim_tasks.model_stage import ModelStage
from treesim_tasks.stage import Facts, Stage

if TYPE_CHECKING:
    from treesim.vectors.embedding import Embedding


class Embed(ModelStage):
    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        vectors = self.recipe.vectors
        return {
            "parses": self.parsed,
            **({"encoder": FetchModel(site=self.site, model=vectors)} if vectors.kind == "encoder" else {}),
        }

    def settings(self) -> Mapping[str, Any]:
        settings = self.recipe.settings
        return {
            "vectors": self.recipe.vectors.identity,
            "dimensions": settings.dimensions,
            "lowercase": settings.lowercase,
        }

    def build(self, folder: Path, facts: Facts) -> None:
        from treesim.storage.arrays import save_arrays
        from treesim.vectors.embed import embed_serialised

        cache, recipe = self.site.sentence_cache(), self.recipe

        def embed_shard(shard: int) -> None:
            parses = self.parsed.serialised(shard).split(b"\n")
            embedding = embed_serialised(parses, recipe.settings, recipe.vectors, cache, self.site.workers)
            save_arrays(folder / f"vectors-{shard:05}.npz", embedding)

        self.each_shard(embed_shard, self.parsed.shards())
        facts["encoded"] = cache.computed

    def load(self, shard: int) -> "Embedding":
        from treesim.storage.arrays import load_arrays
        from treesim.vectors.embedding import Embedding

        return load_arrays(self.path / f"vectors-{shard:05}.npz", Embedding)
