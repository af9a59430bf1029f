"""Two versions of a document, aligned and judged."""
