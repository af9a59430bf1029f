"""`treesim download`."""

from argparse import Namespace

from treesim.cli.shared import load_model
from treesim.config import environment

_PAIR = "The dog chased 2 cats.", "Three cats were chased by a dog."


def run(args: Namespace) -> None:
    """A first use fetches and prepares each model, and compiles the kernels."""
    args.no_cache = True  # or an earlier result would stand in for the model
    model = load_model(args)
    model.score(*_PAIR)
    if model.settings.kernel_entry.has_penalties:
        model.check(*_PAIR)
    from huggingface_hub.constants import HF_HUB_CACHE

    print(f"Ready. With {environment.cache()} and {HF_HUB_CACHE} in place, this model runs with TREESIM_OFFLINE=1.")
