"""Static and contextual word vectors."""
