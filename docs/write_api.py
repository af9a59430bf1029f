"""Writes api.md from the public docstrings: `make docs`. A test fails if the two differ."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import treesim
import treesim.langchain
import treesim.testing
from treesim.jobs.search.deduplication import Deduplication

INTRODUCTION = """\
# Python reference

Wherever a call takes texts, it takes one string, or a list, tuple, array or pandas column of them. `None` and NaN
are empty texts. Offsets count the characters of a text as you gave it. Every result that is an object has `to_dict()`.

Bad input, and a model that cannot be had, raise `treesim.TreesimError`. Doubtful input, such as text that is not
English, gives a Python warning. Notices go to the logger `treesim`. [Configuration](configuration.md) lists the presets
and settings.

This page is written from the docstrings by `make docs`, so `help()` says the same.
"""
SECTION = re.compile(r"^(Args|Attributes|Returns|Example):\n", re.MULTILINE)


def public_calls() -> Iterator[tuple[str, str, Any]]:
    """Each one's heading, what stands before its name in a call, and itself."""

    def members(owner: Any) -> list[tuple[str, Any]]:
        found = [(name, member) for name, member in vars(owner).items() if inspect.isfunction(member)]
        return sorted((item for item in found if item[0][0] != "_"), key=lambda item: item[0] == "close")

    yield "## load", "treesim.", treesim.load
    yield from ((f"## {name}", "model.", method) for name, method in members(treesim.Model))
    assertions = [(name, call) for name, call in members(treesim.testing) if name.startswith("assert_")]
    for place, (name, call) in enumerate(assertions):
        yield "## testing\n\n" * (place == 0) + f"### {name}", "treesim.testing.", call
    yield "## Index", "treesim.", treesim.Index
    yield from ((f"### index.{name}", "index.", method) for name, method in members(treesim.Index))
    yield "## SemanticCache", "treesim.langchain.", treesim.langchain.SemanticCache


def results() -> list[type]:
    named = (getattr(treesim, name) for name in treesim.__all__)
    return [result for result in (*named, Deduplication) if "Attributes:" in (result.__doc__ or "")]


def sections(documented: Any) -> dict[str, str]:
    summary, *rest = SECTION.split(inspect.getdoc(documented) or "")
    return {"": summary.strip()} | {name: textwrap.dedent(text).strip() for name, text in zip(rest[::2], rest[1::2])}


def entries(section: str) -> dict[str, str]:
    return dict(" ".join(entry.split()).split(": ", 1) for entry in re.split(r"\n(?=\S)", section) if entry)


def parameters(call: Any) -> list[inspect.Parameter]:
    given = inspect.signature(call).parameters.values()
    return [parameter.replace(annotation=parameter.empty) for parameter in given if parameter.name != "self"]


def described(documented: Any) -> Iterator[str]:
    for name, text in sections(documented).items():
        if name in ("Args", "Attributes"):
            rows = [f"| `{entry}` | {meaning} |" for entry, meaning in entries(text).items()]
            yield "\n".join([f"| {'Argument' if name == 'Args' else 'Attribute'} | |", "| --- | --- |", *rows])
        else:
            yield {"Returns": f"**Returns:** {text}", "Example": f"```pycon\n{text}\n```"}.get(name, text)


def page() -> str:
    blocks = [INTRODUCTION.strip()]
    for heading, owner, call in public_calls():
        blocks += [heading, f"`{owner}{call.__name__}{inspect.Signature(parameters(call))}`", *described(call)]
    blocks.append("## Results")
    for result in results():
        blocks += [f"### {result.__name__}", *described(result)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(page(), "utf-8")
