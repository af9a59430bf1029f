"""Everything that a user chooses about a model, as one frozen record."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from treesim.config.options import Option
from treesim.config.profiles import DEFAULT_NLI, profile_settings
from treesim.config.registry import (
    DEFAULT_LANGUAGE,
    DETECTED,
    ENGLISH_FIRST,
    KERNELS,
    LANGUAGES,
    OTHER_LANGUAGES,
    PENALTIES,
    KernelEntry,
)
from treesim.config.rules import RULES
from treesim.errors import InputError, unknown

T = TypeVar("T")

PARSERS = ("auto", "stanza", "spacy")
WEIGHTS = ("uniform", "tfidf", "idf", "sif", "pos", "gaussian", "norm-idf", "given")
STATISTICS = ("dataset", "wordfreq", "wikipedia")
SHIPPED_JUDGES = ("default", "fast", "multilingual")
NO_JUDGE = "none"  # as the setting `judge`: the odds of `nli` alone
STOP_WORD_LISTS = ("none", "english", "paper")
_SCORE_STAGES = ("Parse", "Words", "CorpusStats", "Embed", "AssembleTrees", "Entail", "Score")
_OF_KERNELS = {name for kernel in KERNELS.values() for name in kernel.settings}


def _setting(default: T, stage: str, *choices: str, **limits: Any) -> T:
    return field(default=default, metadata={"option": Option(default, stage, choices, **limits)})


def _is(name: str, *values: str) -> Callable[["Settings"], bool]:
    return lambda settings: getattr(settings, name) in values


def _has_chosen_language(settings: "Settings") -> bool:
    usual = (ENGLISH_FIRST,) if settings.kernel_entry.has_penalties else (ENGLISH_FIRST, DEFAULT_LANGUAGE)
    return settings.language not in usual


@dataclass(frozen=True)
class Settings:
    """Each setting names the first stage that it affects; docs/configuration.md describes them."""

    parser: str = _setting("auto", "Parse", *PARSERS)
    language: str = _setting(
        ENGLISH_FIRST, "Parse", ENGLISH_FIRST, DETECTED, *LANGUAGES, *OTHER_LANGUAGES, when=_has_chosen_language
    )
    lowercase: bool = _setting(True, "Words")

    statistics: str = _setting("dataset", "CorpusStats")
    document_length: float = _setting(15.0, "CorpusStats", low=1, when=_is("statistics", "wordfreq", "wikipedia"))

    vectors: str = _setting("wordllama", "Embed")
    encoder: str = _setting("sentence-transformers/all-MiniLM-L6-v2", "Embed", when=_is("vectors", "contextual"))
    encoder_revision: str = _setting("", "Embed", when=_is("vectors", "contextual"))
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

    # The kernel, and the settings of which `registry.KERNELS` says which kernel reads them.
    kernel: str = _setting("ptk", "Score", *KERNELS)
    leaves: str = _setting("vector", "Score", "vector", "exact")
    clamp: bool = _setting(True, "Score")
    mu: float = _setting(0.2, "Score", high=1)
    lam: float = _setting(0.1, "Score", high=1)
    best_match: float = _setting(0.2, "Score", high=1)
    min_match: float = _setting(0.5, "Score", low=0.01, high=1)
    # A new penalty has the default 0, so that saved models score as they did.
    swap_penalty: float = _setting(0.3, "Score")
    order_penalty: float = _setting(0.2, "Score")
    attachment_penalty: float = _setting(0.15, "Score")
    role_penalty: float = _setting(0.1, "Score")
    replacement_penalty: float = _setting(0.15, "Score")
    negation_penalty: float = _setting(0.2, "Score")
    number_penalty: float = _setting(0.25, "Score")
    entailment: float = _setting(0.0, "Score", high=1)
    entailment_scale: float = _setting(12.0, "Score", low=0.01, when=lambda settings: settings.entailment > 0)

    nli: str = _setting(DEFAULT_NLI, "Entail", when=_is("scoring_network", "nli"))
    nli_revision: str = _setting(
        profile_settings(DEFAULT_NLI)["nli_revision"], "Entail", when=_is("scoring_network", "nli")
    )
    int8: bool = _setting(False, "Entail", when=lambda settings: settings.int8 and settings.scoring_network == "nli")
    cross_encoder: str = _setting(
        "cross-encoder/stsb-distilroberta-base", "Entail", when=_is("scoring_network", "cross_encoder")
    )
    cross_encoder_revision: str = _setting(
        "6b71347df6e2b34246b53e06d6bce70ef67de368", "Entail", when=_is("scoring_network", "cross_encoder")
    )

    judge: str = _setting("default", "Judge")
    rules_off: tuple[str, ...] = _setting((), "Rules", *(rule.name for rule in RULES))

    # Of `check`, and of the jobs that ask it.
    same_from: float = _setting(0.75, "Check", low=1e-3, high=1)
    different_below: float = _setting(0.3, "Check", high=1)
    reworded_from: float = _setting(0.85, "Check", high=1)
    lookup_from: float = _setting(0.8, "Check", low=1e-3, high=1)

    # Of `grade`.
    pass_from: float = _setting(0.5, "Grade", low=1e-3, high=1)

    # Of `verify`.
    supported_from: float = _setting(0.5, "Verify", low=1e-3, high=1)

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
        """A shipped judge belongs to its model. A user's own stays."""
        follows = ("nli_revision",) if self.has_own_judge else ("nli_revision", "judge")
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

    def in_effect(self, *stages: str) -> dict[str, Any]:
        """The settings of these stages (or of all behind a score) that make a difference, given the others."""
        stages = stages or _SCORE_STAGES
        of_other_kernels = _OF_KERNELS.difference(self.kernel_entry.settings)
        return {
            name: getattr(self, name)
            for name, option in OPTIONS.items()
            if option.stage in stages and name not in of_other_kernels and option.when(self)
        }


OPTIONS: dict[str, Option] = {setting.name: setting.metadata["option"] for setting in fields(Settings)}
