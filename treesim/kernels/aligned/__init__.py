"""The structure-aware scorer of `default` and `fast`."""
