"""The rules' code. Each has a row in `treesim.config.rules.RULES`."""
