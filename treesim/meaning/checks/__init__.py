"""The exact checks of pairs. Each has a row in `treesim.config.rules.RULES`."""
