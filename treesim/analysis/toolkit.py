"""The pipeline's stages from Parse to AssembleTrees, run in memory for the API."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from treesim.analysis import kept_corpora
from treesim.config import environment
from treesim.config.dataset import ReadOptions
from treesim.config.recipe import corpus_path, weighting_identity
from treesim.config.resources import Resource, installed_version
from treesim.config.versions import versions_through
from treesim.datasets.catalogue import WIKIPEDIA_COUNTS, remote_file
from treesim.datasets.dataset import SHARD_PAIRS
from treesim.datasets.user_files import read_texts
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.explaining import explain
from treesim.kernels.leaves import Floats, Integers
from treesim.kernels.protocol import Scorer, score
from treesim.kernels.shard import Shard, score_shard
from treesim.meaning.entailment import entail, entail_both_ways, judged_texts
from treesim.meaning.models import fetch_judge
from treesim.neural.exports import export_while
from treesim.neural.hub import revision_of
from treesim.parsing.models import choose_parser
from treesim.parsing.parse import Parse, Text, distinct, plain
from treesim.parsing.parse_texts import WORTH_PROCESSES, parse_texts
from treesim.results.explanation import Explanation
from treesim.settings import Settings
from treesim.storage.download import download
from treesim.storage.hashing import digest
from treesim.storage.sentence_cache import SentenceCache
from treesim.trees.assembly_workers import assemble_with, assembly_workers
from treesim.trees.forest import Forest
from treesim.trees.joining import concatenated
from treesim.vectors.embed import embed
from treesim.vectors.embedding import Embedding
from treesim.vectors.sources import fetch_vectors
from treesim.weights import statistics as word_statistics
from treesim.weights.schemes import TagVectors
from treesim.weights.statistics import Statistics
from treesim.weights.tag_vectors import load_tag_vectors
from treesim.workers.pool import Workers, overlapped, stop_processes

# A search corpus of this size is kept on disk as well as in memory.
_KEEP_FROM_TEXTS = 1000
_SHARDS_PER_PART = 4
_FEW_CORES = 3  # one core parses as fast as two encode
T = TypeVar("T")


class Analyser:
    """Loads nothing until it is first used."""

    owns_process = False  # true in a command, where nothing else uses joblib's workers

    def __init__(
        self,
        settings: Settings,
        workers: Workers,
        statistics: Statistics | None,
        tag_vectors: TagVectors | None,
        cache: bool = True,
    ) -> None:
        if statistics is None:
            corpus_path(settings)  # a misspelt name should fail now, not at first use
        if tag_vectors is None and settings.weights == "pos" and weighting_identity(settings):
            tag_vectors = load_tag_vectors(Path(settings.tag_vectors).expanduser())
        self.settings, self.workers = settings, workers
        self.statistics, self.tag_vectors = statistics, tag_vectors
        home = environment.home()
        workspace = home if environment.parser_record(home).exists() else None
        self._parser_record = environment.parser_record(workspace)
        path = environment.sentence_cache(workspace) if cache else None
        self.cache = SentenceCache(path, environment.cache_limit(), private=workspace is None)
        self._judges: dict[str, Resource] = {}
        self._ready_for: set[str] = set()
        self._kept: tuple[str, Corpus] | None = None

    @cached_property
    def parser(self) -> Resource:
        return choose_parser(self.settings.parser, self._parser_record)

    @cached_property
    def vectors(self) -> Resource:
        return fetch_vectors(self.settings)

    def pinned_settings(self) -> Settings:
        """With the parser that `auto` stood for, and the encoder's revision."""
        parser = self.parser.kind if self.settings.parser == "auto" else self.settings.parser
        settings = self.settings.changed(parser=parser)
        if settings.vectors == "contextual" and not settings.encoder_revision:
            return settings.changed(encoder_revision=revision_of(self.vectors))
        return settings

    def parse(self, texts: Sequence[Text]) -> list[Parse]:
        parsed = [text for text in texts if isinstance(text, Parse)]
        if len(parsed) == len(texts):  # no parser is needed
            return parsed
        return parse_texts(texts, self.parser, self.cache, self.workers)

    def count(self, texts: Sequence[Text]) -> Statistics:
        shards = (self.parse(texts[start : start + SHARD_PAIRS]) for start in range(0, len(texts), SHARD_PAIRS))
        return word_statistics.count(parse.forms(self.settings.lowercase) for shard in shards for parse in shard)

    def own_statistics(self) -> Statistics | None:
        """Those of `fit` or of the corpus file in the settings; None where background frequencies serve."""
        if self.statistics is None and (path := corpus_path(self.settings)):
            self.statistics = self.count([text for _, text in read_texts(path, ReadOptions())])
        return self.statistics

    def analyse(self, parses: Sequence[Parse], embedding: Embedding | None = None) -> tuple[Forest, Embedding]:
        embedding = embedding or embed(parses, self.settings, self.vectors, self.cache, self.workers)
        words = (word for parse in parses for word in parse.forms(self.settings.lowercase))
        statistics = self.own_statistics() or word_statistics.estimate(words, self.settings, self._word_counts())
        workers = assembly_workers(self.settings, self.workers)
        return workers.call(assemble_with, parses, embedding, statistics, self.settings, self.tag_vectors), embedding

    def judge_model(self, setting: str) -> Resource:
        if setting not in self._judges:
            self._judges[setting] = fetch_judge(self.settings, setting)
        return self._judges[setting]

    def entail(self, pairs: Sequence[tuple[str, str]], at_once: bool = False) -> Floats:
        return entail(pairs, self.judge_model("nli"), self.cache, self.workers, at_once)

    def judged(self, parses: Sequence[Parse], places: Integers, setting: str) -> Floats | None:
        """What the cross-encoder of that setting, if any, makes of each pair of parses."""
        if not setting:
            return None
        texts = self.workers.call(judged_texts, parses, places, self.settings)
        return entail_both_ways(texts, self.judge_model(setting), self.cache, self.workers)

    def each_shard(
        self, function: Callable[[Shard, list[Parse]], T], a: Sequence[Text], b: Sequence[Text], judge: str
    ) -> Iterator[T]:
        """Apply `function` to pairs of texts that are ready to score, and their parses."""
        size = self._shard_size(len(a), judge)
        if a and judge not in self._ready_for and not self.workers.cluster:
            self._get_ready(a[0], judge)

        def parsed(start: int) -> tuple[list[Parse], Integers]:
            texts, places = distinct([*a[start : start + size], *b[start : start + size]])
            return self.parse(texts), np.reshape(places, (2, -1)).T

        def finished(shard: tuple[list[Parse], Integers]) -> T:
            parses, places = shard
            return function(Shard(*self.analyse(parses), places, self.judged(parses, places, judge)), parses)

        starts = range(0, len(a), size)
        if len(starts) > 1 and self.workers.count > 1 and not self.workers.cluster:
            # While one shard is parsed, a thread finishes the last.
            return overlapped(finished, map(parsed, starts), 1 if size == SHARD_PAIRS else self.workers.count)
        return self.workers.each_shard(lambda start: finished(parsed(start)), starts, "The texts")

    def _get_ready(self, sample: Text, judge: str) -> None:
        """On first use after installing, load the parser and compile the kernel while the models are exported."""

        def rehearse() -> None:
            light = self.settings.changed(
                vectors="none", dimensions=0, weights="uniform", statistics="wordfreq", entailment=0
            )
            Analyser(light, Workers(1), None, None, cache=False).score([sample], [sample])

        models = [self.vectors] if self.settings.vectors == "contextual" else []
        if self.settings.kernel_entry.has_penalties:
            export_while(rehearse, [*models, self.judge_model(judge)] if judge else models)
        self._ready_for.add(judge)

    def _shard_size(self, pairs: int, judge: str) -> int:
        """On a few cores, a short job is quicker in pieces that this process parses while a neural model runs."""
        is_neural = bool(judge) or self.settings.vectors == "contextual"
        is_short = pairs <= 2 * SHARD_PAIRS and not self.workers.cluster and 1 < self.workers.count <= _FEW_CORES
        return min(SHARD_PAIRS, (WORTH_PROCESSES - 1) // 2) if is_neural and is_short else SHARD_PAIRS

    def score(self, a: Sequence[Text], b: Sequence[Text]) -> Floats:
        def scores(shard: Shard, _: list[Parse]) -> Floats:
            return self.workers.call(score_shard, shard, self.settings, (), self.workers.within_call).scores.ravel()

        return np.concatenate([np.empty(0), *self.each_shard(scores, a, b, self.settings.judge)])

    def explain(self, a: Text, b: Text) -> Explanation:
        def explained(shard: Shard, parses: list[Parse]) -> Explanation:
            return explain(shard.pairs(), parses, self.settings).showing(plain(a), plain(b))

        return next(self.each_shard(explained, [a], [b], self.settings.judge))

    def scorer(self, settings: Settings, left: Sequence[Text], right: Sequence[Text]) -> Scorer:
        """For pairs of two corpora with these texts."""

        def scores(pairs: Pairs, wanted: float = 0) -> Floats:
            if not settings.judge:
                return score(pairs, settings, self.workers.count)
            found = np.ones(len(pairs.left))
            if settings.kernel_entry.has_penalties:  # entailment only lowers the trees' score
                found = score(pairs, settings.changed(entailment=0), self.workers.count)
            rows = np.flatnonzero(found >= wanted)
            found[rows] = self.score([left[s] for s in pairs.left[rows]], [right[t] for t in pairs.right[rows]])
            return found

        return scores

    def corpus(self, texts: Sequence[Text]) -> Corpus:
        return Corpus.of(*self._analyse_in_parts(texts))

    def _analyse_in_parts(self, texts: Sequence[Text]) -> tuple[Forest, Embedding]:
        """Parses take far more memory than trees, so only some are held at a time."""
        size = _SHARDS_PER_PART * SHARD_PAIRS
        parts = [self.analyse(self.parse(texts[start : start + size])) for start in range(0, len(texts), size)]
        if len(parts) > 1 and self.owns_process:
            stop_processes()  # each holds a parser, and joining the parts takes the most memory
        return concatenated(parts)

    def key(self) -> str:
        """Of all that an analysis depends on, besides its text."""
        own = self.own_statistics()
        models = [installed_version("wordfreq"), self.parser.identity, self.vectors.identity]
        settings = self.settings.in_effect("Words", "CorpusStats", "Embed", "AssembleTrees")
        weighting = [weighting_identity(self.settings), own and own.as_dict(), self.tag_vectors]
        return digest([versions_through("AssembleTrees"), models, settings, weighting])

    def kept_corpus(self, texts: Sequence[Text]) -> Corpus:
        """Like `corpus`, for texts that will be searched again."""
        key = digest([self.key(), list(texts)])
        if not self._kept or self._kept[0] != key:
            arrays = kept_corpora.load(key) if self.cache.path else None
            if not arrays:
                arrays = self._analyse_in_parts(texts)
                if self.cache.path and len(texts) >= _KEEP_FROM_TEXTS:
                    kept_corpora.keep(key, *arrays)
            self._kept = key, Corpus.of(*arrays)
        return self._kept[1]

    def _word_counts(self) -> Path | None:
        if self.settings.statistics != "wikipedia":
            return None
        path = environment.cache() / "downloads" / Path(WIKIPEDIA_COUNTS).name
        if not path.exists():
            download(remote_file(WIKIPEDIA_COUNTS), path)
        return path
