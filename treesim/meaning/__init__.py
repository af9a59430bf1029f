"""Whether two texts mean the same: the entailment model, verdicts, differences and grades."""
