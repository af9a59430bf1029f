"""A judge's folder: its card, and its adapter."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec

import treesim_configs
from treesim.errors import InputError, unknown
from treesim.storage.manifest import read_versioned, write_versioned

CARD, ADAPTER = "judge.json", "adapter.safetensors"
SHIPPED = ("default", "fast", "multilingual")
NO_JUDGE = "none"  # as the setting `judge`: the odds of `nli` alone
# What the joining numbers weigh. More of each is more alike.
MEASURES = ("judge", "shared", "structure", "one_sided")


class Join(msgspec.Struct, frozen=True):
    """A task's log-odds are this sum. Unfitted, they are the network's own."""

    weights: dict[Literal["judge", "shared", "structure", "one_sided"], float] = msgspec.field(
        default_factory=lambda: {"judge": 1.0}
    )
    bias: float = 0.0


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
    joins: dict[str, Join] = {}  # of each task that it has learnt
    schedule: dict[str, Any] = {}
    data: list[Source] = []
    figures: dict[str, dict[str, float]] = {}  # on what was held out of each source


def judge_folder(judge: str) -> Path:
    """Of a shipped judge's name, or of a path."""
    return Path(treesim_configs.__file__).parent / "judges" / judge if judge in SHIPPED else Path(judge).expanduser()


def adapter_file(judge: str) -> Path:
    path = judge_folder(judge) / ADAPTER
    if not path.is_file():
        raise InputError(f"{path} is missing. Copy the judge's whole folder, or train it again.")
    return path


def read_card(judge: str) -> Card:
    path = judge_folder(judge) / CARD
    if not path.is_file():
        raise unknown("judge", judge, [*SHIPPED, NO_JUDGE, f"or a folder with a {CARD}"])
    return _card(path, path.read_bytes())


@cache
def _card(path: Path, _content: bytes) -> Card:
    try:
        return msgspec.convert(read_versioned(path, "a judge's card"), Card)
    except msgspec.ValidationError as error:
        raise InputError(f"{path} is not a judge's card: {error}. Restore it, or train the judge again.") from error


def write_card(folder: Path, card: Card) -> None:
    write_versioned(folder / CARD, msgspec.to_builtins(card))
