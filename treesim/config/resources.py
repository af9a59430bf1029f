"""Models and files that results depend on, known by what they are and not by where they lie."""

import importlib
import importlib.util
import runpy
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from treesim.config.identities import content_hash
from treesim.config.registry import DEFAULT_LANGUAGE
from treesim.errors import InputError, UnavailableError


@dataclass(frozen=True)
class Resource:
    kind: str
    identity: str  # enters cache keys and reports
    location: str = ""
    language_code: str = DEFAULT_LANGUAGE  # of a parser
    in_integers: bool = False  # whether a network's large products are worked out in 8 bits
    adapter: str = ""  # of a judge: its name, or its folder
    adapter_hash: str = ""

    @property
    def as_run(self) -> str:
        """The identity, and what else decides a network's results."""
        adapter = f" with adapter {self.adapter_hash[:12]}" if self.adapter else ""
        precision = " in int8" if self.in_integers else ""
        return self.identity + adapter + precision

    def same_as(self, local: "Resource") -> "Resource":
        """This machine's copy, provided that it would give the same results."""
        if local.identity != self.identity:
            raise UnavailableError(
                f"A worker has {local.identity}, but the run uses {self.identity}. Install the same."
            )
        return replace(local, in_integers=self.in_integers, adapter=self.adapter, adapter_hash=self.adapter_hash)


@cache
def installed_version(package: str) -> str:
    from importlib.metadata import version

    return version(package)


def find_plugin(reference: str) -> Resource:
    """Identify `module:function` or `file.py:function` by its source, so that editing it re-runs stages."""
    module, _, function = reference.rpartition(":")
    try:
        spec = None if module.endswith(".py") else importlib.util.find_spec(module)
    except ModuleNotFoundError:
        spec = None
    source = Path(spec.origin if spec and spec.origin else module)
    if not source.is_file():
        raise InputError(f"Cannot find {module} for {reference!r}. Give an installed module or a .py file's path.")
    return Resource("plugin", f"{function} {content_hash(source)[:12]}", reference)


@cache
def load_plugin(plugin: Resource) -> Callable[..., Any]:
    name, _, function = plugin.location.rpartition(":")
    names = runpy.run_path(name) if name.endswith(".py") else vars(importlib.import_module(name))
    found: Callable[..., Any] | None = names.get(function)
    if not callable(found):
        raise InputError(f"{name} has no function {function!r}.")
    return found
