"""Training an adapter: seeded, on a GPU if there is one, and able to go on where it was stopped."""

import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from treesim.common.notices import progress
from treesim.judge.inputs import Input, PairEncoder, may_be_at_fault
from treesim.neural.adapter import RELATIONS, TASKS
from treesim.neural.torch_judge import PADDING, TorchJudge
from treesim.storage.atomic import new_file
from treesim.training.examples import Example, faults_of
from treesim.training.recipes import Schedule

_BATCHES_PER_POOL = 64  # within which examples are sorted by length, so that little is padded
_WARM_UP = 0.04  # of the steps
_SMOOTHING = 0.02
_RELATION_WEIGHT, _FAULT_WEIGHT = 0.25, 0.5
_SAVED_EVERY = 60  # seconds
_UNKNOWN = -1.0  # as a token's fault
_TURNED = {"adds": "omits", "omits": "adds"}


class _Lesson(NamedTuple):
    ids: Tensor
    flags: Tensor
    faults: Tensor
    task: int
    label: float
    relations: list[bool]  # which are allowed


def train_adapter(
    judge: TorchJudge,
    encoder: PairEncoder,
    examples: Sequence[Example],
    schedule: Schedule,
    checkpoint: Path | None = None,
) -> None:
    """Changes `judge`. A `checkpoint` that is there is taken up; the result is that of an unbroken run."""
    lessons = [_lesson(example, encoder.encode(example.task, example.a, example.b)) for example in examples]
    batches, parameters = _batches(lessons, schedule), judge.trained()
    if _has_bfloat16(judge.flags.device):
        judge.round_frozen_weights()
    optimizer = torch.optim.AdamW(parameters.values(), schedule.rate, weight_decay=0.01)
    done, saved_at = 0, time.monotonic()
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu")
        judge.load_state_dict(state["parameters"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        done = state["steps"]
    for step in progress("Train", len(batches) - done, "step", range(done, len(batches))):
        share = (step + 1) / len(batches)
        optimizer.param_groups[0]["lr"] = schedule.rate * min(share / _WARM_UP, 1 - step / len(batches))
        _loss(judge, batches[step]).backward()
        torch.nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if checkpoint and time.monotonic() - saved_at > _SAVED_EVERY:
            with new_file(checkpoint) as scratch, scratch.open("wb") as file:
                torch.save({"parameters": parameters, "optimizer": optimizer.state_dict(), "steps": step + 1}, file)
            saved_at = time.monotonic()


def _has_bfloat16(device: torch.device) -> bool:
    """Where the hardware computes in it, it is up to three times as fast. Elsewhere it is far slower."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def _lesson(example: Example, encoded: Input) -> _Lesson:
    at_fault = faults_of(example) if example.task in ("same", "supported") else None
    faults = [
        _UNKNOWN if at_fault is None or not may_be_at_fault(example.task, place, flag) else float(place in at_fault)
        for place, flag in zip(encoded.places, encoded.flags)
    ]
    allowed = [_TURNED.get(name, name) if encoded.is_turned else name for name in example.relations] or RELATIONS
    ids, flags, targets = map(torch.tensor, (encoded.ids, encoded.flags, faults))
    is_allowed = [name in allowed for name in RELATIONS]
    return _Lesson(ids, flags, targets, TASKS.index(example.task), example.label, is_allowed)


def _batches(lessons: Sequence[_Lesson], schedule: Schedule) -> list[list[_Lesson]]:
    chance, size, batches = random.Random(schedule.seed), schedule.batch, []
    for _ in range(schedule.epochs):
        shuffled, epoch = chance.sample(lessons, len(lessons)), []
        for start in range(0, len(shuffled), size * _BATCHES_PER_POOL):
            pool = sorted(shuffled[start : start + size * _BATCHES_PER_POOL], key=lambda lesson: len(lesson.ids))
            epoch += [pool[first : first + size] for first in range(0, len(pool), size)]
        batches += chance.sample(epoch, len(epoch))
    return batches


def _loss(judge: TorchJudge, batch: Sequence[_Lesson]) -> Tensor:
    device, (*by_token, tasks, labels, relations) = judge.flags.device, zip(*batch)
    ids, flags, faults = (
        pad_sequence(list(column), batch_first=True, padding_value=padding).to(device)
        for column, padding in zip(by_token, (PADDING, 0, _UNKNOWN))
    )
    with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
        outputs, fault_odds = (output.float() for output in judge(ids, flags))

    odds = outputs[range(len(batch)), list(tasks)]
    smoothed = _SMOOTHING + (1 - 2 * _SMOOTHING) * torch.tensor(labels, dtype=odds.dtype, device=device)
    label_loss = functional.binary_cross_entropy_with_logits(odds, smoothed)

    # Any of the allowed relations will do.
    chances = outputs[:, len(TASKS) :].log_softmax(-1)
    relation_loss = -chances.masked_fill(~torch.tensor(relations, device=device), -torch.inf).logsumexp(-1).mean()

    is_known = faults != _UNKNOWN
    by_word = functional.binary_cross_entropy_with_logits(fault_odds, faults.clamp(0), reduction="none") * is_known
    fault_loss = (by_word.sum(1) / is_known.sum(1).clamp(1)).mean()
    loss: Tensor = label_loss + _RELATION_WEIGHT * relation_loss + _FAULT_WEIGHT * fault_loss
    return loss
