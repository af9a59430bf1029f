"""From examples to an adapter. Importing this imports torch."""

import random
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from pkgutil import resolve_name

import torch
from tokenizers import Tokenizer
from transformers.utils import logging

from treesim.config.judges import read_card
from treesim.config.resources import Resource
from treesim.judge.inputs import PairEncoder
from treesim.neural.adapter import Adapter, adapter_of
from treesim.neural.devices import torch_device
from treesim.neural.graphs.preparation import require_adaptable
from treesim.neural.network import Network, load_network
from treesim.neural.prepared import LONGEST_WINDOW, TOKENIZER
from treesim.neural.torch_judge import TorchJudge
from treesim.training import recipes
from treesim.training.examples import Example
from treesim.training.loop import train_adapter
from treesim.training.recipes import Schedule
from treesim_configs import shipped

_REHEARSED_SHARE = 0.15  # for each other task


def adapted(
    base: Resource,
    examples: Sequence[Example],
    schedule: Schedule,
    threads: int,
    checkpoint: Path | None = None,
) -> Adapter:
    """It goes on from the adapter of `base`, if that has one."""
    require_adaptable(base)
    start = adapter_of(base)
    if start and len(tasks := {example.task for example in examples}) == 1:
        others = read_card(base.adapter).joins.keys() - tasks
        examples = [*examples, *_rehearsal(others, len(examples), schedule.seed)]
    logging.disable_progress_bar()
    tokenizer = Tokenizer.from_file(str(Path(base.location, TOKENIZER)))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    encoder, threads_before = PairEncoder(tokenizer), torch.get_num_threads()
    fitting = [example for example in examples if encoder.length(example.a, example.b) <= LONGEST_WINDOW]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(schedule.seed)
        judge = (
            TorchJudge.of(base.location, start) if start else TorchJudge(base.location, schedule.layers, schedule.rank)
        )
    torch.set_num_threads(threads)
    try:
        train_adapter(judge.to(torch_device(has_graph=False)), encoder, fitting, schedule, checkpoint)
    finally:
        torch.set_num_threads(threads_before)
    return judge.adapter()


def network_with(base: Resource, adapter: Adapter) -> Network:
    """For an adapter that is only being tried, and is not worth a graph of its own."""
    judge = TorchJudge.of(base.location, adapter).to(torch_device(has_graph=False))
    return load_network(base)._replace(run=judge.run, uses_torch=True)


def _rehearsal(tasks: Collection[str], own_examples: int, seed: int) -> Iterator[Example]:
    """A user's labels move the line of one task. These keep those of the others where they are."""
    for task, name in shipped("training")["rehearsal"].items():
        if task in tasks:
            source = recipes.source(name)
            offered = resolve_name(f"treesim.training.{source['reader']}")(recipes.written_files(source["written"]))
            examples = [example for example in offered if example.task == task]
            yield from random.Random(seed).sample(examples, min(len(examples), round(_REHEARSED_SHARE * own_examples)))
