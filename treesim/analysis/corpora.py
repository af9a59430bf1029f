"""Many texts made ready to search."""

from collections.abc import Sequence

from treesim.analysis import kept_corpora
from treesim.analysis.toolkit import Toolkit
from treesim.common.hashing import digest
from treesim.datasets.pairs import SHARD_PAIRS
from treesim.kernels.corpus import Corpus
from treesim.parsing.parse import Text
from treesim.trees.concatenation import concatenated
from treesim.trees.forest import Forest
from treesim.vectors.embedding import Embedding
from treesim.workers.pool import stop_processes

# A search corpus of this size is kept on disk as well as in memory.
_KEEP_FROM_TEXTS = 1000
_SHARDS_PER_PART = 4


class Corpora:
    def __init__(self, tools: Toolkit) -> None:
        self.tools = tools
        self._last: tuple[str, Corpus] | None = None
        self._other: Corpora | None = None

    def of_toolkit(self, tools: Toolkit) -> "Corpora":
        """These, or those of the multilingual sibling."""
        if tools is self.tools:
            return self
        if not self._other or self._other.tools is not tools:
            self._other = Corpora(tools)
        return self._other

    def of(self, texts: Sequence[Text]) -> Corpus:
        return Corpus.of(*self._build_in_parts(texts))

    def kept(self, texts: Sequence[Text]) -> Corpus:
        """For texts that will be searched again."""
        key, uses_disk = digest([self.tools.key(), list(texts)]), self.tools.cache.path
        if not self._last or self._last[0] != key:
            arrays = kept_corpora.load(key) if uses_disk else None
            if not arrays:
                arrays = self._build_in_parts(texts)
                if uses_disk and len(texts) >= _KEEP_FROM_TEXTS:
                    kept_corpora.keep(key, *arrays)
            self._last = key, Corpus.of(*arrays)
        return self._last[1]

    def _build_in_parts(self, texts: Sequence[Text]) -> tuple[Forest, Embedding]:
        """Readings take far more memory than trees, so only some are held at a time."""
        size, tools = _SHARDS_PER_PART * SHARD_PAIRS, self.tools
        parts = [tools.trees.build(tools.reader.read(texts[n : n + size])) for n in range(0, len(texts), size)]
        if len(parts) > 1 and tools.owns_process:
            stop_processes()  # each holds a parser, and joining the parts takes the most memory
        return concatenated(parts)
