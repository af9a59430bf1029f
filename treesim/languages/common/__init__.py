"""What the languages other than English are built from, so that each is little more than its tables."""
