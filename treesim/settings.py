"""Everything that defines a model, as one frozen record."""

from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, TypeVar

from treesim.errors import InputError, unknown
from treesim.options import Option
from treesim.profiles import DEFAULT_NLI, MEASURES, Profile, profile_settings
from treesim.profiles import WEIGHTS as FITTED_WEIGHTS
from treesim.registry import (
    DEFAULT_LANGUAGE,
    DETECTED,
    ENGLISH_FIRST,
    KERNELS,
    LANGUAGES,
    OTHER_LANGUAGES,
    PENALTIES,
    VERDICT_SETTINGS,
    KernelEntry,
)
from treesim.rule_table import RULES

T = TypeVar("T")

PARSERS = ("auto", "stanza", "spacy")
WEIGHTS = ("uniform", "tfidf", "idf", "sif", "pos", "gaussian", "norm-idf", "given")
STATISTICS = ("dataset", "wordfreq", "wikipedia")
SHIPPED_JUDGES = ("default", "fast", "multilingual")
NO_JUDGE = "none"  # as the setting `judge`: the odds of `nli` alone
STOP_WORD_LISTS = ("none", "english", "paper")
_OF_KERNELS = {name: option for kernel in KERNELS.values() for name, option in kernel.settings.items()}


def _setting(default: T, stage: str, *choices: str, **limits: Any) -> T:
    return field(default=default, metadata={"option": Option(default, stage, choices, **limits)})


def _with_declared_settings(cls: type[T]) -> type[T]:
    """Add a field for each setting that the registry declares."""
    for name, option in (_OF_KERNELS | VERDICT_SETTINGS).items():
        cls.__annotations__[name] = type(option.default)
        setattr(cls, name, field(default=option.default, metadata={"option": option}))
    return cls


def _is(name: str, *values: str) -> Any:
    return lambda settings: getattr(settings, name) in values


def _has_chosen_language(settings: "Settings") -> bool:
    usual = (ENGLISH_FIRST,) if settings.kernel_entry.has_penalties else (ENGLISH_FIRST, DEFAULT_LANGUAGE)
    return settings.language not in usual


@dataclass(frozen=True)
@_with_declared_settings
class Settings:
    """Each setting names the first stage that it affects; docs/configuration.md describes them."""

    parser: str = _setting("auto", "Parse", *PARSERS)
    lowercase: bool = _setting(True, "Words")

    statistics: str = _setting("dataset", "CorpusStats")
    document_length: float = _setting(15.0, "CorpusStats", low=1, when=_is("statistics", "wordfreq", "wikipedia"))

    vectors: str = _setting("wordllama", "Embed")
    encoder: str = _setting("sentence-transformers/all-MiniLM-L6-v2", "Embed", when=_is("vectors", "contextual"))
    dimensions: int = _setting(0, "Embed")
    allow_pickle: bool = _setting(False, "Embed")

    tree: str = _setting("constituency", "AssembleTrees", "constituency", "dependency")
    stop_words: str | tuple[str, ...] = _setting("english", "AssembleTrees", *STOP_WORD_LISTS, takes_words=True)
    keep_punctuation: bool = _setting(False, "AssembleTrees")
    weights: str = _setting("tfidf", "AssembleTrees", *WEIGHTS, takes_plugin=True)
    normalize: str = _setting("auto", "AssembleTrees", "auto", "l2", "none")
    alpha: float = _setting(1e-3, "AssembleTrees", low=1e-12, when=_is("weights", "sif"))
    w: float = _setting(1e-3, "AssembleTrees", low=1e-12, when=_is("weights", "gaussian"))
    b: float = _setting(0.0, "AssembleTrees", low=-100, high=0, when=_is("weights", "gaussian"))
    tag_vectors: str = _setting("", "AssembleTrees", when=_is("weights", "pos"))

    kernel: str = _setting("ptk", "Score", *KERNELS)

    encoder_revision: str = _setting("", "Embed", when=_is("vectors", "contextual"))
    nli: str = _setting(DEFAULT_NLI, "Entail", when=_is("scoring_network", "nli"))
    nli_revision: str = _setting(
        profile_settings(DEFAULT_NLI)["nli_revision"], "Entail", when=_is("scoring_network", "nli")
    )
    cross_encoder: str = _setting(
        "cross-encoder/stsb-distilroberta-base", "Entail", when=_is("scoring_network", "cross_encoder")
    )
    cross_encoder_revision: str = _setting(
        "6b71347df6e2b34246b53e06d6bce70ef67de368", "Entail", when=_is("scoring_network", "cross_encoder")
    )

    language: str = _setting(
        ENGLISH_FIRST, "Parse", ENGLISH_FIRST, DETECTED, *LANGUAGES, *OTHER_LANGUAGES, when=_has_chosen_language
    )
    judge: str = _setting("default", "Judge")
    rules_off: tuple[str, ...] = _setting((), "Rules", *(rule.name for rule in RULES))
    int8: bool = _setting(False, "Entail", when=lambda settings: settings.int8 and settings.scoring_network == "nli")

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...  # those that the registry declares

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            if (value := getattr(self, name)) is not option.default:
                object.__setattr__(self, name, option.validated(name, value))
        if objection := self.kernel_entry.objection(self):
            raise InputError(objection)

    def changed(self, **changes: Any) -> "Settings":
        for name in changes:
            if name not in OPTIONS:
                raise unknown("setting", name, OPTIONS)
        # A revision belongs to the model that it was pinned for.
        replaced = [name for name in changes if f"{name}_revision" in OPTIONS and changes[name] != getattr(self, name)]
        implied: dict[str, Any] = {f"{name}_revision": "" for name in replaced}
        if "nli" in replaced:
            implied |= self._profile_for(OPTIONS["nli"].validated("nli", changes["nli"]))
        return replace(self, **implied | changes)

    def _profile_for(self, nli: str) -> dict[str, Any]:
        """Weights belong to the model that they were fitted for. A user's own judge and thresholds stay."""
        follows = (
            (*FITTED_WEIGHTS, "nli_revision") if self.has_own_judge else (*FITTED_WEIGHTS, "nli_revision", "judge")
        )
        before = profile_settings(DEFAULT_NLI) | profile_settings(self.nli)
        return {
            name: value
            for name, value in profile_settings(nli).items()
            if name in follows or getattr(self, name) == before[name]
        }

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in OPTIONS}

    @property
    def kernel_entry(self) -> KernelEntry:
        return KERNELS[self.kernel]

    @property
    def scoring_network(self) -> str:
        """The setting that names the cross-encoder on which the score depends, if it does."""
        return self.kernel_entry.network(self)

    @property
    def has_own_judge(self) -> bool:
        """Whether `judge` names a folder."""
        return self.judge not in (*SHIPPED_JUDGES, NO_JUDGE)

    @property
    def language_code(self) -> str:
        """Of the texts that this model reads with its own networks."""
        return DEFAULT_LANGUAGE if self.language == ENGLISH_FIRST else self.language

    @property
    def routes(self) -> bool:
        """Whether texts that are not English go to the multilingual networks. The papers' models have none."""
        return self.language == ENGLISH_FIRST and self.kernel_entry.has_penalties

    @property
    def penalties(self) -> tuple[float, ...]:
        return tuple(getattr(self, penalty.setting) for penalty in PENALTIES)

    def answer_profile(self, job: str) -> Profile:
        """For `grade` or `verify`. They have no `unsure`, so a doubt has to leave an answer well below the mark."""
        weights, bias = {name: getattr(self, f"{job}_{name}") for name in MEASURES[job]}, getattr(self, f"{job}_bias")
        mark = self.pass_from if job == "grade" else self.supported_from
        return Profile(weights, bias, mark, mark, left_by_doubt=0.25)

    def in_effect(self, *stages: str) -> dict[str, Any]:
        """The settings of these stages (or of all behind a score) that make a difference, given the others."""
        return {
            name: getattr(self, name)
            for name, option in OPTIONS.items()
            if (option.stage in stages if stages else name not in (*VERDICT_SETTINGS, "judge", "rules_off"))
            and (name not in _OF_KERNELS or name in self.kernel_entry.settings)
            and option.when(self)
        }


OPTIONS: dict[str, Option] = {setting.name: setting.metadata["option"] for setting in fields(Settings)}
