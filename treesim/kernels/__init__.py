"""Compiled scorers. Nothing here parses or does I/O."""
