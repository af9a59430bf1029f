"""Word files: opening them, and reading all that they show."""
