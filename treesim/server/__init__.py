"""`treesim serve`: every job over HTTP."""
