"""Presets, catalogues and experiments, as TOML."""
