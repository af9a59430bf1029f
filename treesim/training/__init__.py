"""Training a judge: its examples, its adapter, and the numbers that join it with the trees."""

import os

# Read when torch is imported. On a busy machine, threads that spin while they wait make training many times slower.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
