"""Neural models: fetching them, their graphs, and running them."""
