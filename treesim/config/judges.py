"""A judge's folder: its card, and its adapter."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec

import treesim_configs
from treesim.config.profiles import Profile
from treesim.config.settings import NO_JUDGE, SHIPPED_JUDGES, Settings
from treesim.errors import InputError, unknown
from treesim.storage.atomic import write_bytes
from treesim.storage.manifest import read_versioned, write_versioned

CARD, ADAPTER = "judge.json", "adapter.safetensors"
# What the joining numbers weigh. More of each is more alike.
MEASURES = ("judge", "shared", "shared_if_long", "structure", "one_sided", "one_sided_if_long")
TASK_OF_JOB = {"grade": "right", "verify": "supported"}  # the jobs on answers
_LEFT_BY_DOUBT = 0.5


class Join(msgspec.Struct, frozen=True):
    """A task's log-odds are this sum. Unfitted, they are the network's own."""

    weights: dict[str, float] = msgspec.field(default_factory=lambda: {"judge": 1.0})
    bias: float = 0.0

    def __post_init__(self) -> None:
        if not self.weights.keys() <= set(MEASURES):
            raise ValueError(f"a join weighs {', '.join(MEASURES)}")


class Source(msgspec.Struct, frozen=True):
    name: str
    examples: int
    credit: str
    licence: str


class Card(msgspec.Struct, frozen=True):
    base: str  # the entailment model: its name on the hub, or its folder
    revision: str = ""
    int8: bool = False
    has_adapter: bool = True
    joins: dict[str, Join] = msgspec.field(default_factory=lambda: {"same": Join()})  # of each task that it has learnt
    rounds: list[dict[str, Any]] = []  # of training, each with its schedule
    data: list[Source] = []
    figures: dict[str, dict[str, float]] = {}  # on what was held out of each source

    def __post_init__(self) -> None:
        if "same" not in self.joins:
            raise ValueError("`joins` lacks `same`")

    def task_for(self, job: str) -> str:
        """A judge that has not learnt what serves a query asks whether the two mean the same."""
        return "serves" if job == "lookup" and "serves" in self.joins else "same"


def judge_folder(judge: str) -> Path:
    """Of a shipped judge's name, or of a path."""
    return (
        Path(treesim_configs.__file__).parent / "judges" / judge
        if judge in SHIPPED_JUDGES
        else Path(judge).expanduser()
    )


def adapter_file(judge: str) -> Path:
    path = judge_folder(judge) / ADAPTER
    if not path.is_file():
        raise InputError(f"{path} is missing. Copy the judge's whole folder, or train it again.")
    return path


def read_card(judge: str) -> Card:
    path = judge_folder(judge) / CARD
    if not path.is_file():
        raise unknown("judge", judge, [*SHIPPED_JUDGES, NO_JUDGE, f"or a folder with a {CARD}"])
    return _card(path, path.read_bytes())


@cache
def _card(path: Path, _content: bytes) -> Card:
    try:
        return msgspec.convert(read_versioned(path, "a judge's card"), Card)
    except msgspec.ValidationError as error:
        raise InputError(f"{path} is not a judge's card: {error}. Restore it, or train the judge again.") from error


def write_card(folder: Path, card: Card) -> None:
    write_versioned(folder / CARD, msgspec.to_builtins(card))


def copy_judge(settings: Settings, folder: Path, card: Card | None = None) -> None:
    """Make `folder` hold this model's judge, or the same adapter under another card."""
    card = card or card_of(settings)
    if card.has_adapter:
        write_bytes(folder / ADAPTER, adapter_file(settings.judge).read_bytes())
    write_card(folder, card)


def card_of(settings: Settings) -> Card:
    if settings.judge == NO_JUDGE:
        return Card(settings.nli, settings.nli_revision, settings.int8, has_adapter=False)
    return read_card(settings.judge)


def profile_of(settings: Settings, job: str) -> Profile:
    """What `decide` goes by in a job."""
    card = card_of(settings)
    if job in TASK_OF_JOB:  # which has no `unsure`, so a doubt has to leave an answer well below the mark
        join = card.joins.get(TASK_OF_JOB[job], Join())
        mark = settings.pass_from if job == "grade" else settings.supported_from
        return Profile(join.weights, join.bias, mark, mark, _LEFT_BY_DOUBT / 2)
    join = card.joins[card.task_for(job)]
    thresholds = {"check": settings.same_from, "diff": max(settings.same_from, settings.reworded_from)}
    yes_from = settings.lookup_from if job == "lookup" else thresholds[job]
    return Profile(join.weights, join.bias, yes_from, min(settings.different_below, yes_from), _LEFT_BY_DOUBT)
