"""ReadPairs: a data set in one form, cut into shards."""

from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from treesim.common.notices import progress
from treesim.config.dataset import Dataset
from treesim.datasets import catalogue
from treesim.datasets.pairs import SHARD_PAIRS, Pair
from treesim.errors import InputError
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

        from treesim.evaluation.metrics import default_metric

        facts.update(
            shards=0, longest=0, language="", rows=0, foreign=0, sketch=[], answers=False, sources=False, empty=0
        )
        remaining, gold, lines = self._read(), array("d"), array("q")
        while pairs := list(islice(remaining, SHARD_PAIRS)):
            _write_shard(folder / f"pairs-{facts['shards']:05}.parquet", pairs)
            gold.extend(pair.gold for pair in pairs)
            lines.extend(pair.line for pair in pairs)
            self._add_facts(facts, pairs)
        if not gold:
            raise InputError(f"{self.dataset.path} has no row within the limits.")
        np.save(folder / "gold.npy", gold)
        np.save(folder / "lines.npy", lines)
        name = self.dataset.name
        facts["metric"] = default_metric(np.array(gold)) if self.dataset.path else catalogue.entry(name)["metric"]
        if facts["sources"]:
            facts["empty"] = 0

    def _add_facts(self, facts: Facts, pairs: Sequence[Pair]) -> None:
        """Those of one more shard."""
        from treesim.config.registry import DEFAULT_LANGUAGE
        from treesim.evaluation.history import sketch
        from treesim.jobs.cautions import language_warning, longest
        from treesim.languages import language_named
        from treesim.languages.routing import is_foreign_row

        texts = list(dict.fromkeys(plain(text) for pair in pairs for text in pair[:2]))
        facts["shards"] += 1
        facts["longest"] = max(facts["longest"], longest(texts))
        if self.dataset.path:
            facts["language"] = facts["language"] or language_warning(texts, language_named(DEFAULT_LANGUAGE))
            facts["rows"] += len(pairs)
            facts["foreign"] += sum(is_foreign_row(telling_texts(pair)) for pair in pairs)
            facts["sketch"] = sketch(texts, facts["sketch"])
        facts["answers"] |= any(pair.references for pair in pairs)
        facts["sources"] |= any(pair.references and not pair.a for pair in pairs)
        facts["empty"] += sum(not plain(pair.a) or not plain(pair.b) for pair in pairs)

    def _read(self) -> Iterator[Pair]:
        from treesim.datasets.benchmarks import read_benchmark
        from treesim.datasets.user_files import each_pair, pair_chunks, read_texts

        dataset, path = self.dataset, Path(self.dataset.path)
        if not dataset.path:
            yield from read_benchmark(catalogue.entry(dataset.name), [task.downloaded for task in self.downloads])
            return
        if dataset.is_corpus:
            yield from (Pair(text, "", line=line) for line, text in read_texts(path, dataset.options))
        else:
            chunks = pair_chunks(path, dataset.options)
            yield from (p for p in each_pair(chunks, path, dataset.options) if p.line not in chunks.head.skipped)
        if catalogue.user_file(path, dataset.options, dataset.is_corpus).content != dataset.content:
            raise InputError(f"{path} changed while the run was under way. Run again.")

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

    def every_reference(self) -> Iterator[str]:
        """Those of answers to grade, or the sources of answers to verify."""
        for columns in map(self.shard, self.shards()):
            yield from (reference for references in columns["references"] for reference in references)

    def texts(self, row: int) -> tuple[str, str]:
        shard, within = divmod(row, SHARD_PAIRS)
        columns = self.shard(shard)
        return columns["text_a"][within], columns["text_b"][within]

    def column(self, name: str) -> "Floats":
        """`gold` or `lines`, for the whole data set."""
        import numpy as np

        values: Floats = np.load(self.path / f"{name}.npy")
        return values


def telling_texts(pair: Pair) -> list[str]:
    """Those that tell a row's language, as in the commands."""
    from treesim.datasets.transcripts import last_question
    from treesim.languages.routing import answer_row, sourced_row

    if not pair.references:
        return [plain(pair.a), plain(pair.b)]
    return (answer_row if pair.a else sourced_row)(plain(pair.b), pair.references, last_question(pair.question))


def _write_shard(path: Path, pairs: Sequence[Pair]) -> None:
    import pyarrow
    from pyarrow.parquet import write_table

    names = ("text_a", "text_b", "parse_a", "parse_b", "references", "question")
    rows = [
        (plain(a), plain(b), *(text.dumps() if isinstance(text, Parse) else b"" for text in (a, b)), list(cited), asked)
        for a, b, _, _, cited, asked in pairs
    ]
    write_table(pyarrow.table(dict(zip(names, zip(*rows)))), path)
