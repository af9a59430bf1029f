"""All that knows the language."""
