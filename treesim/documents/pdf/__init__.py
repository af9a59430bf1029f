"""PDF, read by where its words stand."""
