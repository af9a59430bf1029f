"""The Python interface: `treesim.load(...)` and what a model can do."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from treesim import __version__
from treesim.config import environment
from treesim.config.presets import anchored, is_saved_model, load_settings
from treesim.config.recipe import corpus_path, weighting_identity
from treesim.errors import InputError
from treesim.explain.explanation import Explanation
from treesim.kernels.corpus import Corpus
from treesim.kernels.explaining import explain
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import kernel_of
from treesim.parsing.models import kept_parser
from treesim.parsing.parse import Text, checked, plain
from treesim.runtime.analysis import Analyser
from treesim.runtime.cautions import cautions
from treesim.runtime.score import score_shards
from treesim.runtime.workers import Workers
from treesim.search import retrieval
from treesim.search.retrieval import Duplicate, Hit
from treesim.settings import Settings
from treesim.storage.manifest import read_versioned, write_versioned
from treesim.weights.schemes import TagVectors
from treesim.weights.statistics import Statistics
from treesim.weights.tag_vectors import load_tag_vectors

Texts = str | Iterable[Text]
_SAVED_NAME = "model.json"
_TEXTS_SAMPLED = 200  # of a corpus, for warnings, on each search


def load(
    model: str | Path = "default", *, jobs: int = 0, cluster: str = "", cache: bool = True, **overrides: Any
) -> "Model":
    """A preset, a TOML file or a saved model, with any settings overridden.

    `jobs` is the number of cores to use (0: all), `cluster` the address of a Dask scheduler.
    With `cache=False`, nothing about your texts is written to disk.
    """
    overrides = anchored(overrides, Path())
    path = Path(model).expanduser()
    path = path / _SAVED_NAME if is_saved_model(path / _SAVED_NAME) else path
    if not is_saved_model(path):
        kept = "" if "parser" in overrides else kept_parser(environment.home())
        return Model(
            load_settings(model, kept_parser=kept).changed(**overrides), jobs=jobs, cluster=cluster, cache=cache
        )
    saved = read_versioned(path, "a saved model")
    try:
        settings = Settings().changed(**saved["settings"])
        statistics = (
            Statistics(**saved["statistics"]) if saved["statistics"] and "statistics" not in overrides else None
        )
        tag_vectors = None if "tag_vectors" in overrides else saved["tag_vectors"]
    except (KeyError, TypeError) as error:
        raise InputError(f"{path} is not a saved model. Write one with model.save(path).") from error
    return Model(settings.changed(**overrides), statistics, tag_vectors, jobs=jobs, cluster=cluster, cache=cache)


class Model:
    """Scores texts. One string counts as a list of one; None and NaN are empty texts, which score 0."""

    def __init__(
        self,
        settings: Settings,
        statistics: Statistics | None = None,
        tag_vectors: TagVectors | None = None,
        *,
        jobs: int = 0,
        cluster: str = "",
        cache: bool = True,
    ) -> None:
        if statistics is None:
            corpus_path(settings)  # a misspelt name should fail now, not at first use
        if tag_vectors is None and settings.weights == "pos" and weighting_identity(settings):
            tag_vectors = load_tag_vectors(Path(settings.tag_vectors).expanduser())
        self._analyser = Analyser(settings, Workers(jobs, cluster), statistics, tag_vectors, cache)

    @property
    def settings(self) -> Settings:
        return self._analyser.settings

    def __repr__(self) -> str:
        return f"Model({', '.join(f'{name}={value!r}' for name, value in self.settings.in_effect().items())})"

    def score(self, texts_a: Texts, texts_b: Texts) -> Floats:
        """The similarity of each text with the one at the same position."""
        a, b = self._read(texts_a, "texts_a"), self._read(texts_b, "texts_b")
        if len(a) != len(b):
            raise InputError(f"score pairs texts by position, but got {len(a)} and {len(b)}. For all pairs, use gram.")
        if empty := sum(not plain(x) or not plain(y) for x, y in zip(a, b)):
            warnings.warn(f"{empty} of {len(a)} pairs have an empty text and score 0.", EmptyTextWarning, stacklevel=2)

        results = score_shards(self._analyser.shards(a, b), self.settings, (), self._analyser.workers)
        return np.concatenate([np.empty(0), *(result.scores[0] for result in results)])

    def explain(self, a: Text, b: Text) -> Explanation:
        texts = self._read([checked(a, "a"), checked(b, "b")], "texts")
        parses = self._analyser.parse(texts)
        explanation = explain(Corpus.of(*self._analyser.analyse(parses)), parses, 0, 1, self.settings)
        return explanation.showing(*map(plain, texts))

    def gram(self, texts: Texts, other: Texts | None = None, *, psd: bool = False) -> Floats:
        """A row for each of `texts`, a column for each of `other` (by default, `texts` again).

        With `psd`, the kernel is positive semi-definite: cosines are not clamped, and the aligned scorer,
        which has no such form, gives way to the partial tree kernel on the same trees.
        """
        definite = kernel_of(self.settings).definite(self.settings)
        settings = definite if psd else self.settings
        rows, columns = self._read(texts, "texts"), None if other is None else self._read(other, "other")
        if not rows or columns == []:
            return np.zeros((len(rows), len(columns or [])))
        first = self._analyser.corpus(rows)
        second = first if columns is None else self._analyser.corpus(columns)
        matrix = retrieval.all_pairs(first, second, settings, self._analyser.workers.count)
        if other is None and settings != definite:
            _warn_not_psd(matrix)
        return matrix

    def search(self, queries: Texts, corpus: Texts, k: int = 10, *, candidates: int | None = None) -> list[list[Hit]]:
        """For each query, the `k` most similar texts of `corpus`, which is analysed once and kept.

        The model re-ranks the `candidates` nearest texts of a vector index: by default 20·k, at least 200.
        """
        if k < 1:
            raise InputError(f"k must be at least 1, not {k}.")
        given = _listed(corpus, "corpus")
        asked, texts = self._read(queries, "queries"), _texts(given, "corpus")
        if not asked or not texts:
            return [[] for _ in asked]
        count = max(k, candidates or max(200, 20 * k))
        self._read(texts[:: 1 + len(texts) // _TEXTS_SAMPLED], "corpus")
        kept = self._analyser.kept_corpus(texts)
        found = retrieval.nearest(
            self._analyser.corpus(asked), kept, self.settings, k, count, self._analyser.workers.count
        )
        shown = [original if isinstance(original, str) else plain(text) for original, text in zip(given, texts)]
        return [[Hit(position, shown[position], score) for position, score in hits] for hits in found]

    def duplicates(self, texts: Texts, threshold: float = 0.9) -> list[Duplicate]:
        """The pairs of positions whose texts score at least `threshold`, most similar first."""
        if not 0 <= threshold <= 1:
            raise InputError(f"threshold must be from 0 to 1, not {threshold}.")
        if len(ready := self._read(texts, "texts")) < 2:
            return []
        return retrieval.near_duplicates(
            self._analyser.kept_corpus(ready), self.settings, threshold, self._analyser.workers.count
        )

    def fit(self, corpus: Texts) -> "Model":
        """Take word statistics from `corpus`, each text being one document. Returns this model."""
        texts = _texts(corpus, "corpus")
        if not any(map(plain, texts)):
            raise InputError("fit needs at least one text that is not empty.")
        self._analyser.statistics = self._analyser.count(texts)
        return self

    def save(self, path: str | Path) -> None:
        """Write the settings and statistics as one JSON file. Vectors and parser are named, not copied."""
        statistics = self._analyser.own_statistics()
        content = {
            "treesim": __version__,
            "settings": self._analyser.pinned_settings().as_dict(),
            "statistics": statistics and statistics.as_dict(),
            "tag_vectors": self._analyser.tag_vectors,
        }
        target = Path(path).expanduser()
        write_versioned(target / _SAVED_NAME if target.is_dir() else target, content, indent=None)

    def _read(self, texts: Texts, name: str) -> list[Text]:
        ready = _texts(texts, name)
        for caution in cautions(ready, self.settings):
            warnings.warn(caution, UnreliableScoreWarning, stacklevel=3)
        return ready


class UnreliableScoreWarning(UserWarning):
    """Some texts are of a kind that the model does not handle."""


class EmptyTextWarning(UserWarning):
    """Some pairs have an empty text."""


def _listed(texts: Any, name: str) -> list[Any]:
    if name == "corpus" and isinstance(texts, str):
        raise InputError("corpus must be a list of texts. For a file, pass open(path).read().splitlines().")
    if isinstance(texts, Text):
        return [texts]
    if not isinstance(texts, Iterable) or isinstance(texts, bytes) or getattr(texts, "ndim", 1) != 1:
        raise InputError(f"{name} must be a text or a list of texts, not {type(texts).__name__}.")
    return list(texts)


def _texts(texts: Texts, name: str) -> list[Text]:
    return [checked(text, f"{name}[{index}]") for index, text in enumerate(_listed(texts, name))]


def _warn_not_psd(matrix: Floats) -> None:
    from scipy.linalg import eigvalsh

    smallest = eigvalsh(matrix, subset_by_index=(0, 0))[0]
    if smallest < -1e-6:
        warnings.warn(
            f"This Gram matrix is not positive semi-definite: its smallest eigenvalue is {smallest:.3g}. "
            "Use psd=True (--psd) for a kernel that always is.",
            stacklevel=3,
        )
