"""Whether an answer is right: what is exact is checked here, and the rest is put before the judge."""
