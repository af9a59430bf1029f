"""The stages as they run: through the sentence cache, over workers or a cluster."""
