"""Parses and weights assembled into flat arrays for the kernels."""
