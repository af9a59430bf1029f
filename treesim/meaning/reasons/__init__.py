"""Where two texts differ, in plain sentences. Nothing here has a say in the label."""
