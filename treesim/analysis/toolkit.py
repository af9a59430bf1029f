"""What a job is handed: a model's settings, and a reader, a tree builder and networks that load on first use."""

import warnings
from collections.abc import Sequence

from treesim.analysis.text_reader import Reader
from treesim.analysis.tree_builder import TreeBuilder
from treesim.common.hashing import digest
from treesim.config import environment
from treesim.config.multilingual import multilingual_settings
from treesim.config.recipe import weighting_identity
from treesim.config.resources import Resource, installed_version
from treesim.config.settings import Settings
from treesim.config.stage_versions import versions_through
from treesim.errors import UnreliableScoreWarning
from treesim.judge.asking import Judge
from treesim.judge.entailment.cross_encoder import CrossEncoder
from treesim.judge.networks import fetch_network, require_verdicts
from treesim.languages import language_named
from treesim.languages.routing import is_foreign_corpus, is_foreign_vocabulary
from treesim.neural.hub import revision_of
from treesim.parsing.parse import Text, plain
from treesim.storage.sentence_cache import SentenceCache
from treesim.weights.schemes import TagVectors
from treesim.weights.statistics import Statistics
from treesim.workers.pool import Workers


class Toolkit:
    owns_process = False  # true in a command, where nothing else uses joblib's workers
    is_sibling = False  # true of the one that another hands out for texts that are not English

    def __init__(
        self,
        settings: Settings,
        workers: Workers,
        statistics: Statistics | None = None,
        tag_vectors: TagVectors | None = None,
        cache: bool | SentenceCache = False,
    ) -> None:
        self.settings, self.workers, self.language = settings, workers, language_named(settings.language)
        home = environment.home()
        workspace = home if environment.parser_record(home).exists() else None
        path = environment.sentence_cache(workspace) if cache else None
        on_disk = SentenceCache(path, environment.cache_limit(), private=workspace is None)
        self.cache = cache if isinstance(cache, SentenceCache) else on_disk
        self.reader = Reader(settings, environment.parser_record(workspace), self.cache, workers)
        self.trees = TreeBuilder(settings, statistics, tag_vectors, self.reader, self.cache, workers)
        self.ready_for: set[str] = set()  # the networks whose first use is over
        self._networks: dict[tuple[str, str], Resource] = {}
        self._sibling: tuple[Settings, Statistics | None, Toolkit] | None = None

    @property
    def multilingual(self) -> "Toolkit":
        """The toolkit for texts that are not English: this one, unless its settings send them elsewhere."""
        if not self.settings.routes:
            return self
        settings, statistics = self.settings, self.trees.corpus_statistics()
        # `calibrate` replaces the settings, and `fit` the statistics.
        if not self._sibling or self._sibling[0] is not settings or self._sibling[1] is not statistics:
            self._sibling = settings, statistics, self._new_sibling(multilingual_settings(settings), statistics)
        return self._sibling[2]

    def _new_sibling(self, settings: Settings, statistics: Statistics | None) -> "Toolkit":
        if statistics and not is_foreign_vocabulary(statistics.probability):
            # To the counts of an English corpus, every word of another language is equally rare.
            settings, statistics = settings.changed(statistics="wordfreq"), None
        sibling = Toolkit(settings, self.workers, statistics, self.trees.tag_vectors, self.cache)
        sibling.owns_process, sibling.is_sibling = self.owns_process, True
        return sibling

    def for_corpus(self, texts: Sequence[Text]) -> "Toolkit":
        """The one toolkit for texts whose vectors will meet. Nothing is fetched."""
        return self.multilingual if self.settings.routes and is_foreign_corpus(texts, plain) else self

    def network(self, setting: str) -> Resource:
        """The one that the setting `judge`, `nli` or `cross_encoder` names."""
        key = setting, getattr(self.settings, setting)  # `train` replaces the judge
        if key not in self._networks:
            self._networks[key] = fetch_network(self.settings, setting)
        return self._networks[key]

    def cross_encoder(self, setting: str = "nli") -> CrossEncoder:
        return CrossEncoder(self.network(setting), self.settings.language_code, self.cache, self.workers)

    def judge(self) -> Judge:
        return Judge(self.network("judge"), self.settings.language_code, self.cache, self.workers)

    def require_verdicts(self) -> None:
        """Fail now, even if no pair will need the network."""
        warning = require_verdicts(self.settings)
        self.network("judge")
        if warning:
            warnings.warn(warning, UnreliableScoreWarning, stacklevel=4)

    def pinned_settings(self) -> Settings:
        """With the parser that `auto` stood for, and the encoder's revision."""
        parser = self.reader.parser.kind if self.settings.parser == "auto" else self.settings.parser
        settings = self.settings.changed(parser=parser)
        if settings.vectors == "contextual" and not settings.encoder_revision:
            return settings.changed(encoder_revision=revision_of(self.trees.vectors))
        return settings

    def key(self) -> str:
        """Of all that a text's tree depends on, besides the text."""
        statistics = self.trees.corpus_statistics()
        models = [installed_version("wordfreq"), self.reader.parser.identity, self.trees.vectors.identity]
        settings = self.settings.in_effect("Words", "CorpusStats", "Embed", "AssembleTrees")
        weighting = [weighting_identity(self.settings), statistics and statistics.as_dict(), self.trees.tag_vectors]
        return digest([versions_through("AssembleTrees"), models, settings, weighting])
