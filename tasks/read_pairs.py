"""ReadPairs: a data set in one form, cut into shards."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from treesim.config.dataset import Dataset
from treesim.datasets import catalogue
from treesim.datasets.dataset import SHARD_PAIRS, Pair
from treesim.errors import InputError
from treesim.messages import progress
from treesim.parsing.parse import Parse, plain
from treesim.storage.decoding import format_suffix
from treesim_tasks.download import Download
from treesim_tasks.records import record
from treesim_tasks.stage import Facts, Stage

if TYPE_CHECKING:
    import pandas as pd

    from treesim.evaluation.metrics import Floats

T = TypeVar("T")


class DatasetStage(Stage):
    dataset: Dataset = record(Dataset)

    @property
    def label(self) -> str:
        return self.dataset.name

    def shards(self) -> range:
        return range(self.facts["shards"])

    def each_shard(self, function: Callable[[int], T], shards: range) -> list[T]:
        """One after another; with a cluster, several at once."""
        results = self.site.workers.each_shard(function, shards, repr(self))
        return list(progress(self.stage, len(shards), "shard", results))


class ReadPairs(DatasetStage):
    @cached_property
    def downloads(self) -> list[Download]:
        files = [] if self.dataset.path else catalogue.entry(self.dataset.name)["files"]
        return [Download(site=self.site, file=catalogue.remote_file(file)) for file in files]

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {task.label: task for task in self.downloads}

    def settings(self) -> Mapping[str, Any]:
        shards = {"shard_pairs": SHARD_PAIRS}
        if not self.dataset.path:
            entry = catalogue.entry(self.dataset.name)
            return {key: entry[key] for key in entry.keys() - {"citation", "licence", "use"}} | shards
        options = {name: value for name, value in vars(self.dataset.options).items() if value and name != "gold_file"}
        suffix = format_suffix(Path(self.dataset.path))
        return {
            "content": self.dataset.content,
            "suffix": suffix,
            "is_corpus": self.dataset.is_corpus,
            **options,
        } | shards

    def build(self, folder: Path, facts: Facts) -> None:
        import numpy as np
        import pyarrow
        from pyarrow.parquet import write_table

        from treesim.evaluation.history import sketch
        from treesim.evaluation.metrics import default_metric
        from treesim.jobs.cautions import language_warning, longest
        from treesim.languages import language_named
        from treesim.registry import DEFAULT_LANGUAGE

        pairs = self._read()
        gold = np.array([pair.gold for pair in pairs])
        np.save(folder / "gold.npy", gold)
        np.save(folder / "lines.npy", np.array([pair.line for pair in pairs]))
        starts = range(0, len(pairs), SHARD_PAIRS)
        for shard, start in enumerate(starts):
            rows = [
                (
                    plain(a),
                    plain(b),
                    *(text.dumps() if isinstance(text, Parse) else b"" for text in (a, b)),
                    list(references),
                    question,
                )
                for a, b, _, _, references, question in pairs[start : start + SHARD_PAIRS]
            ]
            names = ("text_a", "text_b", "parse_a", "parse_b", "references", "question")
            write_table(pyarrow.table(dict(zip(names, zip(*rows)))), folder / f"pairs-{shard:05}.parquet")
        facts["shards"] = len(starts)
        facts["metric"] = default_metric(gold) if self.dataset.path else catalogue.entry(self.dataset.name)["metric"]
        texts = list(dict.fromkeys(plain(text) for pair in pairs for text in pair[:2]))
        foreign = language_warning(texts, language_named(DEFAULT_LANGUAGE)) if self.dataset.path else ""
        facts.update(longest=longest(texts), language=foreign)
        facts["sketch"] = sketch(texts) if self.dataset.path else []
        facts["answers"] = any(pair.references for pair in pairs)
        facts["sources"] = any(pair.references and not pair.a for pair in pairs)
        facts["empty"] = 0 if facts["sources"] else sum(not plain(pair.a) or not plain(pair.b) for pair in pairs)

    def _read(self) -> list[Pair]:
        from treesim.datasets.benchmarks import read_benchmark
        from treesim.datasets.user_files import read_pairs, read_texts

        dataset, path = self.dataset, Path(self.dataset.path)
        if not dataset.path:
            return read_benchmark(catalogue.entry(dataset.name), [task.downloaded for task in self.downloads])
        if dataset.is_corpus:
            pairs = [Pair(text, "", line=line) for line, text in read_texts(path, dataset.options)]
        else:
            table, pairs = read_pairs(path, dataset.options)
            pairs = [pair for pair in pairs if pair.line not in table.skipped]
            if not pairs:
                raise InputError(f"{path} has no row within the limits.")
        if catalogue.user_file(path, dataset.options, dataset.is_corpus).content != dataset.content:
            raise InputError(f"{path} changed while the run was under way. Run again.")
        return pairs

    def shard(self, number: int) -> dict[str, list[Any]]:
        """Its columns."""
        from pyarrow.parquet import ParquetFile

        columns: dict[str, list[Any]] = ParquetFile(self.path / f"pairs-{number:05}.parquet").read().to_pydict()
        return columns

    def frames(self) -> Iterator["pd.DataFrame"]:
        """One for each shard. The stages use `shard`, as importing pandas would slow a short run."""
        import pandas as pd

        return (pd.DataFrame(self.shard(number)) for number in self.shards())

    def every_pair(self) -> Iterator[tuple[str, str]]:
        for columns in map(self.shard, self.shards()):
            yield from zip(columns["text_a"], columns["text_b"])

    def texts(self, row: int) -> tuple[str, str]:
        shard, within = divmod(row, SHARD_PAIRS)
        columns = self.shard(shard)
        return columns["text_a"][within], columns["text_b"][within]

    def column(self, name: str) -> "Floats":
        """`gold` or `lines`, for the whole data set."""
        import numpy as np

        values: Floats = np.load(self.path / f"{name}.npy")
        return values
