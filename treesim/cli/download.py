"""`treesim download`."""

from argparse import Namespace

from treesim.cli.shared import load_model
from treesim.cli.warming import warm_up
from treesim.config import environment


def run(args: Namespace) -> None:
    args.no_cache = True
    warm_up(load_model(args))
    from huggingface_hub.constants import HF_HUB_CACHE

    print(f"Ready. With {environment.cache()} and {HF_HUB_CACHE} in place, this model runs with TREESIM_OFFLINE=1.")
