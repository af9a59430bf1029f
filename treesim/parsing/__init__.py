"""Text to tags, lemmas, spans, dependencies and constituents, whichever parser ran."""
