"""The differences that need no model."""
