"""Where work runs: threads, processes or a cluster, in batches through the sentence cache."""
