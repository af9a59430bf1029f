"""Files and models that come over the network."""
