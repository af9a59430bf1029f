"""From readings to weighted trees: the stages CorpusStats, Embed and AssembleTrees."""

from collections.abc import Sequence
from pathlib import Path

from treesim.analysis.text_reader import Reader
from treesim.config import environment
from treesim.config.dataset import ReadOptions
from treesim.config.recipe import corpus_path, weighting_identity
from treesim.config.resources import Resource
from treesim.config.saved_models import holds_statistics
from treesim.config.settings import Settings
from treesim.datasets.catalogue import WIKIPEDIA_COUNTS, remote_file
from treesim.datasets.pairs import SHARD_PAIRS
from treesim.datasets.user_files import read_texts
from treesim.download import download
from treesim.parsing.parse import Text
from treesim.parsing.reading import Reading
from treesim.storage.sentence_cache import SentenceCache
from treesim.trees.assembly_workers import assemble_with, assembly_workers
from treesim.trees.forest import Forest
from treesim.vectors.embed import embed
from treesim.vectors.embedding import Embedding
from treesim.vectors.sources import fetch_vectors
from treesim.weights.schemes import TagVectors
from treesim.weights.statistics import Statistics, count, estimate, saved_statistics
from treesim.weights.tag_vectors import load_tag_vectors
from treesim.workers.pool import Workers


class TreeBuilder:
    def __init__(
        self,
        settings: Settings,
        statistics: Statistics | None,
        tag_vectors: TagVectors | None,
        reader: Reader,
        cache: SentenceCache,
        workers: Workers,
    ) -> None:
        if statistics is None:
            corpus_path(settings)  # a misspelt name should fail now, not at first use
        if tag_vectors is None and settings.weights == "pos" and weighting_identity(settings):
            tag_vectors = load_tag_vectors(Path(settings.tag_vectors).expanduser())
        self.statistics, self.tag_vectors = statistics, tag_vectors
        self._settings, self._reader, self._cache, self._workers = settings, reader, cache, workers
        self._vectors: Resource | None = None

    @property
    def vectors(self) -> Resource:
        # Python 3.11's `cached_property` has one lock for all instances, so a download would hold up every model.
        self._vectors = self._vectors or fetch_vectors(self._settings)
        return self._vectors

    def fit(self, texts: Sequence[Text], reader: Reader | None = None) -> None:
        """`reader` cuts the texts into words, if they are not in this model's language."""
        reader = reader or self._reader
        shards = (reader.parse(texts[start : start + SHARD_PAIRS]) for start in range(0, len(texts), SHARD_PAIRS))
        self.statistics = count(parse.forms(self._settings.lowercase) for shard in shards for parse in shard)

    def corpus_statistics(self) -> Statistics | None:
        """Those of `fit` or of the corpus file in the settings; None where background frequencies serve."""
        if self.statistics is None and (path := corpus_path(self._settings)):
            if holds_statistics(path):
                self.statistics = saved_statistics(path)
            else:
                self.fit([text for _, text in read_texts(path, ReadOptions())])
        return self.statistics

    def build(self, readings: Sequence[Reading], embedding: Embedding | None = None) -> tuple[Forest, Embedding]:
        settings, parses = self._settings, [reading.parse for reading in readings]
        embedding = embedding or embed(parses, settings, self.vectors, self._cache, self._workers)
        words = (word for parse in parses for word in parse.forms(settings.lowercase))
        statistics = self.corpus_statistics() or estimate(words, settings, self._word_counts())
        workers = assembly_workers(settings, self._workers)
        return workers.call(assemble_with, readings, embedding, statistics, settings, self.tag_vectors), embedding

    def _word_counts(self) -> Path | None:
        if self._settings.statistics != "wikipedia":
            return None
        path = environment.cache() / "downloads" / Path(WIKIPEDIA_COUNTS).name
        if not path.exists():
            download(remote_file(WIKIPEDIA_COUNTS), path)
        return path
