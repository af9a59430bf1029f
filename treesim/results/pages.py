"""HTML from templates. Everything is escaped, so users' text stays text."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from treesim.results.layout import lay_out
from treesim.results.marking import pieces


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1] / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(lay_out=lay_out, pieces=pieces)
    return environment


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)
