"""Finding similar texts in a collection."""
