"""HTML from templates. Everything is escaped, so users' text stays text."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from treesim.results.layout import lay_out
from treesim.results.marking import layered, unshared_words

_PLACE_OF_WARNINGS = "<!--warnings-->"  # in page.html
_SURENESS = ((0.99, "almost certain"), (0.9, "quite sure"), (0.75, "fairly sure"))
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+"
_RUN = re.compile(rf"((?:\d[\d.,]* )?{_RIGHT_TO_LEFT}(?:[ \d.,\u200c-]+{_RIGHT_TO_LEFT})*(?: \d+)?)")


def isolated(message: str) -> Markup:
    """Words that run from right to left, set apart, so that they do not reorder the sentence that quotes them."""
    parts = enumerate(_RUN.split(message))
    return Markup().join(Markup("<bdi>{}</bdi>").format(part) if place % 2 else part for place, part in parts)


def sureness(probability: float) -> str:
    """In words, for the probability that a verdict is right."""
    return next((words for least, words in _SURENESS if probability >= least), "not very sure")


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1] / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(lay_out=lay_out, layered=layered, unshared_words=unshared_words)
    environment.filters.update(isolated=isolated, sureness=sureness)
    return environment


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


def with_warnings(page: str, warnings: Iterable[str]) -> str:
    """A page with the warnings of its run under its title, leaving out those that it shows already."""
    items = [Markup("<li>{}</li>").format(warning) for warning in dict.fromkeys(warnings)]
    missing = "".join(item for item in items if item not in page)
    return page.replace(_PLACE_OF_WARNINGS, f'<ul class="notes">{missing}</ul>', 1) if missing else page
