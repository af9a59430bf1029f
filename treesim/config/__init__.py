"""Presets, the environment, and the identity of everything that a result depends on."""

from treesim.config.presets import load_settings, preset_names, to_toml

__all__ = ["load_settings", "preset_names", "to_toml"]
