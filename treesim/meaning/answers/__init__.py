"""What an answer asserts, as against what it only mentions."""
