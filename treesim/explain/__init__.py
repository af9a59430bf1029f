"""Explanations, and the pages that show them."""
