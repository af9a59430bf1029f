"""Whether sources support an answer: its statements, the evidence for each, and what is checked exactly."""
