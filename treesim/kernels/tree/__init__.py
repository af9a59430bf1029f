"""The papers' tree kernels."""
