"""Documents read from files, and cut into sentences."""
