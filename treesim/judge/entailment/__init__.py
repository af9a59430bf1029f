"""A cross-encoder without an adapter: for scores, for baselines, and where no judge was trained."""
