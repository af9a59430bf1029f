"""An index's one encoder, which its texts choose, and what that derives from them."""

from collections.abc import Iterator, Sequence

from treesim.analysis.toolkit import Toolkit
from treesim.common.notices import notify, progress
from treesim.datasets.pairs import SHARD_PAIRS
from treesim.errors import LanguageUnavailableError
from treesim.jobs.routing import corpus_tools, require_models
from treesim.jobs.search.neighbours import coded
from treesim.jobs.search.packing import pack
from treesim.jobs.search.store import Store
from treesim.kernels.corpus import Corpus
from treesim.kernels.protocol import kernel_of
from treesim.languages.routing import is_foreign_corpus
from treesim.parsing.parse import checked
from treesim.parsing.reading import Reading


class Encoding:
    """Another process may change the encoder. So whoever stores or compares a vector asks `is_current` first."""

    def __init__(self, tools: Toolkit, store: Store) -> None:
        self._tools, self._store = tools, store
        self._encoder: Toolkit | None = None

    def is_current(self, encoder: Toolkit) -> bool:
        """Within a transaction."""
        return bool(self._store.fact("is_multilingual")) == encoder.is_sibling

    def encoder(self) -> Toolkit:
        with self._store.transaction():
            if self._encoder and self.is_current(self._encoder):
                return self._encoder
            is_multilingual = self._store.fact("is_multilingual")
        if not self._tools.settings.routes:
            return self._adopt(self._tools, None)
        if is_multilingual is not None:
            return self._adopt(self._tools.multilingual if is_multilingual else self._tools, is_multilingual)
        try:
            encoder = corpus_tools(self._tools, self._texts())
        except LanguageUnavailableError as error:  # its English entries still answer
            notify(f"{self._store.path.parent} keeps its English encoder for now. {error}")
            return self._adopt(self._tools, None)
        return self._adopt(encoder, encoder.is_sibling)

    def encoder_with(self, new_texts: Sequence[str]) -> Toolkit:
        """For the entries and these. The multilingual one takes over when it is due, and stays."""
        encoder = self.encoder()
        may_change = encoder.settings.routes and is_foreign_corpus(new_texts)
        if may_change and (chosen := corpus_tools(encoder, [*new_texts, *self._texts()])).is_sibling:
            encoder = self._adopt(chosen, True)
        return require_models(encoder, new_texts)

    def _texts(self) -> list[str]:
        with self._store.transaction():
            return list(self._store.texts().values())

    def _adopt(self, encoder: Toolkit, is_multilingual: bool | None) -> Toolkit:
        key = require_models(encoder, []).key()
        with self._store.transaction():
            recorded = self._store.fact("analysis"), self._store.fact("is_multilingual")
        if recorded != (key, is_multilingual):
            with self._store.transaction(writes=True):
                if self._store.fact("analysis") != key:
                    self._derive_again(encoder)
                self._store.record(analysis=key, is_multilingual=is_multilingual)
        encoder.reader.keep_recent()
        self._encoder = encoder
        return encoder

    def _derive_again(self, encoder: Toolkit) -> None:
        if texts := self._store.texts():
            cause = "a stage or model is newer" if self.is_current(encoder) else "their encoder changes"
            notify(f"Analysing the {len(texts):,} entries of {self._store.path.parent} again, as {cause}.")
        for key, derived in zip(texts, derive(encoder, list(texts.values()))):
            self._store.derive(key, *derived)
        self._store.renew()


def derive(encoder: Toolkit, texts: Sequence[str]) -> Iterator[tuple[bytes, bytes]]:
    """Each text's summary and analysis."""
    for start in progress("Indexing", None, "shard", range(0, len(texts), SHARD_PAIRS)):
        parses = encoder.reader.parse([checked(text, "a text") for text in texts[start : start + SHARD_PAIRS]])
        forest, embedding = encoder.trees.build(list(map(Reading, parses)))
        summaries = coded(kernel_of(encoder.settings).summaries(Corpus.of(forest, embedding)))
        yield from ((summaries[row].tobytes(), pack(parse, embedding, row)) for row, parse in enumerate(parses))
