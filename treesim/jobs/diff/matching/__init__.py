"""What corresponds in two versions: their words, cuts, sections and sentences."""
