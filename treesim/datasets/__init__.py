"""Benchmark data sets and users' files, read as pairs of texts."""
