"""The presets, profiles, catalogues and experiments that ship with treesim."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def shipped(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
