"""Every kernel, penalty and language. Their code is named, not imported, so that planning a run loads no NumPy."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from treesim.options import Option
from treesim.profiles import DEFAULT_NLI, MEASURES, profile_settings


@dataclass(frozen=True)
class PenaltyEntry:
    name: str
    function: str  # `module:function`, which reads an `Alignment` and fills in a `Finding`
    default: float  # of its setting; 0 for a new penalty, so that saved models score as they did
    wording: str  # of the reason; {a} and {b} are the words that it falls on

    @property
    def setting(self) -> str:
        return f"{self.name}_penalty"


PENALTIES = (
    PenaltyEntry("swap", "treesim.kernels.aligned.penalties:swap", 0.3, "{a} changed places"),
    PenaltyEntry("order", "treesim.kernels.aligned.penalties:order", 0.2, "{a} in another order"),
    PenaltyEntry("attachment", "treesim.kernels.aligned.penalties:attachment", 0.15, "{a} tied to another verb"),
    PenaltyEntry("role", "treesim.kernels.aligned.penalties:role", 0.1, "{a} in another role"),
    PenaltyEntry("replacement", "treesim.kernels.aligned.penalties:replacement", 0.15, "{a} against {b}"),
    PenaltyEntry("negation", "treesim.kernels.aligned.penalties:negation", 0.2, "{a} negated in only one text"),
    PenaltyEntry("number", "treesim.kernels.aligned.penalties:number", 0.25, "{a} against {b}"),
)


@dataclass(frozen=True)
class KernelEntry:
    code: str  # `module:object`, a `Kernel`
    settings: Mapping[str, Option] = field(default_factory=dict)  # all that it reads; new ones are thereby declared
    objection: Callable[[Any], str] = lambda settings: ""  # why it cannot work with these settings
    scores_grids: bool = False  # many values of μ and λ in one pass
    has_penalties: bool = False
    network: Callable[[Any], str] = lambda settings: ""  # the setting that names the cross-encoder it reads, if any
    longest_text: int = 0  # words past which its scores mislead
    fixed: tuple[str, ...] = ()  # settings of a baseline, which a run's flags leave alone


def _needs_decay(settings: Any) -> str:
    vanishes = settings.leaves == "exact" and not (settings.mu and settings.lam)
    return "With exact leaves a word scores μλ², so mu and lam must be above 0." if vanishes else ""


def _needs_encoder(settings: Any) -> str:
    advice = 'kernel = "sentence" compares an encoder\'s own vectors: set vectors = "contextual".'
    return "" if settings.vectors == "contextual" else advice


_LEAVES = {"leaves": Option("vector", choices=("vector", "exact"))}
_PARTIAL_TREE = {**_LEAVES, "clamp": Option(True), "mu": Option(0.2, high=1), "lam": Option(0.1, high=1)}
_WHOLE_PRODUCTIONS = {name: option for name, option in _PARTIAL_TREE.items() if name != "mu"}
_ALIGNED = {
    **_LEAVES,
    "best_match": Option(0.2, high=1),
    "min_match": Option(0.5, low=0.01, high=1),
    **{penalty.setting: Option(penalty.default) for penalty in PENALTIES},
    "entailment": Option(0.0, high=1),
    "entailment_scale": Option(12.0, low=0.01, when=lambda settings: settings.entailment > 0),
}
_BASELINE = ("vectors", "kernel")
_TREE_KERNEL: dict[str, Any] = {"scores_grids": True, "longest_text": 100}

KERNELS = {
    "ptk": KernelEntry("treesim.kernels.tree.kernel:PTK", _PARTIAL_TREE, _needs_decay, **_TREE_KERNEL),
    "sst": KernelEntry("treesim.kernels.tree.kernel:SST", _WHOLE_PRODUCTIONS, **_TREE_KERNEL),
    "st": KernelEntry("treesim.kernels.tree.kernel:ST", _WHOLE_PRODUCTIONS, **_TREE_KERNEL),
    "aligned": KernelEntry(
        "treesim.kernels.aligned.kernel:ALIGNED",
        _ALIGNED,
        has_penalties=True,
        network=lambda s: "nli" if s.entailment else "",
    ),
    "average": KernelEntry("treesim.kernels.cosines:AVERAGE", _LEAVES),
    "sentence": KernelEntry("treesim.kernels.cosines:SENTENCE", {}, _needs_encoder, fixed=_BASELINE),
    "nli": KernelEntry("treesim.kernels.judged:JUDGED", network=lambda settings: "nli", fixed=_BASELINE),
    "cross-encoder": KernelEntry("treesim.kernels.judged:JUDGED", network=lambda s: "cross_encoder", fixed=_BASELINE),
}

DEFAULT_LANGUAGE = "en"
LANGUAGES = {
    "en": "treesim.languages.english:ENGLISH",
    "de": "treesim.languages.german:GERMAN",
    "es": "treesim.languages.spanish:SPANISH",
    "fr": "treesim.languages.french:FRENCH",
    "zh": "treesim.languages.chinese:CHINESE",
}
# As the setting `language`: English, and the networks of the preset `multilingual` for whatever is not.
ENGLISH_FIRST = "en-first"
DETECTED = "auto"  # as the setting `language`: each text's own
# These are told apart, and read without grammar.
OTHER_LANGUAGES = """af am ar az be bg bn bs ca cs cy da el et eu fa fi ga gl gu ha he hi hr hu hy id is it ja ka kk km
    kn ko ky lo lt lv mk ml mn mr ms my ne nl no pa pl ps pt ro ru si sk sl so sq sr sv sw ta te th tl tr uk ur uz
    vi""".split()

_FITTED = profile_settings(DEFAULT_NLI)
VERDICT_SETTINGS = {
    **{f"{job}_{name}": Option(_FITTED[f"{job}_{name}"], job.title()) for job in MEASURES for name in MEASURES[job]},
    **{f"{job}_bias": Option(_FITTED[f"{job}_bias"], job.title(), low=-100) for job in MEASURES},
    "same_from": Option(0.7, "Check", low=1e-3, high=1),
    "different_below": Option(0.3, "Check", high=1),
    "reworded_from": Option(0.85, "Check", high=1),
    "lookup_from": Option(0.7, "Check", low=1e-3, high=1),
    "pass_from": Option(_FITTED["pass_from"], "Grade", low=1e-3, high=1),
    "supported_from": Option(_FITTED["supported_from"], "Verify", low=1e-3, high=1),
}
