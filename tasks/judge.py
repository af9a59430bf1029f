"""Judge: what the judge makes of every pair."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from treesim.config.stage_versions import STAGE_VERSIONS
from treesim_tasks.entail import NetworkStage
from treesim_tasks.stage import Facts

if TYPE_CHECKING:
    from treesim.judge.opinions import Opinion


class Judge(NetworkStage):
    def settings(self) -> Mapping[str, Any]:
        # Without an adapter it asks as that stage does.
        return {"entail_version": STAGE_VERSIONS["Entail"]}

    def build(self, folder: Path, facts: Facts) -> None:
        from treesim.judge import asking

        cache = self.site.sentence_cache()
        judge = asking.Judge(self.model.model, self.recipe.settings.language_code, cache, self.site.workers)

        def judge_shard(shard: int) -> None:
            (folder / f"opinions-{shard:05}.json").write_bytes(msgspec.json.encode(judge.opinions(self.texts(shard))))

        self.each_shard(judge_shard, self.parsed.shards())
        facts["judged"] = cache.computed

    def load(self, shard: int) -> list["Opinion"]:
        from treesim.judge.opinions import Opinion

        return msgspec.json.decode((self.path / f"opinions-{shard:05}.json").read_bytes(), type=list[Opinion])
