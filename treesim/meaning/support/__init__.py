"""Whether sources support an answer: its claims, the sentences that bear on each, and what they show."""
