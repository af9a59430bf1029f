"""`treesim download`."""

from argparse import Namespace

from treesim.api import Model
from treesim.cli.shared import load_model
from treesim.cli.warming import warm_up
from treesim.config import environment


def run(args: Namespace) -> None:
    args.cache = False
    model = load_model(args)
    warm_up(model)
    if model.settings.routes and args.multilingual:
        warm_up(Model(model.tools.multilingual.settings, jobs=args.jobs))
    from huggingface_hub.constants import HF_HUB_CACHE

    print(f"Ready. With {environment.cache()} and {HF_HUB_CACHE} in place, this model runs with TREESIM_OFFLINE=1.")
    if model.settings.routes and not args.multilingual:
        print(
            "For texts that are not English, add --multilingual: about 1 GB, which is otherwise fetched at first need."
        )
