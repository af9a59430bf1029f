"""The rules' code. Each has a row in `treesim.rule_table.RULES`."""
