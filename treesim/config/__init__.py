"""Settings, presets, the tables of kernels and rules, and the identity of all that a result depends on."""
