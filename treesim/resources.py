"""Models and files that results depend on, known by what they are and not by where they lie."""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from treesim.errors import InputError, UnavailableError
from treesim.storage.hashing import content_hash

# Raise these when a change to the code changes what is cached for a sentence.
PARSE_VERSION = 1
EMBED_VERSION = 1


@dataclass(frozen=True)
class Resource:
    kind: str
    identity: str  # enters cache keys and reports
    location: str = ""

    def same_as(self, local: "Resource") -> "Resource":
        """This machine's copy, provided that it would give the same results."""
        if local.identity != self.identity:
            raise UnavailableError(
                f"A worker has {local.identity}, but the run uses {self.identity}. Install the same."
            )
        return local


@cache
def installed_version(package: str) -> str:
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
    if name.endswith(".py"):
        spec = importlib.util.spec_from_file_location(f"treesim_plugin_{plugin.identity.split()[-1]}", name)
        assert spec and spec.loader
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    else:
        module = importlib.import_module(name)
    found: Callable[..., Any] | None = getattr(module, function, None)
    if not callable(found):
        raise InputError(f"{name} has no function {function!r}.")
    return found
