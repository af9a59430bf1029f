"""From examples to an adapter. Importing this imports torch."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers.utils import logging

from treesim.config.resources import Resource
from treesim.judge.inputs import PairEncoder
from treesim.neural.adapter import Adapter, adapter_of
from treesim.neural.devices import torch_device
from treesim.neural.graphs.preparation import require_adaptable
from treesim.neural.network import Network, load_network
from treesim.neural.prepared import LONGEST_WINDOW, TOKENIZER
from treesim.neural.torch_judge import TorchJudge
from treesim.training import recipes, written
from treesim.training.examples import Example
from treesim.training.loop import train_adapter
from treesim.training.recipes import Schedule

_REHEARSED_SHARE = 0.15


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
    if start and all(example.task == "same" for example in examples):
        examples = [*examples, *_rehearsal(len(examples), schedule.seed)]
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


def _rehearsal(own_examples: int, seed: int) -> list[Example]:
    """A user's labels move the line between same and different. These keep the line of `lookup` where it is."""
    queries = list(written.queries(recipes.written_files(recipes.source("queries")["written"])))
    return random.Random(seed).sample(queries, min(len(queries), round(_REHEARSED_SHARE * own_examples)))
