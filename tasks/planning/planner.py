"""From what the user asked for to a plan: fetching models, and falling back where that is allowed."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from treesim.common.notices import notify
from treesim.config import environment
from treesim.config.dataset import Dataset, ReadOptions
from treesim.config.migration import notice
from treesim.config.multilingual import multilingual_settings
from treesim.config.presets import anchored, load_model, preset_names, read_config
from treesim.config.profiles import BASELINES
from treesim.config.recipe import Recipe, corpus_path, weighting_identity
from treesim.config.resources import Resource
from treesim.config.saved_models import saved_file
from treesim.config.settings import Settings
from treesim.datasets import catalogue
from treesim.errors import TreesimError, UnavailableError, describe
from treesim.evaluation.experiments import point_label
from treesim.judge.networks import fetch_network, require_verdicts
from treesim.languages.routing import is_foreign_share
from treesim.neural.hub import revision_of
from treesim.parsing.models import choose_parser, peek_parser
from treesim.vectors.sources import fetch_vectors
from treesim_tasks.planning.plan import LookupTrial, Plan, Trial
from treesim_tasks.read_pairs import ReadPairs
from treesim_tasks.stage import Site, Stage, graph

DEFAULT_MODELS = ("default", "encoder", "acvt", "wvd", "tfidf-average")
MEANING_MODELS = ("default", "careful", "encoder", "nli")
MULTILINGUAL_MODELS = ("multilingual", "multilingual-encoder", "multilingual-nli")
_COSINE = "encoder"
_TRAINED_ON_STS = (
    "The cross-encoder was trained on STS-B, which is drawn from the STS sets, so its figures there flatter it."
)
OVERRIDE_FLAGS = ("parser", "vectors", "encoder", "nli", "weights", "tree", "kernel", "mu", "lam")
_notify_once = cache(notify)  # Luigi runs a goal again after its stages


def split_names(value: str) -> list[str]:
    """A comma-separated list, unless the whole is the path of a file."""
    if "," in value and os.path.isfile(Path(value).expanduser()):  # noqa: PTH113  (Path raises if the list is too long for a name)
        return [value]
    return [name.strip() for name in value.split(",") if name.strip()]


def _tell_of(model: str, not_applied: Mapping[str, Any]) -> None:
    if not_applied:
        _notify_once(notice(model, not_applied))


@dataclass(frozen=True)
class Request:
    """A goal's flags."""

    datasets: Sequence[str] = ()
    models: Sequence[str] = ()
    config: str = ""
    overrides: Mapping[str, Any] = field(default_factory=dict)
    reading: Mapping[str, Any] = field(default_factory=dict)
    check: bool = False

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(**self.reading)

    def resolved_models(self, defaults: Sequence[str]) -> dict[str, Settings]:
        """A config that `extends` a preset, or stands alone, is a model. Any other changes the named ones."""
        names, changes = list(self.models), dict[str, Any]()
        if self.config:
            not_applied = load_model(self.config).not_applied  # so that a mistake in it is blamed on it
            table = {"extends": ""} if saved_file(Path(self.config)) else read_config(Path(self.config))[0]
            if "extends" in table or not names:
                names.append(self.config)
            else:
                changes = table
                _tell_of(self.config, not_applied)
        names = list(dict.fromkeys(names or defaults))
        stems = [*preset_names(), *(Path(name).stem for name in names if name not in preset_names())]
        labels = [Path(name).stem if stems.count(Path(name).stem) == 1 else name for name in names]
        models = {}
        for label, name in zip(labels, names):
            settings, not_applied = load_model(name)
            _tell_of(name, not_applied)
            models[label] = self.overridden(settings.changed(**changes))
        return models

    @property
    def beside_default(self) -> "Request":
        """A saved or trained model that is named alone is shown beside `default`."""
        is_saved = [name not in preset_names() and saved_file(Path(name).expanduser()) for name in self.models]
        return replace(self, models=["default", *self.models]) if is_saved and all(is_saved) else self

    def overridden(self, settings: Settings) -> Settings:
        """A baseline has no word vectors or kernel of ours to override."""
        kept = settings.kernel_entry.fixed
        return settings.changed(**anchored({k: v for k, v in self.overrides.items() if k not in kept}, Path()))


class Planner:
    """With `dry`, nothing is fetched, run or recorded, and every data set is assumed to be obtainable."""

    def __init__(self, site: Site, dry: bool = False) -> None:
        self.site, self.dry = site, dry
        self.notes: list[str] = []
        self.executed: list[Stage] = []
        self._parsers: dict[tuple[str, str], Resource] = {}
        self._vectors: dict[object, Resource] = {}

    def note(self, message: str) -> None:
        notify(message)
        self.notes.append(message)

    def obstacle(self, datasets: Iterable[Dataset]) -> str | None:
        """Read data sets now, because what is planned next depends on whether they can be had."""
        if self.dry:
            return None
        for task in graph(ReadPairs(site=self.site, dataset=dataset) for dataset in datasets):
            if not task.complete():
                try:
                    task.run()
                except (TreesimError, PermissionError) as error:
                    return describe(error)
                self.executed.append(task)
        return None

    def recipe(self, settings: Settings, job: str = "score") -> Recipe:
        corpus, weighting, vectors = corpus_path(settings), weighting_identity(settings), self.vectors(settings)
        parser = self._parser(settings.parser, settings.language_code)
        counted = catalogue.user_file(corpus, ReadOptions(), is_corpus=True) if corpus else None
        if vectors.kind == "encoder":
            settings = settings.changed(encoder_revision=revision_of(vectors))
        if job != "score" and (warning := require_verdicts(settings)) and warning not in self.notes:
            self.note(warning)
        setting = settings.scoring_network if job == "score" else "nli" if job in BASELINES else "judge"
        network = fetch_network(settings, setting, may_download=not self.dry) if setting else None
        return Recipe(settings.changed(parser=parser.kind), parser, vectors, weighting, counted, network)

    def vectors(self, settings: Settings) -> Resource:
        key = (settings.vectors, settings.encoder, settings.encoder_revision, settings.allow_pickle)
        if key not in self._vectors:
            self._vectors[key] = fetch_vectors(settings, may_download=not self.dry)
        return self._vectors[key]

    def _parser(self, name: str, language_code: str) -> Resource:
        if (name, language_code) not in self._parsers:
            record, choose = environment.parser_record(Path(self.site.home)), peek_parser if self.dry else choose_parser
            self._parsers[name, language_code] = choose(name, record, language_code)
        return self._parsers[name, language_code]

    def trial(self, label: str, settings: Settings, datasets: Sequence[Dataset], job: str = "score") -> Trial:
        foreign = tuple(dataset for dataset in datasets if settings.routes and self.is_foreign(dataset))
        if not foreign:
            return Trial((label,), self.recipe(settings, job), tuple(datasets), job=job)
        for dataset in foreign:
            note = f"{dataset.name}: some of it is not English, so all of it is read with the multilingual networks."
            if note not in self.notes:
                self.note(note)
        multilingual = self.recipe(multilingual_settings(settings), job)
        own = multilingual if len(foreign) == len(datasets) else self.recipe(settings, job)
        return Trial((label,), own, tuple(datasets), job=job, multilingual=multilingual, foreign=foreign)

    def is_foreign(self, dataset: Dataset) -> bool:
        """A data set is a corpus: all of its rows have the same networks, so that their scores can be compared."""
        if not dataset.path:
            return bool(catalogue.entry(dataset.name).get("multilingual"))
        source = ReadPairs(site=self.site, dataset=dataset)
        if self.obstacle([dataset]) or not source.complete():
            return False
        return is_foreign_share(source.facts["foreign"], source.facts["rows"])

    def trials(self, models: Mapping[str, Settings], datasets: Sequence[Dataset], check: bool) -> tuple[Trial, ...]:
        """Every model's scores, and its verdicts, grades or support where the data or `check` calls for them."""
        jobs = {dataset: self.job_of(dataset) for dataset in datasets}
        check |= "check" in jobs.values()
        pairs = [dataset for dataset in datasets if jobs[dataset] != "verify"]
        chosen = {
            "check": [dataset for dataset in pairs if check and jobs[dataset] != "grade"],
            "grade": [dataset for dataset in datasets if jobs[dataset] == "grade"],
            "verify": [dataset for dataset in datasets if jobs[dataset] == "verify"],
        }
        # Models that differ only in how much entailment enters their score give the same verdicts.
        judging: dict[Settings, str] = {}
        for label, settings in models.items():
            if settings.kernel_entry.has_penalties:
                judging.setdefault(settings.changed(entailment=0, entailment_scale=1), label)
        trials = [self.trial(label, settings, pairs) for label, settings in models.items() if pairs]
        for (job, of_job), label in product(chosen.items(), judging.values()):
            if of_job:
                trials.append(self.trial(job if label == "default" else f"{job}: {label}", models[label], of_job, job))
        if chosen["verify"] and not judging:
            require_verdicts(next(iter(models.values())))
        return (*trials, *self.baselines(trials))

    def baselines(self, trials: Sequence[Trial]) -> list[Trial]:
        """Beside the first that verifies, on the catalogue's sets."""
        first = next((trial for trial in trials if trial.job == "verify"), None)
        public = tuple(each for each in first.datasets if not each.path and each not in first.foreign) if first else ()
        if not first or not public:
            return []
        return [Trial((name,), self.recipe(first.recipe.settings, name), public, job=name) for name in BASELINES]

    def job_of(self, dataset: Dataset) -> str:
        if not dataset.path:
            return str(catalogue.entry(dataset.name).get("job", "score"))
        source = ReadPairs(site=self.site, dataset=dataset)
        if self.obstacle([dataset]) or not source.complete() or not source.facts["answers"]:
            return "score"
        return "verify" if source.facts.get("sources") else "grade"

    def sweep(
        self, label: str, settings: Settings, points: Iterable[Mapping[str, Any]], datasets: Sequence[Dataset]
    ) -> list[Trial]:
        """Trials for variations of a model. Those that differ only in μ and λ are scored in one pass."""
        groups: dict[Settings, dict[str, Settings]] = {}
        for point in points:
            varied = settings.changed(**anchored(point, Path()))
            shared = varied.changed(mu=1, lam=1) if varied.kernel_entry.scores_grids else varied
            groups.setdefault(shared, {})[point_label(label, **point)] = varied
        trials = []
        for members in groups.values():
            first = next(iter(members.values()))
            if len(members) > 1 and first.kernel_entry.scores_grids:
                grid = tuple((varied.mu, varied.lam) for varied in members.values())
                trials.append(Trial(tuple(members), self.recipe(first), tuple(datasets), grid))
            else:
                trials += [self.trial(name, varied, datasets) for name, varied in members.items()]
        return trials

    def evaluation(self, request: Request) -> Plan:
        """The plan of `EvaluateAll`."""
        named = {name: catalogue.query_sets_named(name) for name in request.datasets}
        query_sets = list(dict.fromkeys(each for found in named.values() for each in found))
        of_pairs = [name for name, found in named.items() if not found]
        lookups = self.lookups(request, query_sets) if query_sets else ()
        if query_sets and not of_pairs:
            return Plan("treesim evaluation", (), (), tuple(self.notes), lookups=lookups)
        return replace(self._evaluation_of_pairs(replace(request, datasets=of_pairs)), lookups=lookups)

    def lookups(self, request: Request, query_sets: Sequence[str]) -> tuple[LookupTrial, ...]:
        """Always beside a threshold on the cosine."""
        models = request.beside_default.resolved_models(["default"])
        models.setdefault(_COSINE, replace(request, models=[_COSINE], config="").resolved_models([])[_COSINE])
        recipes = {
            label: self.recipe(settings, "check" if settings.kernel_entry.has_penalties else "score")
            for label, settings in models.items()
        }
        return tuple(LookupTrial(label, recipe, name) for name in query_sets for label, recipe in recipes.items())

    def _evaluation_of_pairs(self, request: Request) -> Plan:
        """Only what was not asked for by name may be left out."""
        datasets = catalogue.select(request.datasets or ["sts19"], request.options)
        asks_meaning = any(not dataset.path and self.job_of(dataset) != "score" for dataset in datasets)
        is_multilingual = any(not each.path and catalogue.entry(each.name).get("multilingual") for each in datasets)
        usual = MEANING_MODELS if asks_meaning else DEFAULT_MODELS
        models = request.beside_default.resolved_models(MULTILINGUAL_MODELS if is_multilingual else usual)
        if not request.datasets and (reason := self.obstacle(datasets)):
            self.note(f"Evaluating lee instead of sts19, which the next run will try again. {reason}")
            datasets = [Dataset("lee")]
        contextual = [label for label, settings in models.items() if settings.vectors == "contextual"]
        if contextual and not (request.models or request.config or request.overrides.get("vectors") == "contextual"):
            try:
                self.vectors(models[contextual[0]])
            except UnavailableError as error:
                self.note(f"Going on without {' and '.join(contextual)}. {error}")
                models = {label: settings for label, settings in models.items() if label not in contextual}
        trials = self.trials(models, datasets, request.check)
        if any(
            model.cross_encoder == Settings().cross_encoder
            for model in models.values()
            if model.scoring_network == "cross_encoder"
        ):
            self.notes.append(_TRAINED_ON_STS)
        return Plan("treesim evaluation", trials, tuple(trial.labels[0] for trial in trials), tuple(self.notes))
