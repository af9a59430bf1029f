"""Every kernel, penalty and language. Their code is named, not imported, so that planning a run loads no NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treesim.config.settings import Settings


@dataclass(frozen=True)
class PenaltyEntry:
    name: str
    function: str  # `module:function`, which reads an `Alignment` and fills in a `Finding`
    wording: str  # of the reason; {a} and {b} are the words that it falls on

    @property
    def setting(self) -> str:
        return f"{self.name}_penalty"


PENALTIES = (
    PenaltyEntry("swap", "treesim.kernels.aligned.penalties:swap", "{a} changed places"),
    PenaltyEntry("order", "treesim.kernels.aligned.penalties:order", "{a} in another order"),
    PenaltyEntry("attachment", "treesim.kernels.aligned.penalties:attachment", "{a} tied to another verb"),
    PenaltyEntry("role", "treesim.kernels.aligned.penalties:role", "{a} in another role"),
    PenaltyEntry("replacement", "treesim.kernels.aligned.penalties:replacement", "{a} against {b}"),
    PenaltyEntry("negation", "treesim.kernels.aligned.penalties:negation", "{a} negated in only one text"),
    PenaltyEntry("number", "treesim.kernels.aligned.penalties:number", "{a} against {b}"),
)


@dataclass(frozen=True)
class KernelEntry:
    code: str  # `module:object`, a `Kernel`
    settings: tuple[str, ...] = ()  # the fields of `Settings` that it reads
    objection: Callable[["Settings"], str] = lambda settings: ""  # why it cannot work with these settings
    scores_grids: bool = False  # many values of μ and λ in one pass
    has_penalties: bool = False
    network: Callable[["Settings"], str] = lambda settings: ""  # the setting that names its cross-encoder, if any
    longest_text: int = 0  # words past which its scores mislead
    fixed: tuple[str, ...] = ()  # settings of a baseline, which a run's flags leave alone


def _needs_decay(settings: "Settings") -> str:
    vanishes = settings.leaves == "exact" and not (settings.mu and settings.lam)
    return "With exact leaves a word scores μλ², so mu and lam must be above 0." if vanishes else ""


def _needs_encoder(settings: "Settings") -> str:
    advice = 'kernel = "sentence" compares an encoder\'s own vectors: set vectors = "contextual".'
    return "" if settings.vectors == "contextual" else advice


_WHOLE_PRODUCTIONS = ("leaves", "clamp", "lam")
_PARTIAL_TREE = (*_WHOLE_PRODUCTIONS, "mu")
_OF_PENALTIES = tuple(penalty.setting for penalty in PENALTIES)
_ALIGNED = ("leaves", "best_match", "min_match", *_OF_PENALTIES, "entailment", "entailment_scale")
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
    "average": KernelEntry("treesim.kernels.cosines:AVERAGE", ("leaves",)),
    "sentence": KernelEntry("treesim.kernels.cosines:SENTENCE", (), _needs_encoder, fixed=_BASELINE),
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
