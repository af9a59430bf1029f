"""What a judge learns from."""

import string
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec
from rapidfuzz.distance import Indel

from treesim.judge.inputs import Place

# The relations that an example may have, where its source tells no more.
REPLACED = ("contradicts", "other")


class Example(NamedTuple):
    group: str  # examples that share texts, and are held out together
    a: str
    b: str
    label: float
    task: str = "same"
    relations: tuple[str, ...] = ()  # what `b` does to `a`: one of these
    mended: str = ""  # `b` without its fault


def faults_of(example: Example) -> set[Place] | None:
    """The words that make the label a no, where that is known."""
    if example.label > 0.5:
        return set()
    if example.task == "supported" and not example.mended:
        return None
    a, b, mended = (_bare_words(text) for text in (example.a, example.b, example.mended or example.a))
    steps = [step for step in Indel.opcodes(mended, b) if step.tag != "equal"]
    # Of several edits, some may be harmless.
    if not steps or not (example.mended or steps[-1].src_start <= steps[0].src_end):
        return None
    lost = {word for step in steps for word in mended[step.src_start : step.src_end]}
    gained = {(1, place) for step in steps for place in range(step.dest_start, step.dest_end)}
    return gained | {(0, place) for place, word in enumerate(a) if word in lost}


def _bare_words(text: str) -> list[str]:
    return [word.strip(string.punctuation).casefold() for word in text.split()]


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    path.write_bytes(msgspec.json.Encoder().encode_lines(examples))


def read_examples(path: Path) -> list[Example]:
    return msgspec.json.Decoder(Example).decode_lines(path.read_bytes())
