"""The forms in which a revision is shown."""
