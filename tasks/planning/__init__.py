"""From a request to a plan, and looking after the workspace."""
