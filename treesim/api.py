"""The Python interface: `treesim.load(...)` and what a model can do."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, overload

import numpy as np

from treesim.analysis.corpora import Corpora
from treesim.analysis.saved import definition_of, model_file, save_model
from treesim.analysis.toolkit import Toolkit
from treesim.common.optional import require
from treesim.config.settings import Settings
from treesim.datasets.transcripts import last_question
from treesim.documents.document import Document
from treesim.documents.loading import read_document
from treesim.errors import FileNameWarning, InputError
from treesim.evaluation.calibration import Calibration
from treesim.jobs.arguments import (
    Texts,
    answers_to_grade,
    given_texts,
    labelled_rows,
    listed,
    name_files,
    ready_texts,
    warn_about,
    warn_about_corpus,
)
from treesim.jobs.calibrate import calibrated, chances_of
from treesim.jobs.check import check_pairs
from treesim.jobs.diff.comparing import compare_documents
from treesim.jobs.diff.result import Diff
from treesim.jobs.grade import grade_answers
from treesim.jobs.routing import by_language, corpus_tools, picked
from treesim.jobs.score import explain_pair, score_pairs, scorer
from treesim.jobs.search import retrieval
from treesim.jobs.search.deduplication import Deduplication, deduplicate
from treesim.jobs.search.duplicates import every_duplicate
from treesim.jobs.search.retrieval import Duplicate, Hit
from treesim.jobs.verify import RecentSources, recent_sources, verify_answers
from treesim.jobs.verify_arguments import answers_to_verify
from treesim.kernels.definiteness import warn_if_not_psd
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import kernel_of
from treesim.languages.routing import sourced_row
from treesim.parsing.parse import Text, checked, plain
from treesim.results.explanation import Explanation
from treesim.results.grade import Grade
from treesim.results.support import Support
from treesim.results.training import Training
from treesim.results.verdict import Verdict
from treesim.storage.outputs import check_writable
from treesim.storage.sentence_cache import SentenceCache
from treesim.weights.schemes import TagVectors
from treesim.weights.statistics import Statistics
from treesim.workers.pool import Workers

_TEXTS_SAMPLED = 200  # of a corpus, for warnings, on each search


def load(
    model: str | Path = "default", *, jobs: int = 0, cluster: str = "", cache: bool = False, **overrides: Any
) -> "Model":
    """A model. Nothing is fetched until it is first used.

    Args:
        model: a preset, a TOML file or a saved model.
        jobs: cores to use; 0 is all.
        cluster: the address of a Dask scheduler.
        cache: keep the analyses of your texts on disk, for later calls. They hold the texts.
        overrides: any settings; `model.settings` has them all.

    Returns:
        A `Model`. Verdicts of any kind need one with the aligned scorer: `default`, `fast` or `careful`.

    Example:
        >>> import treesim
        >>> model = treesim.load()
        >>> treesim.load("acvt", mu=0.3).settings.mu
        0.3
    """
    return Model(*definition_of(model, overrides), jobs=jobs, cluster=cluster, cache=cache)


class Model:
    """Scores texts. One string counts as a list of one; None and NaN are empty texts, which score 0."""

    def __init__(
        self,
        settings: Settings,
        statistics: Statistics | None = None,
        tag_vectors: TagVectors | None = None,
        not_applied: Mapping[str, Any] | None = None,
        *,
        jobs: int = 0,
        cluster: str = "",
        cache: bool | SentenceCache = False,
    ) -> None:
        self.tools = Toolkit(settings, Workers(jobs, cluster), statistics, tag_vectors, cache)
        self.corpora = Corpora(self.tools)
        self.not_applied = dict(not_applied or {})  # what an earlier release stored, and this one has no use for
        self._sources: dict[bool, RecentSources] = {}  # for its own networks, and for the multilingual ones

    @property
    def settings(self) -> Settings:
        return self.tools.settings

    def __repr__(self) -> str:
        return f"Model({', '.join(f'{name}={value!r}' for name, value in self.settings.in_effect().items())})"

    def score(self, texts_a: Texts, texts_b: Texts) -> Floats:
        """The similarity of each text with the one at the same position.

        Args:
            texts_a: the first text of each pair.
            texts_b: the second of each.

        Returns:
            An array of scores. A pair with an empty text scores 0.

        Example:
            >>> others = ["The cat was chased by the dog.", "The cat chased the dog."]
            >>> model.score(["The dog chased the cat."] * 2, others)
            array([0.960, 0.614])
        """
        a, b = self._read(texts_a, "texts_a"), self._read(texts_b, "texts_b")
        _check_pairing("score", a, b)
        return score_pairs(self.tools, a, b)

    @overload
    def check(self, a: str, b: str) -> Verdict: ...  # type: ignore[overload-overlap]
    @overload
    def check(self, a: Iterable[Text], b: Iterable[Text]) -> list[Verdict]: ...
    def check(self, a: Texts, b: Texts) -> Verdict | list[Verdict]:
        """Whether two texts mean the same.

        Args:
            a: a text, or a list of them.
            b: the text to compare it with, or one for each.

        Returns:
            A `Verdict`, or for lists one for each position.

        Example:
            >>> verdict = model.check("Pay within 30 days.", "Pay within 30 months.")
            >>> verdict.label, verdict.relation
            ('different', 'contradicts')
            >>> first = verdict.differences[0]
            >>> first.kind, first.b, first.span_b
            ('quantity', 'within 30 months', (4, 20))
        """
        first, second = given_texts(a, "a"), given_texts(b, "b")
        _check_pairing("check", self._read(first, "a"), self._read(second, "b"))
        verdicts = check_pairs(self.tools, first, second)
        return verdicts[0] if isinstance(a, Text) and isinstance(b, Text) else verdicts

    def grade(self, answers: Texts, references: Any, questions: Texts | None = None) -> list[Grade]:
        """Whether each answer is right.

        Args:
            answers: the answers to grade.
            references: for each answer a string, or a list of them of which any will do. A dict stands for its JSON.
            questions: what each answer replies to, if you have that.

        Returns:
            A list with a `Grade` for each answer.

        Example:
            >>> grades = model.grade(
            ...     ["It was written by Mary Shelley.", "Bram Stoker wrote it."],
            ...     [["Mary Shelley", "Shelley"], "Mary Shelley"],
            ...     ["Who wrote Frankenstein?"] * 2,
            ... )
            >>> [grade.passed for grade in grades]
            [True, False]
        """
        given, choices, asked = answers_to_grade(answers, references, questions)
        self._read(given, "answers")
        return grade_answers(self.tools, given, choices, asked)

    @overload
    def verify(self, answer: str, sources: Any, question: Any = None) -> Support: ...
    @overload
    def verify(
        self, answer: Iterable[str], sources: Any, question: Any = None, *, questions: Any = None
    ) -> list[Support]: ...
    def verify(
        self, answer: Texts, sources: Any, question: Any = None, *, questions: Any = None
    ) -> Support | list[Support]:
        """Whether an answer is supported by its sources, claim by claim.

        Args:
            answer: a generated text, or a list of them.
            sources: a passage or a list of passages; for a list of answers, one such item each. A passage is a text, a
                record (a dict, or JSON), or the `pathlib.Path` of a file.
            question: what the answer replies to, if you have that: a text, or a list of chat messages.
            questions: the same for a list of answers.

        Returns:
            A `Support`, or for a list of answers one for each.

        Example:
            >>> sources = ["Refunds take 5 days.", "Shipping costs $4."]
            >>> found = model.verify("Refunds take 5 days. Shipping costs $9.", sources)
            >>> found.supported, [(claim.text, claim.status) for claim in found.claims]
            (False, [('Refunds take 5 days.', 'supported'), ('Shipping costs $9.', 'contradicted')])
            >>> found.claims[1].differences[0].message, found.claims[1].evidence[0].source
            ('the source says $4, not $9', 1)
        """
        answers = answers_to_verify(answer, sources, question if questions is None else questions, self.tools.language)
        warn_about([each.text for each in answers], self.settings)

        def verified(tools: Toolkit, rows: list[int]) -> list[Support]:
            recent = self._sources.setdefault(tools.is_sibling, recent_sources(tools))
            return verify_answers(tools, picked(answers, rows), recent)

        texts = [sourced_row(each.text, each.sources, last_question(each.question)) for each in answers]
        found = by_language(self.tools, texts, verified, network="judge")
        return found[0] if isinstance(answer, str) else found

    def diff(self, old: str | Path, new: str | Path) -> Diff:
        """What changed in meaning between two versions of a document.

        Args:
            old: a text, or the `pathlib.Path` of a file.
            new: the same for the later version.

        Returns:
            A `Diff`.

        Example:
            >>> diff = model.diff("Rent is due. You must insure the flat.", "Rent is due. You may insure the flat.")
            >>> [(change.status, [found.message for found in change.differences]) for change in diff.changes]
            [('unchanged', []), ('changed', ['must became may'])]
        """
        for name, version in (("old", old), ("new", new)):
            if not isinstance(version, str | Path):
                raise InputError(f"{name} must be a text or a Path, not {type(version).__name__}.")
        if name_files(old, new):
            advice = "Comparing the names of two files. To compare the files, give each as a Path."
            warnings.warn(advice, FileNameWarning, stacklevel=2)
        a, b = (
            read_document(version.expanduser(), self.tools.language)
            if isinstance(version, Path)
            else Document.of_text(version)
            for version in (old, new)
        )
        names = (old.name if isinstance(old, Path) else "old", new.name if isinstance(new, Path) else "new")
        return compare_documents(self.tools, a, b, names)

    def calibrate(
        self,
        a: Texts,
        b: Any,
        labels: Iterable[Any],
        precision: float = 0.95,
        *,
        grades: bool = False,
        verify: bool = False,
        questions: Texts | None = None,
    ) -> Calibration:
        """Set the model's thresholds from your own labels.

        Args:
            a: the first text of each pair, or the answers.
            b: the second of each, or the answers' references or sources.
            labels: true or false, 1 or 0, or yes or no, for each.
            precision: the share of what is called `same` or supported, or of the passes, that must be right.
            grades: whether these are answers, and the pass mark is to be set. Questions or lists in `b` imply it.
            verify: whether these are answers with their sources, and the threshold of `verify` is to be set.
            questions: those of the answers.

        Returns:
            The `threshold`, and the cross-validated `precision` and `recall` with a 95% `precision_interval` and
            `recall_interval`. If the labels are too few or the precision cannot be had, `applied` is false, `message`
            says why, a warning is given, and the model is unchanged.

        Example:
            >>> orders = [f"We shipped order {number} today." for number in range(100, 130)]
            >>> reworded = [f"Order {number} was shipped today." for number in range(100, 130)]
            >>> changed = [text.replace("shipped", "cancelled") for text in orders]
            >>> found = treesim.load().calibrate(orders * 2, reworded + changed, [1] * 30 + [0] * 30, precision=0.9)
            >>> found.applied, found.precision, found.recall
            (True, 1.0, 1.0)
        """
        job, a, b, truth = labelled_rows(a, b, labels, precision, grades or questions is not None, verify)
        chances = self._chances(job, a, b, questions)
        found, self.tools.settings = calibrated(self.settings, job, chances, truth, precision)
        if not found.applied:
            warnings.warn(found.message, stacklevel=2)
        return found

    def train(
        self,
        a: Texts,
        b: Any,
        labels: Iterable[Any],
        precision: float = 0.95,
        *,
        grades: bool = False,
        verify: bool = False,
        questions: Texts | None = None,
    ) -> Training:
        """Teach the model's judge where you draw the line, and set its thresholds. It needs the whole install.

        The trained judge lasts as long as this process, unless you `save` it.

        Args:
            a: the first text of each pair, or the answers.
            b: the second of each, or the answers' references or sources.
            labels: true or false, 1 or 0, or yes or no, for each.
            precision: the share of what is called `same` or supported, or of the passes, that must be right.
            grades: whether these are answers to grade. Questions or lists in `b` imply it.
            verify: whether these are answers with their sources.
            questions: those of the answers.

        Returns:
            A `Training`, with the figures `before` and `after`. If the model got no better, `applied` is false,
            `message` says why, and the model is unchanged.

        Example:
            >>> found = treesim.load("fast").train(["It is on."] * 2, ["It is switched on.", "It is off."], [1, 0])
            >>> found.applied, found.message[:14]
            (False, 'Too few labels')
        """
        job, a, b, truth = labelled_rows(a, b, labels, precision, grades or questions is not None, verify)
        if job == "check":
            training, settings = self._trained_judge(a, b, truth, precision)
        else:
            training, settings = self._trained_on_answers(job, a, b, questions, truth, precision)
        if training.applied:
            self.tools.settings = settings
        return training

    def _chances(self, job: str, a: list[Any], b: list[Any], questions: Texts | None) -> Floats:
        if job == "check":
            return chances_of(self.tools, job, lambda: self.check(a, b))
        return chances_of(self.tools, job, lambda: (self.verify if job == "verify" else self.grade)(a, b, questions))

    def _trained_judge(self, a: list[Any], b: list[Any], truth: Floats, precision: float) -> tuple[Training, Settings]:
        require("torch", "Training")
        from treesim.jobs.train import train_judge

        first, second = self._read(a, "a"), self._read(b, "b")
        _check_pairing("check", first, second)
        if self.tools.for_corpus([*first, *second]) is not self.tools:
            raise InputError("These pairs are not English. Train the model `multilingual` on them.")
        return train_judge(self.tools, first, second, truth, precision)

    def _trained_on_answers(
        self, job: str, a: list[Any], b: list[Any], questions: Texts | None, truth: Floats, precision: float
    ) -> tuple[Training, Settings]:
        require("torch", "Training")
        from treesim.jobs.train_answers import graded, train_on_answers, verified

        if self.tools.for_corpus(self._read(a, "a")) is not self.tools:
            raise InputError("These answers are not English. Train the model `multilingual` on them.")
        if job == "grade":
            asked = graded(self.tools, *answers_to_grade(a, b, questions))
        else:
            asked = verified(self.tools, answers_to_verify(a, b, questions, self.tools.language))
        return train_on_answers(self.tools, job, asked, truth, precision)

    def explain(self, a: Text, b: Text) -> Explanation:
        """Why two texts get their score.

        Args:
            a: one text.
            b: the other.

        Returns:
            An `Explanation`, whose terms add up to the score.

        Example:
            >>> model.explain("The dog chased the cat.", "The cat chased the dog.").penalties[0].name
            'swap'
        """
        return explain_pair(self.tools, *self._read([checked(a, "a"), checked(b, "b")], "texts"))

    def gram(self, texts: Texts, other: Texts | None = None, *, psd: bool = False) -> Floats:
        """The score of every text with every other.

        Args:
            texts: those of the rows.
            other: those of the columns; by default, `texts` again.
            psd: use a positive semi-definite kernel. Cosines are then not clamped, and the aligned scorer, which has
                no such form, gives way to the partial tree kernel on the same trees.

        Returns:
            A matrix.

        Example:
            >>> model.gram(["The bank sued.", "The firm paid.", "It rained."]).shape
            (3, 3)
        """
        rows, columns = self._read(texts, "texts"), None if other is None else self._read(other, "other")
        if not rows or columns == []:
            return np.zeros((len(rows), len(columns or [])))
        tools = corpus_tools(self.tools, [*rows, *(columns or [])])
        warn_about_corpus([*rows, *(columns or [])], tools.settings)
        definite, corpora = kernel_of(tools.settings).definite(tools.settings), self.corpora.of_toolkit(tools)
        settings = definite if psd else tools.settings
        first = corpora.of(rows)
        second = first if columns is None else corpora.of(columns)
        matrix = retrieval.all_pairs(first, second, scorer(tools, settings, rows, columns or rows))
        if other is None and settings != definite:
            warn_if_not_psd(matrix)
        return matrix

    def search(self, queries: Texts, corpus: Texts, k: int = 10, *, candidates: int | None = None) -> list[list[Hit]]:
        """The most similar texts of a corpus in memory, which is analysed once and kept.

        Args:
            queries: what to look for.
            corpus: the texts to look in.
            k: how many hits to give for each query.
            candidates: how many nearest texts of a vector index the model re-ranks: by default 20·k, at least 200.

        Returns:
            For each query, a list of (`position`, `text`, `score`), best first.

        Example:
            >>> corpus = ["The bank sued the firm.", "The firm sued the bank."]
            >>> model.search("A company took a lender to court.", corpus, k=1)[0][0].position
            1
        """
        if k < 1:
            raise InputError(f"k must be at least 1, not {k}.")
        given = listed(corpus, "corpus")
        asked, texts = self._read(queries, "queries"), ready_texts(given, "corpus")
        if not asked or not texts:
            return [[] for _ in asked]
        count = max(k, candidates or max(200, 20 * k))
        sample = self._read(texts[:: 1 + len(texts) // _TEXTS_SAMPLED], "corpus")
        shown = [original if isinstance(original, str) else plain(text) for original, text in zip(given, texts)]

        def searched(tools: Toolkit, rows: list[int]) -> list[list[Hit]]:
            """A query in another language has the corpus encoded again, by its own encoder."""
            warn_about_corpus(sample, tools.settings)
            corpora, chosen = self.corpora.of_toolkit(tools), picked(asked, rows)
            kept, score = corpora.kept(texts), scorer(tools, tools.settings, chosen, texts)
            found = retrieval.nearest(corpora.of(chosen), kept, tools.settings, k, count, score)
            return [[Hit(position, shown[position], value) for position, value in hits] for hits in found]

        return by_language(corpus_tools(self.tools, texts), [[query] for query in asked], searched)

    def duplicates(self, texts: Texts, threshold: float = 0.9) -> list[Duplicate]:
        """Every pair of near-duplicates.

        Args:
            texts: the texts to compare with each other.
            threshold: the lowest score that is listed.

        Returns:
            (`first`, `second`, `score`) for each pair of positions, most similar first.

        Example:
            >>> texts = ["The bank sued the firm.", "The firm sued the bank.", "The firm was sued by the bank."]
            >>> [(first, second) for first, second, score in model.duplicates(texts)]
            [(0, 2)]
        """
        return list(every_duplicate(self.corpora, self._read(texts, "texts"), threshold).rows)

    def deduplicate(self, texts: Texts, *, threshold: float | None = None, against: Texts = ()) -> Deduplication:
        """Group the texts that `check` calls the same as an earlier one.

        Args:
            texts: the texts to group.
            threshold: go by similarity alone, from this score.
            against: other texts; those that repeat one of them are set apart.

        Returns:
            A `Deduplication`.

        Example:
            >>> texts = ["The bank sued the firm.", "The firm sued the bank.", "The firm was sued by the bank."]
            >>> model.deduplicate(texts).groups
            [[0, 2], [1]]
        """
        return deduplicate(self.tools, self._read(texts, "texts"), self._read(against, "against"), threshold)

    def fit(self, corpus: Texts) -> "Model":
        """Weight words by their frequency in your texts, instead of in the language at large.

        Args:
            corpus: the texts, each of which is one document.

        Returns:
            This model.

        Example:
            >>> legal = treesim.load("fast").fit(["The bank sued the firm.", "The firm paid the bank."])
        """
        texts = ready_texts(corpus, "corpus")
        if not any(map(plain, texts)):
            raise InputError("fit needs at least one text that is not empty.")
        self.tools.trees.fit(texts, self.tools.for_corpus(texts).reader)
        return self

    def save(self, path: str | Path) -> None:
        """Write the settings, thresholds and statistics as versioned JSON, and a trained judge as safetensors.

        It names its parser, vectors and plug-ins and does not contain them. `load` and `--model` take it.

        Args:
            path: a folder, or a file with a suffix such as `.json`. Beside a file, a trained judge gets its own folder.

        Example:
            >>> treesim.load("fast").save("mine.json")
            >>> treesim.load("mine.json").score("The bank sued.", "The bank sued.")
            array([1.])
        """
        file = model_file(Path(path).expanduser())
        check_writable(file, can_force=False)
        save_model(self.tools, file, self.not_applied)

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
