"""A model's first use, which fetches and loads its parts and compiles its kernels."""

from treesim.api import Model
from treesim.config.registry import DETECTED, LANGUAGES
from treesim.languages.routing import is_foreign_row
from treesim.parsing.models import fetch_parser
from treesim.parsing.parse_texts import parse_texts

SAMPLE = "The dog chased 2 cats for 5 minutes.", "Three cats were chased by a dog for an hour."
_FOREIGN = "Der Hund jagte zwei Katzen durch den Garten."  # to load what detects languages


def warm_up(model: Model) -> None:
    """The model must have no cache, or an earlier result would stand in for its parts."""
    tools = model.tools
    if model.settings.language == DETECTED:
        for code in LANGUAGES:
            parse_texts(SAMPLE, fetch_parser(tools.reader.parser.kind, code), tools.cache, tools.workers)
    is_foreign_row([_FOREIGN])
    model.score(SAMPLE, SAMPLE[::-1])
    if model.settings.kernel_entry.has_penalties:
        model.check(*SAMPLE).to_dict()
        model.verify(*SAMPLE)
