"""The Python interface: `treesim.load(...)` and what a model can do."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, overload

import numpy as np

from treesim import __version__
from treesim.config import environment
from treesim.config.presets import anchored, is_saved_model, load_settings
from treesim.config.recipe import corpus_path, weighting_identity
from treesim.datasets.columns import number
from treesim.errors import InputError
from treesim.evaluation.calibration import Calibration, calibrate, threshold_for
from treesim.explain.explanation import Explanation
from treesim.explain.verdict import Verdict
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import kernel_of
from treesim.parsing.models import kept_parser
from treesim.parsing.parse import Text, checked, plain
from treesim.runtime.analysis import Analyser
from treesim.runtime.arguments import Texts, given_texts, listed, ready_texts
from treesim.runtime.cautions import cautions
from treesim.runtime.check import check_pairs
from treesim.runtime.workers import Workers
from treesim.search import retrieval
from treesim.search.retrieval import Duplicate, Hit
from treesim.settings import Settings
from treesim.storage.manifest import read_versioned, write_versioned
from treesim.weights.schemes import TagVectors
from treesim.weights.statistics import Statistics
from treesim.weights.tag_vectors import load_tag_vectors

_SAVED_NAME = "model.json"
_EXACT_EIGENVALUES = 500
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
        _check_pairing("score", a, b)
        return self._analyser.score(a, b)

    @overload
    def check(self, a: str, b: str) -> Verdict: ...  # type: ignore[overload-overlap]
    @overload
    def check(self, a: Iterable[Text], b: Iterable[Text]) -> list[Verdict]: ...
    def check(self, a: Texts, b: Texts) -> Verdict | list[Verdict]:
        """Whether two texts mean the same. Two lists give a verdict for each position."""
        first, second = given_texts(a, "a"), given_texts(b, "b")
        _check_pairing("check", self._read(first, "a"), self._read(second, "b"))
        verdicts = check_pairs(self._analyser, first, second)
        return verdicts[0] if isinstance(a, Text) and isinstance(b, Text) else verdicts

    def calibrate(self, a: Texts, b: Texts, labels: Iterable[Any], precision: float = 0.95) -> Calibration:
        """Set the thresholds so that this share of the pairs called `same` are, going by your labels."""
        if not 0.5 <= precision < 1:
            raise InputError(f"precision must be at least 0.5 and below 1, not {precision}.")
        truth = _truths(labels)
        chances = np.array([verdict.probability for verdict in self.check(listed(a, "a"), listed(b, "b"))])
        if len(truth) != len(chances):
            raise InputError(f"There are {len(truth)} labels for {len(chances)} pairs. Give one for each.")
        found = calibrate(chances, truth, precision)
        if found.threshold is None:
            warnings.warn(found.message, stacklevel=2)
            return found
        threshold, surely_not = max(found.threshold, 1e-3), threshold_for(1 - chances, 1 - truth, precision)
        below = self.settings.different_below if surely_not is None else 1 - surely_not
        self._analyser.settings = self.settings.changed(same_from=threshold, different_below=min(below, threshold))
        return found

    def explain(self, a: Text, b: Text) -> Explanation:
        return self._analyser.explain(*self._read([checked(a, "a"), checked(b, "b")], "texts"))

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
        matrix = retrieval.all_pairs(first, second, self._analyser.scorer(settings, rows, columns or rows))
        if other is None and settings != definite:
            _warn_not_psd(matrix)
        return matrix

    def search(self, queries: Texts, corpus: Texts, k: int = 10, *, candidates: int | None = None) -> list[list[Hit]]:
        """For each query, the `k` most similar texts of `corpus`, which is analysed once and kept.

        The model re-ranks the `candidates` nearest texts of a vector index: by default 20·k, at least 200.
        """
        if k < 1:
            raise InputError(f"k must be at least 1, not {k}.")
        given = listed(corpus, "corpus")
        asked, texts = self._read(queries, "queries"), ready_texts(given, "corpus")
        if not asked or not texts:
            return [[] for _ in asked]
        count = max(k, candidates or max(200, 20 * k))
        self._read(texts[:: 1 + len(texts) // _TEXTS_SAMPLED], "corpus")
        kept = self._analyser.kept_corpus(texts)
        found = retrieval.nearest(
            self._analyser.corpus(asked),
            kept,
            self.settings,
            k,
            count,
            self._analyser.scorer(self.settings, asked, texts),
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
            self._analyser.kept_corpus(ready),
            self.settings,
            threshold,
            self._analyser.scorer(self.settings, ready, ready),
        )

    def fit(self, corpus: Texts) -> "Model":
        """Take word statistics from `corpus`, each text being one document. Returns this model."""
        texts = ready_texts(corpus, "corpus")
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
        ready = ready_texts(texts, name)
        for caution in cautions(ready, self.settings):
            warnings.warn(caution, UnreliableScoreWarning, stacklevel=3)
        return ready


class UnreliableScoreWarning(UserWarning):
    """Some texts are of a kind that the model does not handle."""


class EmptyTextWarning(UserWarning):
    """Some pairs have an empty text."""


def _check_pairing(method: str, a: Sequence[Text], b: Sequence[Text]) -> None:
    if len(a) != len(b):
        raise InputError(f"{method} pairs texts by position, but got {len(a)} and {len(b)}. For all pairs, use gram.")
    if empty := sum(not plain(x) or not plain(y) for x, y in zip(a, b)):
        warnings.warn(f"{empty} of {len(a)} pairs have an empty text and score 0.", EmptyTextWarning, stacklevel=3)


def _truths(labels: Iterable[Any]) -> Floats:
    truths = []
    for index, label in enumerate(labels):
        if (truth := {"same": 1, "different": 0}.get(label, number(label))) not in (0, 1):
            raise InputError(f"labels[{index}] is {label!r}. Give True or False, 1 or 0, or 'same' or 'different'.")
        truths.append(truth)
    return np.array(truths, dtype=float)


def _warn_not_psd(matrix: Floats) -> None:
    """A few dozen products with a vector find a negative eigenvalue; proving that there is none takes cubic time."""
    from scipy.sparse.linalg import lobpcg

    if len(matrix) <= _EXACT_EIGENVALUES:
        smallest, at_most = np.linalg.eigvalsh(matrix)[0], ""
    else:
        with warnings.catch_warnings(action="ignore"):  # that it has not converged
            start = np.random.default_rng(0).standard_normal((len(matrix), 1))
            smallest, at_most = lobpcg(matrix, start, largest=False, maxiter=60)[0][0], " or less"
    if smallest < -1e-6:
        warnings.warn(
            f"This Gram matrix is not positive semi-definite: its smallest eigenvalue is {smallest:.3g}{at_most}. "
            "Use psd=True (--psd) for a kernel that always is.",
            stacklevel=3,
        )
