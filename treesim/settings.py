"""Everything that defines a model, as one frozen record."""

import math
import re
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from treesim.errors import InputError, unknown

T = TypeVar("T")

PARSERS = ("auto", "stanza", "spacy")
TREE_KERNELS = ("ptk", "sst", "st")
WEIGHTS = ("uniform", "tfidf", "idf", "sif", "pos", "gaussian", "norm-idf", "given")
STATISTICS = ("dataset", "wordfreq", "wikipedia")
STOP_WORD_LISTS = ("none", "english", "paper")
PENALTIES = ("swap", "order", "attachment", "role", "replacement", "negation", "number")
_PLUGIN = re.compile(r"(.+\.py|[A-Za-z_][\w.]+):[A-Za-z_]\w*")


def is_plugin(value: str) -> bool:
    """Whether a value reads `module:function` or `file.py:function`."""
    return bool(_PLUGIN.fullmatch(value))


def _setting(default: T, stage: str, *choices: str, low: float = 0, high: float = math.inf) -> T:
    return field(default=default, metadata={"stage": stage, "choices": choices, "range": (low, high)})


@dataclass(frozen=True)
class Settings:
    """Each setting names the first stage that it affects; docs/configuration.md describes them."""

    parser: str = _setting("auto", "Parse", *PARSERS)
    lowercase: bool = _setting(True, "Words")

    statistics: str = _setting("dataset", "CorpusStats")
    document_length: float = _setting(15.0, "CorpusStats", low=1)

    vectors: str = _setting("wordllama", "Embed")
    encoder: str = _setting("sentence-transformers/all-MiniLM-L6-v2", "Embed")
    dimensions: int = _setting(0, "Embed")
    allow_pickle: bool = _setting(False, "Embed")

    tree: str = _setting("constituency", "AssembleTrees", "constituency", "dependency")
    stop_words: str | tuple[str, ...] = _setting("english", "AssembleTrees", *STOP_WORD_LISTS)
    keep_punctuation: bool = _setting(False, "AssembleTrees")
    weights: str = _setting("tfidf", "AssembleTrees", *WEIGHTS)
    normalize: str = _setting("auto", "AssembleTrees", "auto", "l2", "none")
    alpha: float = _setting(1e-3, "AssembleTrees", low=1e-12)
    w: float = _setting(1e-3, "AssembleTrees", low=1e-12)
    b: float = _setting(0.0, "AssembleTrees", low=-100, high=0)
    tag_vectors: str = _setting("", "AssembleTrees")

    kernel: str = _setting("ptk", "Score", *TREE_KERNELS, "aligned", "average", "sentence")
    leaves: str = _setting("vector", "Score", "vector", "exact")
    clamp: bool = _setting(True, "Score")
    mu: float = _setting(0.2, "Score", high=1)
    lam: float = _setting(0.1, "Score", high=1)
    best_match: float = _setting(0.2, "Score", high=1)
    min_match: float = _setting(0.5, "Score", low=0.01, high=1)
    swap_penalty: float = _setting(0.3, "Score")
    order_penalty: float = _setting(0.2, "Score")
    attachment_penalty: float = _setting(0.15, "Score")
    role_penalty: float = _setting(0.1, "Score")
    replacement_penalty: float = _setting(0.15, "Score")
    negation_penalty: float = _setting(0.2, "Score")
    number_penalty: float = _setting(0.25, "Score")

    def __post_init__(self) -> None:
        for name, setting in _FIELDS.items():
            object.__setattr__(self, name, _validated(name, getattr(self, name), setting))
        if self.kernel == "sentence" and self.vectors != "contextual":
            raise InputError('kernel = "sentence" compares an encoder\'s own vectors: set vectors = "contextual".')
        if self.kernel == "ptk" and self.leaves == "exact" and not (self.mu and self.lam):
            raise InputError("With exact leaves a word scores μλ², so mu and lam must be above 0.")

    def changed(self, **changes: Any) -> "Settings":
        for name in changes:
            if name not in _FIELDS:
                raise unknown("setting", name, _FIELDS)
        return replace(self, **changes)

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FIELDS}

    @property
    def penalties(self) -> tuple[float, ...]:
        return tuple(getattr(self, f"{name}_penalty") for name in PENALTIES)

    def in_effect(self, *stages: str) -> dict[str, Any]:
        """The settings of these stages (or of all) that make a difference, given the others."""
        aligned = ("best_match", "min_match", *(f"{name}_penalty" for name in PENALTIES))
        applies = {
            "encoder": self.vectors == "contextual",
            "document_length": self.statistics in ("wordfreq", "wikipedia"),
            "alpha": self.weights == "sif",
            "tag_vectors": self.weights == "pos",
            **dict.fromkeys(("w", "b"), self.weights == "gaussian"),
            "leaves": self.kernel != "sentence",
            "mu": self.kernel == "ptk",
            **dict.fromkeys(("lam", "clamp"), self.kernel in TREE_KERNELS),
            **dict.fromkeys(aligned, self.kernel == "aligned"),
        }
        return {
            name: getattr(self, name)
            for name, setting in _FIELDS.items()
            if applies.get(name, True) and (not stages or setting.metadata["stage"] in stages)
        }


_FIELDS = {setting.name: setting for setting in fields(Settings)}


def _validated(name: str, value: Any, setting: Any) -> Any:
    """The value in its one canonical form, so that 1 and 1.0 make the same cache key."""
    kind, (low, high), choices = type(setting.default), setting.metadata["range"], setting.metadata["choices"]
    if name == "stop_words" and isinstance(value, list | tuple | set | frozenset):
        return tuple(sorted({str(word).lower() for word in value}))
    if kind is bool:
        if not isinstance(value, bool):
            raise InputError(f"{name} must be true or false, not {value!r}.")
        return value
    if kind is str:
        if hasattr(value, "__fspath__"):
            value = str(value)
        if not isinstance(value, str):
            raise InputError(f"{name} must be a name in quotes, not {value!r}.")
        if choices and value not in choices and not (name == "weights" and is_plugin(value)):
            raise unknown(f"value of {name}", value, choices)
        return value
    is_number = hasattr(value, "__float__") and not isinstance(value, bool) and math.isfinite(value)
    if not is_number or not low <= value <= high or (kind is int and value != int(value)):
        bounds = f"from {low:g} to {high:g}" if high < math.inf else f"of at least {low:g}"
        raise InputError(f"{name} must be a {'whole ' if kind is int else ''}number {bounds}, not {value!r}.")
    return kind(value) + 0  # adding 0 turns -0.0 into 0.0
