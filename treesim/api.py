"""The Python interface: `treesim.load(...)` and what a model can do."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, overload

import numpy as np

from treesim.analysis.saved import SAVED_NAME, definition_of, to_save
from treesim.analysis.toolkit import Analyser
from treesim.documents.document import Document
from treesim.documents.reading import read_document
from treesim.errors import InputError
from treesim.evaluation.calibration import Calibration, calibrate, threshold_for
from treesim.jobs.arguments import (
    Texts,
    answers_to_grade,
    given_texts,
    listed,
    name_files,
    ready_texts,
    truths,
    warn_about,
)
from treesim.jobs.check import check_pairs
from treesim.jobs.diff.changes import Diff
from treesim.jobs.diff.comparing import compare_documents
from treesim.jobs.grade import grade_answers
from treesim.jobs.search import retrieval
from treesim.jobs.search.deduplication import Deduplication, deduplicate
from treesim.jobs.search.duplicates import every_duplicate
from treesim.jobs.search.retrieval import Duplicate, Hit
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import kernel_of
from treesim.parsing.parse import Text, checked, plain
from treesim.results.explanation import Explanation
from treesim.results.grade import Grade
from treesim.results.verdict import Verdict
from treesim.settings import Settings
from treesim.storage.manifest import write_versioned
from treesim.weights.schemes import TagVectors
from treesim.weights.statistics import Statistics
from treesim.workers.pool import Workers

_EXACT_EIGENVALUES = 500
_TEXTS_SAMPLED = 200  # of a corpus, for warnings, on each search


def load(
    model: str | Path = "default", *, jobs: int = 0, cluster: str = "", cache: bool = True, **overrides: Any
) -> "Model":
    """A preset, a TOML file or a saved model, with any settings overridden.

    `jobs` is the number of cores to use (0: all), `cluster` the address of a Dask scheduler.
    With `cache=False`, nothing about your texts is written to disk.
    """
    return Model(*definition_of(model, overrides), jobs=jobs, cluster=cluster, cache=cache)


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
        self.analyser = Analyser(settings, Workers(jobs, cluster), statistics, tag_vectors, cache)

    @property
    def settings(self) -> Settings:
        return self.analyser.settings

    def __repr__(self) -> str:
        return f"Model({', '.join(f'{name}={value!r}' for name, value in self.settings.in_effect().items())})"

    def score(self, texts_a: Texts, texts_b: Texts) -> Floats:
        """The similarity of each text with the one at the same position."""
        a, b = self._read(texts_a, "texts_a"), self._read(texts_b, "texts_b")
        _check_pairing("score", a, b)
        return self.analyser.score(a, b)

    @overload
    def check(self, a: str, b: str) -> Verdict: ...  # type: ignore[overload-overlap]
    @overload
    def check(self, a: Iterable[Text], b: Iterable[Text]) -> list[Verdict]: ...
    def check(self, a: Texts, b: Texts) -> Verdict | list[Verdict]:
        """Whether two texts mean the same. Two lists give a verdict for each position."""
        first, second = given_texts(a, "a"), given_texts(b, "b")
        _check_pairing("check", self._read(first, "a"), self._read(second, "b"))
        verdicts = check_pairs(self.analyser, first, second)
        return verdicts[0] if isinstance(a, Text) and isinstance(b, Text) else verdicts

    def grade(self, answers: Texts, references: Any, questions: Texts | None = None) -> list[Grade]:
        """Whether each answer is right. Each item of `references` is a string or a list of them."""
        given, own, asked = answers_to_grade(answers, references, questions)
        self._read(given, "answers")
        return grade_answers(self.analyser, given, own, asked)

    def diff(self, old: str | Path, new: str | Path) -> Diff:
        """What changed in meaning between two versions of a document. A string is a text, and a `Path` a file."""
        for name, version in (("old", old), ("new", new)):
            if not isinstance(version, str | Path):
                raise InputError(f"{name} must be a text or a Path, not {type(version).__name__}.")
        if name_files(old, new):
            warnings.warn("Comparing the names of two files. To compare the files, give each as a Path.", stacklevel=2)
        a, b = (
            read_document(own.expanduser()) if isinstance(own, Path) else Document.of_text(own) for own in (old, new)
        )
        names = (old.name if isinstance(old, Path) else "old", new.name if isinstance(new, Path) else "new")
        return compare_documents(self.analyser, a, b, names)

    def calibrate(
        self,
        a: Texts,
        b: Any,
        labels: Iterable[Any],
        precision: float = 0.95,
        *,
        grades: bool = False,
        questions: Texts | None = None,
    ) -> Calibration:
        """Set the thresholds so that, going by your labels, this share of the pairs called `same` are.

        With `grades`, `questions` or lists in `b`, these are answers and references, and the pass mark is set.
        """
        if not 0.5 <= precision < 1:
            raise InputError(f"precision must be at least 0.5 and below 1, not {precision}.")
        a, b, truth = listed(a, "a"), listed(b, "b"), np.array(truths(labels))
        if len(truth) != len(a):
            raise InputError(f"There are {len(truth)} labels for {len(a)} pairs. Give one for each.")
        grades = grades or questions is not None or any(isinstance(item, list) for item in b)
        chances = np.array([own.probability for own in (self.grade(a, b, questions) if grades else self.check(a, b))])
        found = calibrate(chances, truth, precision)
        if found.threshold is None:
            warnings.warn(found.message, stacklevel=2)
        elif grades:
            self.analyser.settings = self.settings.changed(pass_from=found.threshold)
        else:
            surely_not = threshold_for(1 - chances, 1 - truth, precision)
            below = min(self.settings.different_below if surely_not is None else 1 - surely_not, found.threshold)
            self.analyser.settings = self.settings.changed(same_from=found.threshold, different_below=below)
        return found

    def explain(self, a: Text, b: Text) -> Explanation:
        return self.analyser.explain(*self._read([checked(a, "a"), checked(b, "b")], "texts"))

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
        first = self.analyser.corpus(rows)
        second = first if columns is None else self.analyser.corpus(columns)
        matrix = retrieval.all_pairs(first, second, self.analyser.scorer(settings, rows, columns or rows))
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
        kept = self.analyser.kept_corpus(texts)
        found = retrieval.nearest(
            self.analyser.corpus(asked),
            kept,
            self.settings,
            k,
            count,
            self.analyser.scorer(self.settings, asked, texts),
        )
        shown = [original if isinstance(original, str) else plain(text) for original, text in zip(given, texts)]
        return [[Hit(position, shown[position], score) for position, score in hits] for hits in found]

    def duplicates(self, texts: Texts, threshold: float = 0.9) -> list[Duplicate]:
        """The pairs of positions whose texts score at least `threshold`, most similar first."""
        return list(every_duplicate(self.analyser, self._read(texts, "texts"), threshold).rows)

    def deduplicate(self, texts: Texts, *, threshold: float | None = None, against: Texts = ()) -> Deduplication:
        """Group the texts that `check` calls the same as an earlier one, or that score at least `threshold` with it.

        Those that repeat a text of `against` are set apart.
        """
        return deduplicate(self.analyser, self._read(texts, "texts"), self._read(against, "against"), threshold)

    def fit(self, corpus: Texts) -> "Model":
        """Take word statistics from `corpus`, each text being one document. Returns this model."""
        texts = ready_texts(corpus, "corpus")
        if not any(map(plain, texts)):
            raise InputError("fit needs at least one text that is not empty.")
        self.analyser.statistics = self.analyser.count(texts)
        return self

    def save(self, path: str | Path) -> None:
        """Write the settings and statistics as one JSON file. Vectors and parser are named, not copied."""
        target = Path(path).expanduser()
        write_versioned(target / SAVED_NAME if target.is_dir() else target, to_save(self.analyser), indent=None)

    def _read(self, texts: Texts, name: str) -> list[Text]:
        ready = ready_texts(texts, name)
        warn_about(ready, self.settings)
        return ready


class EmptyTextWarning(UserWarning):
    """Some pairs have an empty text."""


def _check_pairing(method: str, a: Sequence[Text], b: Sequence[Text]) -> None:
    if len(a) != len(b):
        fix = "Give two lists of one length." if method == "check" else "For all pairs, use gram."
        raise InputError(f"{method} pairs texts by position, but got {len(a)} and {len(b)}. {fix}")
    if empty := sum(not plain(x) or not plain(y) for x, y in zip(a, b)):
        warnings.warn(f"{empty} of {len(a)} pairs have an empty text and score 0.", EmptyTextWarning, stacklevel=3)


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
